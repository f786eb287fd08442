"""`tessera gateway` and `tessera shard`."""

import asyncio
import logging
import secrets
import socket

from gateway.service import GatewayService
from protocol.link_adapter import LinkAdapter
from shard.games.greed.game import Greed
from shard.games.greed.world import NAME, WorldPlan
from shard.metrics import ShardMetrics
from shard.node import Identity, Node
from shard.timing import Timing
from store import world
from store.clock import LoopClock
from store.connections import BlockingConnection
from tessera import sockets
from tessera.check import check_stored_plan, lay_out, propose_plan, read_content
from tessera.process import ServerProcess
from tessera.settings import Settings

log = logging.getLogger(__name__)

# Files that a gateway needs for itself: Redis, links, metrics and Python's own.
RESERVED_FILES = 64
# Only an absent Redis makes a drain this slow. What the shard then abandons was never shown.
DRAIN_LIMIT_S = 5.0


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
    process.blocking.call(world.open_world(secrets.token_bytes))
    service = GatewayService(
        listening,
        process.store,
        process.registry,
        delivery=settings.delivery,
        max_connections=max(1, max_connections),
        on_crash=process.end,
    )
    async with process.serving():
        service.stop()


async def run_shard(settings: Settings, shard_id: str) -> None:
    proposed = propose_plan(settings)
    content = read_content(settings.content)
    listening = sockets.listen(settings.link_host, settings.link_port, "--link-port")
    address = f"{sockets.reachable_host(settings.link_host)}:{listening.getsockname()[1]}"
    process = ServerProcess(settings, "shard", shard_id)
    process.blocking.call(world.open_world(secrets.token_bytes))
    plan = _open_plan(process.blocking, settings, proposed)
    lay_out(plan, content)  # Refuses sites that do not fit, before any zone is taken.
    node = Node(
        Identity(NAME, plan.encode(), shard_id, address),
        lambda: Greed(plan, content, settings.tick_ms),
        clock=LoopClock(),
        store=process.store,
        timing=Timing(settings.tick_ms, settings.grace_ms, settings.lease_ms),
        random_bytes=secrets.token_bytes,
        metrics=ShardMetrics(process.registry),
    )
    server = await asyncio.get_running_loop().create_server(
        lambda: LinkAdapter(node.connect, process.end), sock=listening
    )
    async with process.serving():
        drained = asyncio.Event()
        node.drain(drained.set)
        try:
            await asyncio.wait_for(drained.wait(), DRAIN_LIMIT_S)
        except TimeoutError:
            log.warning("could not hand over in time; the next owners will recover from the journals")
        server.close()


def _open_plan(connection: BlockingConnection, settings: Settings, proposed: WorldPlan) -> WorldPlan:
    plan = WorldPlan.decode(connection.call(world.open_game(NAME, proposed.encode())))
    check_stored_plan(plan, settings)
    return plan
