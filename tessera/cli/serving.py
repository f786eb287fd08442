"""The commands that run servers."""

import os
import socket
from pathlib import Path
from typing import Annotated

import typer
import uvloop

from protocol.text import fault_in
from shard.registry import MAIN_GAME, GameName
from tessera import sockets
from tessera.cli.options import (
    Config,
    ContentFolder,
    Data,
    Delivery,
    Host,
    Id,
    MetricsPort,
    Port,
    Redis,
    Seed,
    Weak,
    path_value,
    setting,
    settings_of,
)
from tessera.errors import CommandError
from tessera.logs import start_logging
from tessera.settings import load_settings

app = typer.Typer()

MAX_ID_CHARACTERS = 64


def _process_id(given: str | None, role: str) -> str:
    if given is not None and (fault := fault_in(given, MAX_ID_CHARACTERS)):
        raise CommandError(f"--id {fault}")
    return given or f"{role}-{socket.gethostname()}-{os.getpid()}"


@app.command()
def up(
    context: typer.Context,
    data: Data = None,
    port: Port = None,
    host: Host = None,
    shards: Annotated[str | None, setting("shards", "N")] = None,
    gateways: Annotated[str | None, setting("gateways", "N")] = None,
    bots: Annotated[str | None, setting("bots", "N")] = None,
    seed: Seed = None,
    content: ContentFolder = None,
    delivery: Delivery = None,
    ops_port: Annotated[str | None, setting("ops_port", "N")] = None,
    redis: Redis = None,
    allow_weak_redis: Weak = None,
    config: Config = None,
) -> None:
    """Run and supervise a whole world on this machine."""
    from tessera.servers.up import run_world

    settings = settings_of(context)
    start_logging(settings, "up")
    sockets.load_certificate(settings)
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
    from tessera.servers.gateway_process import run_gateway

    settings, name = settings_of(context), _process_id(process_id, "gateway")
    start_logging(settings, name)
    uvloop.run(run_gateway(settings, name, listening_fd, web_fd))


@app.command()
def shard(
    context: typer.Context,
    data: Data = None,
    redis: Redis = None,
    seed: Seed = None,
    content: ContentFolder = None,
    link_host: Annotated[str | None, setting("link_host", "HOST")] = None,
    link_port: Annotated[str | None, setting("link_port", "N")] = None,
    metrics_port: MetricsPort = None,
    allow_weak_redis: Weak = None,
    config: Config = None,
    process_id: Id = None,
    game: Annotated[GameName, typer.Option(help="The game that it runs")] = MAIN_GAME,
) -> None:
    """Run one shard."""
    from tessera.servers.shard_process import run_shard

    settings, name = settings_of(context), _process_id(process_id, "shard")
    start_logging(settings, name)
    uvloop.run(run_shard(settings, name, game))


@app.command(hidden=True)
def bots(
    url: str, count: Annotated[int, typer.Option()], tokens: Annotated[Path, typer.Option(parser=path_value)]
) -> None:
    """Play the bots of 'tessera up --bots'."""
    from tessera.servers.bots import run_bots

    start_logging(load_settings(None, {}), "bots")
    uvloop.run(run_bots(url, count, tokens))
