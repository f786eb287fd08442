"""`tessera up`: a whole world on this machine, under one supervisor."""

import asyncio
import contextlib
import logging
import shlex
import shutil
import socket
import sys
from pathlib import Path
from typing import NamedTuple

import psutil

from gateway.http.origins import is_loopback
from protocol.common.cli import CommandError
from protocol.common.files import write_path
from store.client.connections import BlockingConnection
from store.errors import Unavailable
from store.local.log_tracker import LogTracker
from store.local.redis_program import find_redis
from store.local.saved_world import SavedWorld
from store.local.server import LocalRedis
from store.world import identity, presence
from tessera import connect, sockets
from tessera.data_folder import lock_data_folder, open_folder_world
from tessera.ops.service import TARGETS_FILE, Ops
from tessera.servers.child import ChildSpec
from tessera.servers.process import run_until_stopped
from tessera.servers.supervisor import Supervisor
from tessera.settings import Settings, as_environment

log = logging.getLogger(__name__)

# Without -P, the current folder would come before what is installed.
TESSERA = (sys.executable, "-P", "-m", "tessera")


class _Folder(NamedTuple):
    lock: int
    tracker: LogTracker


async def run_world(settings: Settings) -> None:
    if settings.bots and not _bots_function(settings):
        raise CommandError("none of this world's games has bots: use --bots 0")
    if settings.bots and settings.tls_cert and not is_loopback(_local_host(settings.host)):
        raise CommandError("the bots join without TLS, over loopback: use --host 0.0.0.0, or --bots 0")
    # A mistake in it must make no world. For one that may exist the shards decide, as it has its own content.
    if not (settings.redis or SavedWorld(settings.data).has_had_world()):
        for plugin in settings.plugins.values():
            plugin.check_new_world(settings)
    with contextlib.ExitStack() as held:
        # The folder before the port: a second `up` of the same world should hear that it is running.
        folder = None
        if not settings.redis:
            lock = held.enter_context(lock_data_folder(settings.data))
            folder = _Folder(lock, held.enter_context(LogTracker(settings.data)))
        listening = [*map(held.enter_context, sockets.listen_for_players(settings.host, settings.port))]
        targets_file = None if settings.redis else settings.data / TARGETS_FILE
        ops = held.enter_context(contextlib.closing(Ops(settings, targets_file)))
        async with Supervisor() as supervisor:
            await run_until_stopped(_serve(settings, supervisor, listening, folder, ops))
            log.info("stopping")


async def _serve(
    settings: Settings,
    supervisor: Supervisor,
    listening: list[socket.socket],
    folder: _Folder | None,
    ops: Ops,
) -> None:
    if folder is not None:
        await _start_redis(settings, supervisor, folder)
        await asyncio.to_thread(open_folder_world, settings)
    connection = await asyncio.to_thread(connect.connect_to_durable, settings)
    with contextlib.closing(connection):
        # So that a child which is started again refuses another world too.
        world_id = connection.call(identity.open_world()).id
        settings = settings.model_copy(update={"world_id": world_id, "games": ",".join(settings.plugins)})
        environment = as_environment(settings.model_copy(update={"metrics_port": 0, "link_port": 0}))

        async def start(name: str, *arguments: str, pass_fds: tuple[int, ...] = ()) -> None:
            spec = ChildSpec(name, [*TESSERA, *arguments, "--id", name], pass_fds, environment)
            await supervisor.start(spec, lambda pid: _has_announced(connection, name, pid))

        for game, plugin in settings.plugins.items():
            for shard_id in plugin.shard_ids(settings):
                await start(shard_id, "shard", "--game", game)
        fd, web_fd = (each.fileno() for each in listening)
        for number in range(1, settings.gateways + 1):
            fds = "--listening-fd", str(fd), "--web-fd", str(web_fd)
            await start(f"gateway-{number}", "gateway", *fds, pass_fds=(fd, web_fd))
    port = listening[0].getsockname()[1]
    if settings.bots:
        url, tokens = sockets.url("tcp", _local_host(settings.host), port), settings.data / "bots.json"
        options = "--count", str(settings.bots), "--tokens", write_path(tokens)
        spec = ChildSpec("bots", [*TESSERA, "bots", _bots_function(settings), url, *options], (), environment)
        await supervisor.start(spec, lambda _: True)
    await ops.run(lambda: _print_ready(_ready_text(settings, port, ops.url)))


def _bots_function(settings: Settings) -> str:
    return next((plugin.bots for plugin in settings.plugins.values() if plugin.bots), "")


def _print_ready(text: str) -> None:
    try:
        print(text, flush=True)
    except OSError as error:  # a closed terminal is no reason to stop the world
        log.warning("ready, but cannot print that: %s", error.strerror)


async def _start_redis(settings: Settings, supervisor: Supervisor, folder: _Folder) -> None:
    program = await asyncio.to_thread(find_redis, log.warning)
    await asyncio.to_thread(folder.tracker.prepare)
    redis = LocalRedis(settings.data)

    def explain() -> str:
        reason = redis.exit_reason()
        return str(SavedWorld(settings.data).damage_in(reason) or reason)

    # Redis holds the folder's lock too, so that a second one cannot start while it is dying.
    spec = ChildSpec(
        "redis",
        redis.command(program),
        pass_fds=(folder.lock,),
        explain=explain,
        before_restart=folder.tracker.prepare,
    )
    await supervisor.start(spec, lambda _: redis.is_ready())


def _has_announced(connection: BlockingConnection, name: str, pid: int) -> bool:
    try:
        processes = connection.call(presence.overview("")).processes
    except Unavailable:
        return False
    return any((process.id, process.pid) == (name, pid) for process in processes)


def _local_host(host: str) -> str:
    return "127.0.0.1" if sockets.is_wildcard(host) else host


def _program() -> str:
    """What to type in this folder."""
    program = Path(sys.executable).with_name("tessera")
    if shutil.which(program.name) == str(program):
        return program.name
    here = Path.cwd()
    return shlex.quote(str(program.relative_to(here) if here in program.parents[1:] else program))


def _own_addresses() -> list[str]:
    """At which other machines may reach this one over IPv4."""
    states = psutil.net_if_stats()
    return [
        each.address
        for name, addresses in psutil.net_if_addrs().items()
        if name in states and states[name].isup
        for each in addresses
        if each.family == socket.AF_INET and not each.address.startswith(("127.", "169.254."))
    ]


def _other_devices_text(host: str, scheme: str, port: int) -> str:
    if is_loopback(host):
        return "From a phone or another computer: start it with --host 0.0.0.0\n"
    urls = [sockets.url(scheme, each, port) for each in _own_addresses() if sockets.is_wildcard(host)]
    return f"From a phone or another computer: open {' or '.join(urls)}\n" if urls else ""


def _ready_text(settings: Settings, port: int, ops_url: str) -> str:
    scheme, web_scheme = ("tls", "https") if settings.tls_cert else ("tcp", "http")
    here, program = _local_host(settings.host), _program()
    bots = f", with {settings.bots} bots in it" if settings.bots else ""
    places = {"url": sockets.url(scheme, here, port), "web_url": sockets.url(web_scheme, here, port + 1)}
    running = [
        plugin for plugin in settings.plugins.values() if plugin.invitation and plugin.shard_ids(settings)
    ]
    invitations = "".join(f"{plugin.invitation.format(program=program, **places)}\n" for plugin in running)
    is_usual = settings.data == Settings.model_fields["data"].default
    where = (
        " --redis URL" if settings.redis else "" if is_usual else f" --data {shlex.quote(str(settings.data))}"
    )
    return (
        f"ready at {sockets.url(scheme, settings.host, port)}{bots}\n"
        f"{invitations}"
        f"{_other_devices_text(settings.host, web_scheme, port + 1)}"
        f"Ops page: {ops_url}\n"
        f"Who is here: run {program} status{where}\n"
        "Ctrl-C stops the world."
    )
