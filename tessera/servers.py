"""`tessera gateway` and `tessera shard`."""

import asyncio
import logging
import secrets
import socket

from gateway.service import GatewayService
from shard.games.greed.content import ContentError, load_content
from shard.games.greed.game import Greed
from shard.games.greed.world import NAME, WorldPlan
from shard.machine import Timing
from shard.service import ShardService
from store import ownership, world
from store.connections import BlockingConnection
from tessera import sockets
from tessera.errors import CommandError
from tessera.process import ServerProcess
from tessera.settings import Settings

log = logging.getLogger(__name__)

# Files that a gateway needs for itself: Redis, links, metrics and Python's own.
RESERVED_FILES = 64
# A stopping shard waits this long for its last commit. What it then abandons was never shown.
LAST_COMMIT_S = 3.0


async def run_gateway(settings: Settings, gateway_id: str, listening_fd: int | None) -> None:
    max_connections = min(settings.max_connections, sockets.raise_file_limit() - RESERVED_FILES)
    if max_connections < settings.max_connections:
        log.info("the limit on open files allows %d connections; raise it with ulimit -n", max_connections)
    if listening_fd is None:
        listening = sockets.listen(settings.host, settings.port, "--port")
        log.info("listening at %s", sockets.url("tcp", settings.host, listening.getsockname()[1]))
    else:
        listening = socket.socket(fileno=listening_fd)
    process = ServerProcess(settings, "gateway", gateway_id)
    service = GatewayService(
        listening,
        process.store,
        process.blocking.call(world.open_world()),
        process.registry,
        delivery=settings.delivery,
        max_connections=max(1, max_connections),
        on_crash=process.end,
    )
    async with process.serving():
        service.stop()


async def run_shard(settings: Settings, shard_id: str) -> None:
    proposed = propose_plan(settings)
    try:
        content = load_content()
    except ContentError as error:
        raise CommandError(str(error)) from error
    listening = sockets.listen(settings.link_host, settings.link_port, "--link-port")
    address = f"{sockets.reachable_host(settings.link_host)}:{listening.getsockname()[1]}"
    process = ServerProcess(settings, "shard", shard_id)
    opened = process.blocking.call(world.open_world())
    game = Greed(_open_plan(process.blocking, settings, proposed), content, settings.tick_ms)
    fence = process.blocking.call(
        ownership.register(NAME, opened.epoch, shard_id, address, secrets.token_hex(8))
    )
    timing = Timing(settings.tick_ms, settings.grace_ms)
    service = ShardService(game, process.store, opened, fence, timing, process.registry)
    process.end_with(service.ended)
    server = await service.listen(listening, process.end)
    async with process.serving():
        server.close()
        service.stop()
        await asyncio.wait([service.ended], timeout=LAST_COMMIT_S)
    process.try_once(ownership.retire(fence))


def propose_plan(settings: Settings) -> WorldPlan:
    try:
        return WorldPlan.propose(settings.seed, settings.terrain, settings.world_size)
    except ValueError as error:
        raise CommandError(str(error)) from error


def _open_plan(connection: BlockingConnection, settings: Settings, proposed: WorldPlan) -> WorldPlan:
    plan = WorldPlan.decode(connection.call(world.open_game(NAME, proposed.encode())))
    for key, stored in (("seed", plan.seed), ("terrain", plan.terrain), ("world_size", plan.size)):
        if (given := getattr(settings, key)) not in (None, stored):
            raise CommandError(
                f"{key} is {given}, but this world was made with {stored}: "
                "leave that setting out, or start a new world in another folder or Redis"
            )
    return plan
