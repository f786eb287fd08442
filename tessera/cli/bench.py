"""`tessera bench`."""

from typing import Annotated, Literal

import typer

from tessera.cli.options import Delivery, Json, setting, settings_of

app = typer.Typer()


@app.command()
def bench(
    context: typer.Context,
    workload: Annotated[
        Literal["walk", "draw"], typer.Argument(help="What the players do, or the client's drawing")
    ],
    players: Annotated[int, typer.Option(metavar="N", min=1, max=1_000_000, help="Number of players")] = 2000,
    delivery: Delivery = None,
    shards: Annotated[str | None, setting("shards", "N")] = None,
    seconds: Annotated[int, typer.Option(metavar="S", min=1, max=600, help="Length of the window")] = 15,
    matches: Annotated[
        int, typer.Option(metavar="N", min=0, max=100_000, help="Matches of Isles to run beside it")
    ] = 0,
    match_turn_s: Annotated[int, typer.Option(metavar="S", min=10, max=86_400, help="Their turns")] = 20,
    as_json: Json = False,
) -> None:
    """Measure a throwaway world under load, or the desktop client's frame rate."""
    from tessera.bench import bench_walk
    from tessera.play import bench_draw

    if workload == "draw":
        bench_draw(seconds, as_json)
    else:
        bench_walk(settings_of(context), players, seconds, matches, match_turn_s, as_json)
