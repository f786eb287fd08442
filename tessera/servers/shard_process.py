"""`tessera shard`."""

import asyncio
import contextlib
import logging
import os
import secrets
from collections.abc import Callable
from typing import NamedTuple

from protocol import greed, isles
from protocol.link_adapter import LinkAdapter
from shard.game import Game
from shard.games.greed.content import Content
from shard.games.greed.editions import Rulebook, content_of
from shard.games.greed.world import NAME, WorldPlan
from shard.metrics import ShardMetrics
from shard.node import Identity, Node
from shard.sweeper import Expiry, Sweeper
from shard.tally import name_refusals
from shard.timing import Timing
from store import content, world
from store.clock import LoopClock
from store.connections import BlockingConnection
from store.content import Edition
from tessera import finding, sockets
from tessera.check import check_stored_plan, lay_out, propose_plan, read_edition
from tessera.errors import CommandError
from tessera.servers.process import ServerProcess
from tessera.settings import Settings

log = logging.getLogger(__name__)

# Only an absent Redis makes a drain this slow. What the shard then abandons was never shown.
DRAIN_LIMIT_S = 5.0
ISLES_NICENESS = 10


class _Opened(NamedTuple):
    stored_settings: bytes
    make_game: Callable[[], Game]
    rulebook: Rulebook | None = None


def _open_greed(settings: Settings) -> Callable[[BlockingConnection], _Opened]:
    proposed, (own, own_content) = propose_plan(settings), _read_own_content(settings)

    def open_in(connection: BlockingConnection) -> _Opened:
        stored_plan = connection.call(world.open_game(NAME, proposed.encode()))
        plan = WorldPlan.decode(stored_plan)
        check_stored_plan(plan, settings)
        if (stored := connection.call(content.read_content(NAME))) is None:
            lay_out(plan, own_content)  # Refuses sites that do not fit, before they are stored.
            stored = connection.call(content.open_content(NAME, own))
        rulebook = Rulebook(plan, settings.tick_ms, own, own_content)
        if stored.hash != own.hash:
            changed = ", ".join(name for name, text in own.files.items() if text != stored.files.get(name))
            log.warning(
                "keeping the world's content %s, which differs from this shard's files in %s; "
                "'tessera admin reload' would replace it",
                stored.hash,
                changed,
            )
            rulebook.adopt(stored)
        return _Opened(stored_plan, rulebook.make_game, rulebook)

    return open_in


def _read_own_content(settings: Settings) -> tuple[Edition, Content]:
    """A folder that a reload has refused must not keep a shard from coming back."""
    try:
        return read_edition(settings.content)
    except CommandError as mistake:
        stored = None
        with contextlib.suppress(CommandError), contextlib.closing(finding.connect(settings)) as connection:
            stored = connection.call(content.read_content(NAME))
        if stored is None:
            raise
        log.warning(
            "keeping the world's content %s; this shard's files have a mistake: %s", stored.hash, mistake
        )
        return stored, content_of(stored)


def _open_isles(settings: Settings) -> Callable[[BlockingConnection], _Opened]:
    # Imported here, so that GREED's shards start sooner.
    from shard.games.isles.content import load_content
    from shard.games.isles.game import Isles

    shipped = load_content()
    # Its turns take minutes, so where it shares a core it can wait for GREED's ticks.
    os.nice(ISLES_NICENESS)

    def open_in(connection: BlockingConnection) -> _Opened:
        stored = connection.call(world.open_game(isles.NAME, b"{}"))
        return _Opened(
            stored,
            lambda: Isles(
                shipped, settings.tick_ms, secrets.token_bytes, settings.hosted_matches_per_account
            ),
        )

    return open_in


async def run_shard(settings: Settings, shard_id: str, game: str) -> None:
    open_in = (_open_isles if game == isles.NAME else _open_greed)(settings)
    listening = sockets.listen(settings.link_host, settings.link_port, "--link-port")
    address = f"{sockets.reachable_host(settings.link_host)}:{listening.getsockname()[1]}"
    process = ServerProcess(settings, "shard", shard_id, game)
    process.blocking.call(world.open_world(secrets.token_bytes))
    game_settings, make_game, rulebook = open_in(process.blocking)
    outcomes = isles.Outcome if game == isles.NAME else greed.Outcome
    node = Node(
        Identity(game, game_settings, shard_id, address),
        make_game,
        clock=LoopClock(),
        store=process.store,
        timing=Timing(settings.tick_ms, settings.grace_ms, settings.lease_ms),
        random_bytes=secrets.token_bytes,
        metrics=ShardMetrics(process.registry, name_refusals(outcomes)),
        rulebook=rulebook,
    )
    Sweeper(LoopClock(), process.store, Expiry(settings.guest_expiry_days, settings.match_expiry_days))
    server = await asyncio.get_running_loop().create_server(
        lambda: LinkAdapter(node.connect, process.end), sock=listening
    )
    async with process.serving(lambda: node.hindrance):
        drained = asyncio.Event()
        node.drain(drained.set)
        try:
            await asyncio.wait_for(drained.wait(), DRAIN_LIMIT_S)
        except TimeoutError:
            log.warning("could not hand over in time; the next owners will recover from the journals")
        server.close()
