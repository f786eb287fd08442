"""`tessera shard`."""

import asyncio
import logging
import os
import secrets
from collections.abc import Callable

from protocol import greed, isles
from protocol.link_adapter import LinkAdapter
from shard.game import Game
from shard.games.greed.game import Greed
from shard.games.greed.world import NAME, WorldPlan
from shard.games.isles.content import load_content as load_isles_content
from shard.games.isles.game import Isles
from shard.metrics import ShardMetrics
from shard.node import Identity, Node
from shard.tally import name_refusals
from shard.timing import Timing
from store import world
from store.clock import LoopClock
from store.connections import BlockingConnection
from tessera import sockets
from tessera.check import check_stored_plan, lay_out, propose_plan, read_content
from tessera.process import ServerProcess
from tessera.settings import Settings

log = logging.getLogger(__name__)

# Only an absent Redis makes a drain this slow. What the shard then abandons was never shown.
DRAIN_LIMIT_S = 5.0
ISLES_NICENESS = 10

_Opened = tuple[bytes, Callable[[], Game]]
"""A game's stored settings, and a way to start it afresh."""


def _open_greed(settings: Settings) -> Callable[[BlockingConnection], _Opened]:
    proposed, content = propose_plan(settings), read_content(settings.content)

    def open_in(connection: BlockingConnection) -> _Opened:
        plan = WorldPlan.decode(connection.call(world.open_game(NAME, proposed.encode())))
        check_stored_plan(plan, settings)
        lay_out(plan, content)  # Refuses sites that do not fit, before any zone is taken.
        return plan.encode(), lambda: Greed(plan, content, settings.tick_ms)

    return open_in


def _open_isles(settings: Settings) -> Callable[[BlockingConnection], _Opened]:
    content = load_isles_content()
    # Its turns take minutes, so where it shares a core it can wait for GREED's ticks.
    os.nice(ISLES_NICENESS)

    def open_in(connection: BlockingConnection) -> _Opened:
        stored = connection.call(world.open_game(isles.NAME, b"{}"))
        return stored, lambda: Isles(content, settings.tick_ms, secrets.token_bytes)

    return open_in


async def run_shard(settings: Settings, shard_id: str, game: str) -> None:
    open_in = (_open_isles if game == isles.NAME else _open_greed)(settings)
    listening = sockets.listen(settings.link_host, settings.link_port, "--link-port")
    address = f"{sockets.reachable_host(settings.link_host)}:{listening.getsockname()[1]}"
    process = ServerProcess(settings, "shard", shard_id, game)
    process.blocking.call(world.open_world(secrets.token_bytes))
    game_settings, make_game = open_in(process.blocking)
    outcomes = isles.Outcome if game == isles.NAME else greed.Outcome
    node = Node(
        Identity(game, game_settings, shard_id, address),
        make_game,
        clock=LoopClock(),
        store=process.store,
        timing=Timing(settings.tick_ms, settings.grace_ms, settings.lease_ms),
        random_bytes=secrets.token_bytes,
        metrics=ShardMetrics(process.registry, name_refusals(outcomes)),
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
