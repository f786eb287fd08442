"""The metrics of a whole world, read from Redis whenever Prometheus asks."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import redis
from prometheus_client.core import GaugeMetricFamily, InfoMetricFamily, Metric
from prometheus_client.registry import Collector

from shard.plugins.base import GamePlugin
from store.accounts.door import read_door
from store.accounts.logins import ENTRY_ZONE
from store.backup.last_backup import read_last_backup
from store.client.connections import BlockingConnection
from store.errors import StoreError
from store.world import census, presence
from tessera.ops.gauges import gauge

log = logging.getLogger(__name__)

# Each is `tessera_redis_NAME_bytes`, from a field of INFO.
MEMORY = {
    "memory_used": ("used_memory", "Memory that Redis has allocated"),
    "memory_limit": ("maxmemory", "Redis's maxmemory, or 0 if it has none"),
    "host_memory": ("total_system_memory", "Memory of the machine that Redis runs on"),
}
# Each is `tessera_world_NAME`.
BY_GAME = {
    "players": "Players online",
    "zones": "Zones that a running shard owns",
    "ownerless_zones": "Zones that want an owner, or whose owner has vanished",
    "journal_entries": "Entries in the journals that those two kinds of zone need",
    "longest_journal_entries": "Entries in the longest of those journals",
    "inbox_messages": "Messages that wait in zones' inboxes",
    "set_aside_records": "Unreadable records that are kept aside",
}


class WorldMetrics(Collector):
    def __init__(
        self,
        connection: BlockingConnection,
        plugins: Mapping[str, GamePlugin],
        is_store_away: Callable[[], object] = lambda: False,
    ) -> None:
        """Of the games that run: the zones of one that is left out would want an owner for ever."""
        self._connection = connection
        self._of_games = {game: plugin.metrics(connection) for game, plugin in plugins.items()}
        self._is_store_away = is_store_away
        self._lock = threading.Lock()

    def collect(self) -> Iterator[Metric]:
        """While Redis is away there are no metrics, rather than old ones or zeros."""
        metrics = []
        # Waiting for a frozen Redis would outlast the scrape, and lose the metrics that tell of it.
        if not self._is_store_away():
            with contextlib.suppress(StoreError, redis.RedisError):
                memory = list(self._read_memory())
                with self._lock:
                    metrics = [*memory, *self._read_world(), *self._read_games()]
        yield GaugeMetricFamily("tessera_redis_up", "1 if Redis answers", bool(metrics))
        yield from metrics

    def _read_memory(self) -> Iterator[Metric]:
        info: Any = self._connection.client.info("memory")
        for name, (field, help_text) in MEMORY.items():
            if field in info:  # Hosted services hide some.
                yield GaugeMetricFamily(f"tessera_redis_{name}_bytes", help_text, info[field])

    def _read_world(self) -> Iterator[Metric]:
        call = self._connection.call
        running = {each.id for each in call(presence.overview("")).processes if each.role == "shard"}
        # No alarm is due behind a closed door.
        is_closed = call(read_door()).is_closed(now_s := int(time.time()))
        yield GaugeMetricFamily("tessera_world_door_closed", "1 while only some may log in", is_closed)
        counted = {game: call(census.take_census(game, 0 if is_closed else now_s)) for game in self._of_games}
        counts = {game: self._count(game, counted[game], running) for game in self._of_games}
        for name, help_text in BY_GAME.items():
            by_game = {(game,): each[name] for game, each in counts.items()}
            yield gauge(f"tessera_world_{name}", help_text, ["game"], by_game)

        content = InfoMetricFamily("tessera_world_content", "The content that is stored", labels=["game"])
        for game, each in counted.items():
            if each.content:
                content.add_metric([game], {"hash": each.content})
        yield content
        yield GaugeMetricFamily(
            "tessera_world_last_backup_timestamp_seconds",
            "When the last sound backup was taken, or 0 if none was",
            call(read_last_backup()) or 0,
        )

        world = next(iter(counted.values()))  # Each has the accounts of the whole world.
        accounts = {("guest",): world.guests, ("registered",): world.accounts - world.guests}
        yield gauge("tessera_world_accounts", "Accounts, without a password or with one", ["kind"], accounts)

    def _read_games(self) -> Iterator[Metric]:
        for game, collector in self._of_games.items():
            try:
                yield from collector.collect() if collector else ()
            except (StoreError, redis.RedisError):
                raise
            except Exception:  # One game's bug must not hide the world's metrics.
                log.exception("could not collect the metrics of %s", game)

    def _count(self, game: str, counted: census.Census, running: set[str]) -> dict[str, int]:
        zones = census.read_zones(self._connection, game)
        # A shard that dies with no peer is revoked by nobody, and stays the owner in Redis.
        alive = {number: shard for number, shard in counted.incarnations.items() if shard.id in running}
        owned = {name for name, zone in zones.items() if zone.owner in alive}
        journals = {
            name: length for zone in zones.values() for name, length in zone.journals.items()
        }.values()
        return {
            "players": sum(shard.players for shard in alive.values()),
            "zones": len(owned - {ENTRY_ZONE}),
            "ownerless_zones": len({*zones, *counted.overdue} - owned),
            "journal_entries": sum(journals),
            "longest_journal_entries": max(journals, default=0),
            "inbox_messages": sum(zone.inbox_messages for zone in zones.values()),
            "set_aside_records": counted.quarantined,
        }
