"""`tessera play` and `tessera bench draw`, which need the `play` extra."""

import json
from dataclasses import asdict
from pathlib import Path

from rich.console import Console
from rich.table import Table

from clients.desktop.errors import ClientError
from tessera.errors import CommandError
from tessera.extras import require_extra


def _require_extra() -> None:
    require_extra("play", "the desktop client", "pyglet", "tomli_w")


def play(url: str | None, name: str | None, screenshot: Path | None, certificate: Path | None) -> None:
    _require_extra()
    from clients.desktop.launch import launch

    try:
        launch(url, name, screenshot, certificate)
    except ClientError as error:
        raise CommandError(str(error)) from error


def bench_draw(seconds: int, as_json: bool) -> None:
    _require_extra()
    from loadtest.bench.drawing import run_drawing

    try:
        result = run_drawing(seconds)
    except ClientError as error:
        raise CommandError(str(error)) from error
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
