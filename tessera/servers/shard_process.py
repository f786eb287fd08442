"""`tessera shard`."""

import asyncio
import contextlib
import logging
import os
import secrets

from protocol.common.cli import CommandError
from protocol.link_adapter import LinkAdapter
from shard.context import ShardContext, Timing
from shard.metrics import ShardMetrics
from shard.plugins.registry import installed_games
from shard.shard import Shard, ShardIdentity
from shard.stopwatch import measure_usage
from shard.sweeper import Sweeper
from store.accounts.deletion import Expiry
from store.client.clock import LoopClock
from store.world import content
from store.world.content import ContentVersion
from tessera import connect, sockets
from tessera.ops.reports import STATS_PATH, Stats
from tessera.servers.process import ServerProcess, samples_of
from tessera.servers.watchdog import identify_build, start_watchdog
from tessera.settings import Settings

log = logging.getLogger(__name__)

# Only an absent Redis makes a drain this slow. What the shard then abandons was never shown.
DRAIN_TIMEOUT_S = 5.0


def _read_stored_content(settings: Settings, game: str) -> ContentVersion | None:
    with (
        contextlib.suppress(CommandError),
        contextlib.closing(connect.connect_migrating(settings)) as connection,
    ):
        return connection.call(content.read_content(game))
    return None


def _stats_of(shard_id: str, metrics: ShardMetrics) -> Stats:
    samples = samples_of(metrics.players, metrics.paused)
    return Stats(
        id=shard_id,
        tick_seconds=metrics.tick.sum,
        ticks=metrics.tick.count,
        players=int(samples["tessera_shard_players"]),
        is_paused=bool(samples["tessera_shard_paused"]),
    )


async def run_shard(settings: Settings, shard_id: str, game: str) -> None:
    plugin = installed_games()[game]
    open_game = plugin.prepare(settings, lambda: _read_stored_content(settings, game))
    os.nice(plugin.niceness)
    listening = sockets.listen(settings.link_host, settings.link_port, "--link-port")
    address = f"{sockets.reachable_host(settings.link_host)}:{listening.getsockname()[1]}"
    process = ServerProcess(settings, "shard", shard_id, game)
    if not await process.find_world():
        return
    game_settings, make_game, content_provider, has_progress = open_game(process.blocking)
    build = identify_build(plugin)
    timing = Timing(settings.tick_ms, settings.grace_ms, settings.lease_ms)
    metrics = ShardMetrics(process.registry, plugin.outcomes)
    context = ShardContext(LoopClock(), process.store, timing, secrets.token_bytes, metrics, measure_usage())
    shard = Shard(
        ShardIdentity(game, game_settings, shard_id, address, build), make_game, context, content_provider
    )
    expiry = Expiry(settings.guest_expiry_days, settings.match_expiry_days, settings.played_guest_expiry_days)
    running = settings.plugins | {game: plugin}  # A game that is left out must expire nothing.
    Sweeper(context.clock, process.store, shard_id, expiry, running.values(), {game: has_progress})
    server = await asyncio.get_running_loop().create_server(
        lambda: LinkAdapter(shard.connect, process.end), sock=listening
    )
    process.reports = {STATS_PATH: lambda: _stats_of(shard_id, metrics)}
    start_watchdog(settings, shard_id, game, process.blocking.world_id, build)
    async with process.serving(lambda: shard.not_ready_reason):
        drained = asyncio.Event()
        shard.drain(drained.set)
        try:
            await asyncio.wait_for(drained.wait(), DRAIN_TIMEOUT_S)
        except TimeoutError:
            log.warning(
                "could not transfer its zones in time; the next owners will recover from the journals"
            )
        server.close()
