"""The subcommands' flags. Each imports what it needs, so that --help stays quick."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from protocol.common.cli import Json, path_value, subcommand
from shard.games.greed.limits import MAX_WORLD_SIZE, MIN_WORLD_SIZE
from shard.plugins.base import CliContext


def _given_flags(context: typer.Context, *others: str) -> dict[str, Any]:
    """Without the `others`. A flag that takes a list between commas may also be repeated."""
    return {
        key: ",".join(value) if isinstance(value, tuple | list) else value
        for key, value in context.params.items()
        if value not in (None, (), []) and key not in others
    }


def _flag(metavar: str, meaning: str, least: float | None = None, most: float | None = None) -> Any:
    return typer.Option(metavar=metavar, help=meaning, min=least, max=most, case_sensitive=False)


def _path_flag(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning, parser=path_value)


@subcommand("swarm")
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
    locustfile: Annotated[list[str] | None, _flag("FILE", "Add the users of your own locustfile")] = None,
    think: Annotated[float | None, _flag("X", "Multiplies think times (default: 1)", 0, 3)] = None,
    timeout: Annotated[float | None, _flag("S", "When an action fails (default: 10)", 0.1, 600)] = None,
    max_failure_ratio: Annotated[float | None, _flag("X", "To pass (default: 0)", 0, 1)] = None,
    max_p95_ms: Annotated[float | None, _flag("MS", "To pass (default: 500)", 0)] = None,
    max_p99_ms: Annotated[float | None, _flag("MS", "To pass (default: 1000)", 0)] = None,
    max_stall_ms: Annotated[
        float | None, _flag("MS", "To pass (default: 2000, or 500 if the world was paused)", 0)
    ] = None,
    require: Annotated[list[str] | None, _flag("COUNT,...", "What must happen, such as kills,trades")] = None,
    workers: Annotated[int, _flag("N", "Processes that make the load", 1, 256)] = 1,
    web: Annotated[bool, typer.Option("--web", help="Start and watch runs in locust's web page")] = False,
    web_host: Annotated[str | None, _flag("HOST", "Where that page is (default: 127.0.0.1)")] = None,
    web_port: Annotated[int | None, _flag("N", "Its port (default: 8089)", 1, 65_535)] = None,
    accounts: Annotated[Path | None, _path_flag("DIR", "Where the accounts' tokens are kept")] = None,
    html: Annotated[Path | None, _path_flag("FILE", "Write a report, with the verdict and charts")] = None,
    csv: Annotated[Path | None, _path_flag("PREFIX", "Write locust's tables")] = None,
    as_json: Json = False,
) -> None:
    """Load a running world with locust users who walk, fight, trade and reconnect."""
    from loadtest.commands.swarm import run_swarm

    flags = _given_flags(context, "url", "workers", "web", "as_json")
    run_swarm(url, flags, workers=workers, web=web, as_json=as_json)


Workload = Literal[
    "walk",
    "play",
    "recovery",
    "play-capacity",
    "walk-capacity",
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


@subcommand("bench")
def bench(
    context: typer.Context,
    workload: Annotated[
        Workload | None,
        typer.Argument(
            metavar="[WORKLOAD]",
            help="play, recovery, walk, crowd, idle, join, core, overload or soak; play-capacity or "
            "walk-capacity, for the most players on one core; a peer: stateview, handpacked or floor; "
            "draw, for GREED's clients; or worst, for each command's worst case. "
            "With none, the whole suite",
        ),
    ] = None,
    players: Annotated[int | None, _flag("N", "Number of players", 1, 1_000_000)] = None,
    seconds: Annotated[int | None, _flag("S", "Length of the window (default: 15)", 1, 7200)] = None,
    delivery: Annotated[Literal["paced", "strict"] | None, _flag("paced|strict", "(default: paced)")] = None,
    transport: Annotated[
        Literal["tcp", "ws", "tls", "wss"] | None, _flag("tcp|ws|tls|wss", "(default: tcp)")
    ] = None,
    shards: Annotated[int | None, _flag("N", "Number of GREED's shards (default: 1)", 1, 64)] = None,
    terrain: Annotated[Literal["open", "wild"] | None, _flag("open|wild", "For idle and join")] = None,
    world_size: Annotated[
        int | None, _flag("N", "For idle and join: the world's side", MIN_WORLD_SIZE, MAX_WORLD_SIZE)
    ] = None,
    matches: Annotated[int | None, _flag("N", "Matches of Isles to run beside it", 0, 100_000)] = None,
    match_turn_s: Annotated[int | None, _flag("S", "Their turns (default: 20)", 10, 86_400)] = None,
    runs: Annotated[
        int | None, _flag("N", "Suite and worst: runs of each case (default: 3 if judged)", 1, 99)
    ] = None,
    only: Annotated[list[str] | None, _flag("CASES", "Suite: the cases to run, between commas")] = None,
    scale: Annotated[float | None, _flag("SHARE", "Suite: try it with this share of the players")] = None,
    plot: Annotated[Path | None, _path_flag("FILE", "Suite: draw cost and latency against players")] = None,
    browser: Annotated[bool | None, typer.Option("--browser", help="For draw: then in Chromium too")] = None,
    as_json: Json = False,
) -> None:
    """Measure throwaway worlds under load, beside their peers and against their targets."""
    from loadtest.commands.bench import run_bench

    run_bench(workload, _given_flags(context, "workload", "as_json"), as_json)


@subcommand("simulate")
def simulate(
    seeds: Annotated[int, _flag("N", "Number of seeds", 1, 10_000_000)] = 100,
    seed: Annotated[int, _flag("N", "The first seed", 0, 2**62)] = 0,
    jobs: Annotated[int | None, _flag("N", "Seeds to run at once", 1, 256)] = None,
    as_json: Json = False,
) -> None:
    """Run the real servers through seeded faults, on a simulated clock and network."""
    from loadtest.commands import simulate

    simulate.simulate(seed, seeds, jobs, as_json)


@subcommand("chaos")
def chaos(
    seconds: Annotated[int | None, _flag("N", "Stop after this long (default: 60)", 1, 86_400)] = None,
    faults: Annotated[int | None, _flag("N", "Run until this many have been injected", 1, 100_000)] = None,
    seed: Annotated[int | None, _flag("N", "Seed of the world and the faults", 0, 2**63 - 1)] = None,
    as_json: Json = False,
) -> None:
    """Break a throwaway world again and again, and check that nothing is lost or copied."""
    from loadtest.commands.chaos import report_chaos

    report_chaos(seconds, faults, seed, as_json)


@subcommand("fuzz")
def fuzz(
    seconds: Annotated[int, _flag("N", "Stop after this long", 0, 86_400)] = 60,
    seed: Annotated[int | None, _flag("N", "Seed of the corpus and the mutations", 0, 2**62)] = None,
    target: Annotated[list[str] | None, _flag("NAME", "Only this parser; may be repeated")] = None,
    replay: Annotated[Path | None, _path_flag("FILE", "Run a saved finding again")] = None,
    findings: Annotated[Path, _path_flag("DIR", "Where to save findings")] = Path("fuzz-findings"),
    as_json: Json = False,
) -> None:
    """Feed the project's own parsers mutations of real traffic and records."""
    from loadtest.commands import fuzz

    fuzz.fuzz(seconds, seed, target or (), replay, findings, as_json)


@subcommand("playtest")
def playtest() -> None:
    """Measure how a game plays."""


@subcommand("playtest greed", "content")
def playtest_greed(
    context: CliContext,
    seed: Annotated[str | None, _flag("N", "Seed of the world (default: 0)")] = None,
    deploy: Annotated[
        Literal["counters", "random", "never"], typer.Option(help="Which units the bot deploys")
    ] = "counters",
    as_json: Json = False,
) -> None:
    """Let a bot play the whole quest tree in a throwaway world, on a simulated clock."""
    from loadtest.commands.playtest import playtest_greed

    playtest_greed(context.settings, deploy, as_json)


@subcommand("playtest season", "content")
def playtest_season(
    context: CliContext,
    seed: Annotated[str | None, _flag("N", "Seed of the world and the players (default: 0)")] = None,
    players: Annotated[int, _flag("N", "Number of bots", 2, 200)] = 32,
    as_json: Json = False,
) -> None:
    """Let bots claim and raid holdings for a whole season, on a simulated clock."""
    from loadtest.commands.playtest_season import playtest_season

    playtest_season(context.settings, players, as_json)


@subcommand("playtest isles")
def playtest_isles(
    matches: Annotated[int, _flag("N", "Number of matches", 1, 1_000_000)] = 1000,
    seed: Annotated[int, _flag("N", "Seed of them all", 0, 2**62)] = 0,
    as_json: Json = False,
) -> None:
    """Let Isles of Drought's computer players fight it out, two to a match."""
    from loadtest.commands.playtest import playtest_isles

    playtest_isles(matches, seed, as_json)


@subcommand("playtest duels", "content")
def playtest_duels(context: CliContext, as_json: Json = False) -> None:
    """Fight GREED's units against each other, at equal level and at equal price."""
    from loadtest.commands.playtest import playtest_duels

    playtest_duels(context.settings, as_json)
