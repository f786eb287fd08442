"""The subcommands that run servers."""

import logging
import os
import pkgutil
import socket
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
import uvloop

from protocol.common.cli import WORLD, CommandError, path_value, subcommand
from protocol.text import text_problem
from shard.plugins.registry import failures, installed_games
from tessera.cli.context import Context, game_flags
from tessera.limits import MAX_ID_CHARACTERS
from tessera.logs import start_logging
from tessera.settings import flag_of, load_settings

log = logging.getLogger(__name__)

Id = Annotated[str | None, typer.Option("--id", metavar="NAME", help="Name in 'tessera status'")]
# A broken game is a choice too, so that the error can say what is wrong with it.
GameName: Any = Literal[(*installed_games(), *failures) or ("",)]


def _process_id(given: str | None, role: str) -> str:
    if given is not None and (problem := text_problem(given, MAX_ID_CHARACTERS)):
        raise CommandError(f"--id {problem}")
    return given or f"{role}-{socket.gethostname()}-{os.getpid()}"


@subcommand(
    "up",
    *("data", "port", "host", "games", "gateways", "bots", *game_flags("up")),
    *("delivery", "ops_port", "redis", "allow_weak_redis"),
)
def up(context: Context) -> None:
    """Run and supervise a whole world on this machine."""
    from tessera.servers.up import run_world
    from tessera.sockets import load_certificate

    settings = context.settings
    start_logging(settings, "up")
    for game, plugin in installed_games().items():
        for key in plugin.flags.get("up", ()):
            if key in context.flags and game not in settings.plugins:
                log.warning("ignoring %s, which is for %s, as that game is left out", flag_of(key), game)
    load_certificate(settings)
    uvloop.run(run_world(settings))


@subcommand("gateway", *WORLD, "port", "host", "games", "delivery", "metrics_port", "allow_weak_redis")
def gateway(
    context: Context,
    process_id: Id = None,
    listening_fd: Annotated[int | None, typer.Option(hidden=True)] = None,
    web_fd: Annotated[int | None, typer.Option(hidden=True)] = None,
) -> None:
    """Run one gateway."""
    from tessera.servers.gateway_process import run_gateway

    settings, name = context.settings, _process_id(process_id, "gateway")
    start_logging(settings, name)
    uvloop.run(run_gateway(settings, name, listening_fd, web_fd))


@subcommand(
    "shard", *WORLD, *game_flags("shard"), "link_host", "link_port", "metrics_port", "allow_weak_redis"
)
def shard(
    context: Context,
    game: Annotated[GameName | None, typer.Option(help="The game that it runs (default: the first)")] = None,
    process_id: Id = None,
) -> None:
    """Run one shard."""
    from tessera.servers.shard_process import run_shard

    if game in failures and game not in installed_games():
        raise CommandError(failures[game])
    settings, name = context.settings, _process_id(process_id, "shard")
    start_logging(settings, name)
    uvloop.run(run_shard(settings, name, game or next(iter(settings.plugins))))


@subcommand("ops", *WORLD, "ops_host", "ops_port")
def ops(context: Context) -> None:
    """Serve a running world's live page, its metrics, and its targets for Prometheus."""
    from tessera.ops.service import run_ops

    start_logging(context.settings, "ops")
    uvloop.run(run_ops(context.settings))


@subcommand("bots", hidden=True)
def bots(
    function: str,
    url: str,
    count: Annotated[int, typer.Option()],
    tokens: Annotated[Path, typer.Option(parser=path_value)],
) -> None:
    """Play the bots of 'tessera up --bots'. FUNCTION is a plugin's `bots`."""
    from gateway.net.file_limit import raise_file_limit
    from tessera.connect import connect
    from tessera.servers.bot_enrolment import BotEnrolment
    from tessera.servers.process import run_until_stopped

    start_logging(settings := load_settings(None, {}), "bots")
    raise_file_limit()
    enrol = BotEnrolment(connect(settings)).enrol
    uvloop.run(run_until_stopped(pkgutil.resolve_name(function)(url, count, tokens, enrol)))
