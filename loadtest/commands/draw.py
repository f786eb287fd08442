"""`tessera bench draw`."""

import json
from dataclasses import asdict

from rich.console import Console
from rich.table import Table

from clients.desktop.cli import require_desktop


def bench_draw(seconds: int, as_json: bool) -> None:
    require_desktop()
    from loadtest.bench.workloads.draw import run_drawing

    result = run_drawing(seconds)
    if as_json:
        print(json.dumps(asdict(result)))
        return
    table = Table(
        "View",
        "Frames a second",
        "Median frame, ms",
        "p99 frame, ms",
        "Fewest units on screen",
        box=None,
        pad_edge=False,
    )
    for view, each in result.views.items():
        table.add_row(
            view,
            f"{each.fps:.1f}",
            f"{each.frame_p50_ms:.1f}",
            f"{each.frame_p99_ms:.1f}",
            str(each.units_on_screen),
        )
    console = Console(highlight=False, markup=False)
    console.print(f"draw: {result.units} units, {result.width}x{result.height}, {result.renderer}")
    console.print(table)
