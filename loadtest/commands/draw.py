"""`tessera bench draw`."""

import json
from dataclasses import asdict

from clients.desktop.cli import require_desktop
from loadtest.commands.output import plain_console, plain_table


def bench_draw(seconds: int, as_json: bool) -> None:
    require_desktop()
    from loadtest.bench.workloads.draw import run_drawing

    result = run_drawing(seconds)
    if as_json:
        print(json.dumps(asdict(result)))
        return
    table = plain_table(
        "View", "Frames a second", "Median frame, ms", "p99 frame, ms", "Fewest units on screen"
    )
    for view, each in result.views.items():
        rates = (each.fps, each.frame_p50_ms, each.frame_p99_ms)
        table.add_row(view, *(f"{rate:.1f}" for rate in rates), str(each.units_on_screen))
    console = plain_console()
    console.print(f"draw: {result.units} units, {result.width}x{result.height}, {result.renderer}")
    console.print(table)
