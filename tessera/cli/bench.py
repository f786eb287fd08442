"""`tessera bench`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from tessera.cli.options import Json, given_flags, path_value

app = typer.Typer()

Workload = Literal[
    "walk",
    "play",
    "crowd",
    "idle",
    "join",
    "core",
    "overload",
    "soak",
    "stateview",
    "handpacked",
    "floor",
    "draw",
    "worst",
]
DRAW_S = 15


def _option(metavar: str, text: str, lowest: int | None = None, highest: int | None = None) -> Any:
    return typer.Option(metavar=metavar, help=text, min=lowest, max=highest, case_sensitive=False)


@app.command()
def bench(
    context: typer.Context,
    workload: Annotated[
        Workload | None,
        typer.Argument(
            metavar="[WORKLOAD]",
            help="walk, play, crowd, idle, join, core, overload or soak; a peer: stateview, handpacked or "
            "floor; draw, for the desktop client; or worst, for each command's worst case. "
            "With none, the whole suite",
        ),
    ] = None,
    players: Annotated[int | None, _option("N", "Number of players", 1, 1_000_000)] = None,
    seconds: Annotated[int | None, _option("S", "Length of the window (default: 15)", 1, 7200)] = None,
    delivery: Annotated[
        Literal["paced", "strict"] | None, _option("paced|strict", "(default: paced)")
    ] = None,
    transport: Annotated[Literal["tcp", "ws"] | None, _option("tcp|ws", "(default: tcp)")] = None,
    shards: Annotated[int | None, _option("N", "Number of GREED's shards (default: 1)", 1, 64)] = None,
    terrain: Annotated[Literal["open", "wild"] | None, _option("open|wild", "For idle and join")] = None,
    world_size: Annotated[int | None, _option("N", "For idle and join: the world's side", 16, 65536)] = None,
    matches: Annotated[int | None, _option("N", "Matches of Isles to run beside it", 0, 100_000)] = None,
    match_turn_s: Annotated[int | None, _option("S", "Their turns (default: 20)", 10, 86_400)] = None,
    runs: Annotated[
        int | None, _option("N", "Suite and worst: runs of each case (default: 3)", 1, 99)
    ] = None,
    only: Annotated[list[str] | None, _option("CASES", "Suite: the cases to run, between commas")] = None,
    scale: Annotated[float | None, _option("SHARE", "Suite: try it with this share of the players")] = None,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", parser=path_value, help="Suite: draw cost and latency against players"),
    ] = None,
    as_json: Json = False,
) -> None:
    """Measure throwaway worlds under load, beside their peers and against their targets."""
    from tessera.trials.bench import bench_suite, bench_workload, bench_worst, refuse_other_flags

    given = {key: value for key, value in given_flags(context).items() if key not in ("workload", "as_json")}
    if workload is None:
        bench_suite(given, as_json)
    elif workload == "draw":
        from tessera.play import bench_draw

        refuse_other_flags(given, frozenset({"seconds"}), workload)
        bench_draw(seconds or DRAW_S, as_json)
    elif workload == "worst":
        bench_worst(given, as_json)
    else:
        bench_workload(workload, given, as_json)
