"""`tessera swarm`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from tessera.cli.options import Json, given_flags, path_value

app = typer.Typer()


def _flag(metavar: str, meaning: str, least: float | None = None, most: float | None = None) -> Any:
    return typer.Option(metavar=metavar, help=meaning, min=least, max=most)


def _path_flag(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning, parser=path_value)


@app.command()
def swarm(
    context: typer.Context,
    url: Annotated[
        str, typer.Argument(help="The world: tcp://, tls://, ws:// or wss://. Several, between commas")
    ] = "tcp://127.0.0.1:7777",
    users: Annotated[int | None, _flag("N", "Users at the peak (default: 50)", 1, 1_000_000)] = None,
    spawn_rate: Annotated[float | None, _flag("N", "Arrivals a second (default: 10)", 0.01, 10_000)] = None,
    seconds: Annotated[
        int | None, _flag("S", "Length of the run (default: set by the shape)", 1, 7 * 86_400)
    ] = None,
    shape: Annotated[
        Literal["steady", "ramp", "spike", "soak"], typer.Option(help="How the number of users changes")
    ] = "steady",
    mix: Annotated[list[str] | None, _flag("KIND=N,...", "Kinds of user, such as fighter=3,trader=1")] = None,
    think: Annotated[float | None, _flag("X", "Multiplies think times (default: 1)", 0, 3)] = None,
    timeout: Annotated[float | None, _flag("S", "When an action fails (default: 10)", 0.1, 600)] = None,
    max_failure_ratio: Annotated[float | None, _flag("X", "To pass (default: 0)", 0, 1)] = None,
    max_p95_ms: Annotated[float | None, _flag("MS", "To pass (default: 500)", 0)] = None,
    max_p99_ms: Annotated[float | None, _flag("MS", "To pass (default: 1000)", 0)] = None,
    require: Annotated[list[str] | None, _flag("COUNT,...", "What must happen, such as kills,trades")] = None,
    workers: Annotated[int, _flag("N", "Processes that make the load", 1, 256)] = 1,
    web: Annotated[bool, typer.Option("--web", help="Start and watch runs in locust's web page")] = False,
    web_host: Annotated[str | None, _flag("HOST", "Where that page is (default: 127.0.0.1)")] = None,
    web_port: Annotated[int | None, _flag("N", "Its port (default: 8089)", 1, 65_535)] = None,
    accounts: Annotated[Path | None, _path_flag("DIR", "Where the accounts' tokens are kept")] = None,
    html: Annotated[Path | None, _path_flag("FILE", "Write locust's report, with charts")] = None,
    csv: Annotated[Path | None, _path_flag("PREFIX", "Write locust's tables")] = None,
    as_json: Json = False,
) -> None:
    """Load a running world with locust users who walk, fight, trade and reconnect."""
    from tessera.trials.swarm import run_swarm

    flags = given_flags(context)
    for key in ("url", "workers", "web", "as_json"):
        del flags[key]
    run_swarm(url, flags, workers=workers, web=web, as_json=as_json)
