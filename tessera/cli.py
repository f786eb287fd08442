"""The `tessera` command. Each subcommand imports what it needs, so that the quick ones start quickly."""

import json
import os
import socket
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
import uvloop

from store.errors import StoreError
from tessera import finding
from tessera.errors import CommandError
from tessera.process import start_logging
from tessera.settings import Settings, load_settings

app = typer.Typer(
    help="An MMO shard server where whatever a player saw survives kill -9.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
admin = typer.Typer(help="Act on a running world.")
app.add_typer(admin, name="admin")
playtest = typer.Typer(help="Measure how a game plays.")
app.add_typer(playtest, name="playtest")


def _setting(key: str, metavar: str) -> Any:
    """A flag that overrides a setting. It stays text here, so that one place checks all sources."""
    field = Settings.model_fields[key]
    default = "" if field.default is None else f" (default: {field.default})"
    return typer.Option(metavar=metavar, help=f"{field.description}{default}")


Config = Annotated[Path | None, typer.Option(metavar="FILE", help="TOML file of settings")]
Data = Annotated[str | None, _setting("data", "DIR")]
Redis = Annotated[str | None, _setting("redis", "URL")]
Weak = Annotated[
    bool | None,
    typer.Option("--allow-weak-redis", help=Settings.model_fields["allow_weak_redis"].description),
]
Host = Annotated[str | None, _setting("host", "HOST")]
Port = Annotated[str | None, _setting("port", "N")]
Seed = Annotated[str | None, _setting("seed", "N")]
WorldSize = Annotated[str | None, _setting("world_size", "N")]
ContentFolder = Annotated[str | None, _setting("content", "DIR")]
Delivery = Annotated[str | None, _setting("delivery", "paced|strict")]
MetricsPort = Annotated[str | None, _setting("metrics_port", "N")]
Id = Annotated[str | None, typer.Option("--id", metavar="NAME", help="Name in 'tessera status'")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object")]


def _settings(context: typer.Context) -> Settings:
    flags = {key: value for key, value in context.params.items() if key in Settings.model_fields}
    config = context.params.get("config")
    return load_settings(Path(config) if config else None, flags)


def _process_id(given: str | None, role: str) -> str:
    if given is not None and not (0 < len(given) <= 64 and given.isprintable()):
        raise CommandError("--id takes 1 to 64 printable characters")
    return given or f"{role}-{socket.gethostname()}-{os.getpid()}"


@app.command()
def up(
    context: typer.Context,
    data: Data = None,
    port: Port = None,
    host: Host = None,
    shards: Annotated[str | None, _setting("shards", "N")] = None,
    gateways: Annotated[str | None, _setting("gateways", "N")] = None,
    bots: Annotated[str | None, _setting("bots", "N")] = None,
    seed: Seed = None,
    content: ContentFolder = None,
    delivery: Delivery = None,
    redis: Redis = None,
    allow_weak_redis: Weak = None,
    config: Config = None,
) -> None:
    """Run and supervise a whole world on this machine."""
    from tessera.up import run_world

    settings = _settings(context)
    if settings.content:
        from tessera.check import read_content

        read_content(settings.content)  # So that a mistake in it starts no process and makes no world.
    start_logging(settings, "up")
    uvloop.run(run_world(settings))


@app.command()
def gateway(
    context: typer.Context,
    data: Data = None,
    redis: Redis = None,
    port: Port = None,
    host: Host = None,
    delivery: Delivery = None,
    metrics_port: MetricsPort = None,
    allow_weak_redis: Weak = None,
    config: Config = None,
    process_id: Id = None,
    listening_fd: Annotated[int | None, typer.Option(hidden=True)] = None,
    web_fd: Annotated[int | None, typer.Option(hidden=True)] = None,
) -> None:
    """Run one gateway."""
    from tessera.gateway_process import run_gateway

    settings, name = _settings(context), _process_id(process_id, "gateway")
    start_logging(settings, name)
    uvloop.run(run_gateway(settings, name, listening_fd, web_fd))


@app.command()
def shard(
    context: typer.Context,
    data: Data = None,
    redis: Redis = None,
    seed: Seed = None,
    content: ContentFolder = None,
    link_host: Annotated[str | None, _setting("link_host", "HOST")] = None,
    link_port: Annotated[str | None, _setting("link_port", "N")] = None,
    metrics_port: MetricsPort = None,
    allow_weak_redis: Weak = None,
    config: Config = None,
    process_id: Id = None,
    game: Annotated[Literal["greed", "isles"], typer.Option(help="The game that it runs")] = "greed",
) -> None:
    """Run one shard."""
    from tessera.shard_process import run_shard

    settings, name = _settings(context), _process_id(process_id, "shard")
    start_logging(settings, name)
    uvloop.run(run_shard(settings, name, game))


@app.command()
def status(
    context: typer.Context,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Show a world's players, processes and zones."""
    from tessera.status import print_status, read_status

    found = read_status(finding.connect(_settings(context)))
    if as_json:
        print(json.dumps(found))
    else:
        print_status(found)


# So that a negative coordinate is reported as outside the world, not as an unknown option.
@admin.command(context_settings={"ignore_unknown_options": True})
def teleport(
    context: typer.Context,
    name: str,
    x: int,
    y: int,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
) -> None:
    """Move a mech to the free tile nearest to X, Y."""
    from tessera import admin

    x, y = admin.teleport(finding.connect(_settings(context)), name, x, y)
    print(f"{name} is at {x}, {y}")


@admin.command()
def reports(
    context: typer.Context,
    last: Annotated[int, typer.Option(metavar="N", min=1, max=10_000, help="How many to show")] = 50,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Show what players have reported of each other, oldest first."""
    from tessera import admin

    found = admin.read_reports(finding.connect(_settings(context)), last)
    if as_json:
        print(json.dumps({"reports": found}))
    else:
        print("\n".join(map(admin.describe_report, found)) or "Nobody has been reported.")


@app.command()
def simulate(
    seeds: Annotated[int, typer.Option(metavar="N", min=1, max=10_000_000, help="Number of seeds")] = 100,
    seed: Annotated[int, typer.Option(metavar="N", min=0, max=2**62, help="The first seed")] = 0,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=256, help="Seeds to run at once")
    ] = None,
    as_json: Json = False,
) -> None:
    """Run the real servers through seeded faults, on a simulated clock and network."""
    from tessera import simulate

    simulate.simulate(seed, seeds, jobs, as_json)


@app.command(hidden=True)
def bots(url: str, count: Annotated[int, typer.Option()], tokens: Annotated[Path, typer.Option()]) -> None:
    """Play the bots of 'tessera up --bots'."""
    from tessera.bots import run_bots

    start_logging(load_settings(None, {}), "bots")
    uvloop.run(run_bots(url, count, tokens))


@app.command()
def bench(
    context: typer.Context,
    workload: Annotated[
        Literal["walk", "draw"], typer.Argument(help="What the players do, or the client's drawing")
    ],
    players: Annotated[int, typer.Option(metavar="N", min=1, max=1_000_000, help="Number of players")] = 2000,
    delivery: Delivery = None,
    shards: Annotated[str | None, _setting("shards", "N")] = None,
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
        bench_walk(_settings(context), players, seconds, matches, match_turn_s, as_json)


@app.command()
def play(
    url: Annotated[str | None, typer.Argument(help="The world (default: tcp://127.0.0.1:7777)")] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="Join at once, as this player")
    ] = None,
    screenshot: Annotated[Path | None, typer.Option(metavar="FILE", help="Save one frame and exit")] = None,
) -> None:
    """Play GREED in a window."""
    from tessera import play

    play.play(url, name, screenshot)


@app.command()
def audit(
    context: typer.Context,
    data: Data = None,
    redis: Redis = None,
    content: ContentFolder = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Check that nothing in a world has been copied or lost."""
    from tessera.audit import audit_world, print_audit

    result = audit_world(_settings(context))
    print_audit(result, as_json)
    raise typer.Exit(1 if result.problems else 0)


@app.command()
def check(
    context: typer.Context,
    content: Annotated[
        str | None, typer.Argument(metavar="[DIR]", help="Folder of content (default: the content setting)")
    ] = None,
    seed: Seed = None,
    world_size: WorldSize = None,
    config: Config = None,
) -> None:
    """Check content files, and that their sites fit in a world."""
    from tessera.check import check_content

    check_content(_settings(context))


@app.command("map")
def map_world(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE.png", help="Where to save the picture")],
    data: Data = None,
    redis: Redis = None,
    seed: Seed = None,
    world_size: WorldSize = None,
    content: ContentFolder = None,
    area: Annotated[
        str | None, typer.Option(metavar="LEFT,TOP,WIDTH,HEIGHT", help="Tiles to draw (default: all)")
    ] = None,
    scale: Annotated[
        float | None, typer.Option(metavar="X", help="Pixels to a tile (default: to fit 2048 pixels)")
    ] = None,
    config: Config = None,
) -> None:
    """Draw a running world with its zones' owners, or the world that a seed would make."""
    from tessera.map import draw_map

    draw_map(_settings(context), file, area, scale)


@app.command()
def chaos(
    seconds: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=86_400, help="Stop after this long (default: 60)")
    ] = None,
    faults: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=100_000, help="Run until this many have struck")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=2**63 - 1, help="Seed of the world and the faults")
    ] = None,
    as_json: Json = False,
) -> None:
    """Break a throwaway world again and again, and check that nothing is lost or copied."""
    from tessera.chaos import report_chaos

    report_chaos(seconds, faults, seed, as_json)


@playtest.command("greed")
def playtest_greed(
    context: typer.Context,
    seed: Annotated[str | None, typer.Option(metavar="N", help="Seed of the world (default: 0)")] = None,
    content: ContentFolder = None,
    deploy: Annotated[
        Literal["counters", "random", "never"], typer.Option(help="Which units the bot deploys")
    ] = "counters",
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Let a bot play the whole quest tree in a throwaway world, on a simulated clock."""
    from tessera.playtest import playtest_greed

    playtest_greed(_settings(context), deploy, as_json)


@playtest.command("isles")
def playtest_isles(
    matches: Annotated[int, typer.Option(metavar="N", min=1, max=1_000_000, help="Number of matches")] = 1000,
    seed: Annotated[int, typer.Option(metavar="N", min=0, max=2**62, help="Seed of them all")] = 0,
    as_json: Json = False,
) -> None:
    """Let Isles of Drought's computer players fight it out, two to a match."""
    from tessera.playtest_isles import report_isles

    report_isles(matches, seed, as_json)


@playtest.command("duels")
def playtest_duels(
    context: typer.Context, content: ContentFolder = None, config: Config = None, as_json: Json = False
) -> None:
    """Fight GREED's units against each other, at equal level and at equal price."""
    from tessera.playtest import playtest_duels

    playtest_duels(_settings(context), as_json)


def _describe_misuse(error: typer.TyperException) -> str:
    command = getattr(getattr(error, "ctx", None), "command_path", "tessera")
    problem = error.format_message()
    return f"{problem}{'' if problem.endswith(('.', '?', '?)')) else '.'} See '{command} --help'."


def main() -> None:
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="tessera", standalone_mode=False))
    except (CommandError, StoreError) as error:
        message, code = str(error), 1
    except typer.TyperException as error:
        message, code = _describe_misuse(error), 2
    except typer.Abort:
        sys.exit(130)
    print("error:", *message.split(), file=sys.stderr)
    sys.exit(code)
