"""The figures of a whole world, read from Redis whenever Prometheus asks."""

import collections
import contextlib
import threading
import time
from collections.abc import Iterator, Mapping
from typing import Any, get_args

import redis
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from protocol import greed, isles
from shard.games.isles.records import StoredCard
from shard.registry import GAMES
from store.accounts.logins import ENTRY_ZONE
from store.client.connections import BlockingConnection
from store.errors import StoreError
from store.world import census, listings, presence

LEDGER_KINDS = ("units", "items", "credits")
CARD_PAGES_PER_SCRAPE = 10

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
    "journal_entries": "Entries in the journals of those two kinds of zone",
    "longest_journal_entries": "Entries in the longest of those journals",
    "inbox_messages": "Messages that wait in zones' inboxes",
    "set_aside_records": "Unreadable records that are kept aside",
}


class _MatchCount:
    """Walks the cards a few pages a scrape, and gives the count of its last whole walk."""

    def __init__(self) -> None:
        self._cursor = census.START
        self._counting: collections.Counter[str] = collections.Counter()
        self._counted: dict[str, int] = {}

    def advance(self, connection: BlockingConnection) -> Mapping[str, int]:
        for _ in range(CARD_PAGES_PER_SCRAPE):
            self._cursor, cards = connection.call(listings.scan(isles.NAME, self._cursor))
            for card in cards:
                with contextlib.suppress(ValueError):  # The match's next change replaces a damaged card.
                    self._counting[StoredCard.decode(card).card.state] += 1
            if self._cursor == census.START:
                self._counted = {state: self._counting[state] for state in get_args(isles.State)}
                self._counting.clear()
                break
        return self._counted


class WorldFigures(Collector):
    def __init__(self, connection: BlockingConnection) -> None:
        self._connection = connection
        self._matches = _MatchCount()
        self._turn = threading.Lock()

    def collect(self) -> Iterator[Metric]:
        """While Redis is away there are no figures, rather than old ones or zeros."""
        try:
            memory = list(self._read_memory())
            with self._turn:
                figures = [*memory, *self._read_world()]
        except (StoreError, redis.RedisError):
            figures = []
        yield GaugeMetricFamily("tessera_redis_up", "1 if Redis answers", bool(figures))
        yield from figures

    def _read_memory(self) -> Iterator[Metric]:
        info: Any = self._connection.client.info("memory")
        for name, (field, meaning) in MEMORY.items():
            if field in info:  # Hosted services hide some.
                yield GaugeMetricFamily(f"tessera_redis_{name}_bytes", meaning, info[field])

    def _read_world(self) -> Iterator[Metric]:
        call = self._connection.call
        running = {each.id for each in call(presence.overview(greed.NAME)).processes if each.role == "shard"}
        taken: dict[str, census.Census] = {
            game: call(census.take_census(game, int(time.time()))) for game in GAMES
        }
        counts = {game: self._count(game, taken[game], running) for game in GAMES}
        for name, meaning in BY_GAME.items():
            yield _gauge(
                f"tessera_world_{name}", meaning, "game", {game: counts[game][name] for game in GAMES}
            )

        world = taken[greed.NAME]
        accounts = {"guest": world.guests, "registered": world.accounts - world.guests}
        yield _gauge("tessera_world_accounts", "Accounts, without a password or with one", "kind", accounts)
        for event in ("created", "destroyed"):
            line = CounterMetricFamily(f"tessera_ledger_{event}", f"What GREED has {event}", labels=["kind"])
            for kind in LEDGER_KINDS:
                line.add_metric([kind], world.ledger.get(f"{kind}.{event}", 0))
            yield line
        yield _gauge(
            "tessera_isles_matches", "Matches kept", "state", self._matches.advance(self._connection)
        )

    def _count(self, game: str, taken: census.Census, running: set[str]) -> dict[str, int]:
        zones = census.read_zones(self._connection, game)
        # A shard that dies with no peer is revoked by nobody, and stays the owner in Redis.
        alive = {number: shard for number, shard in taken.incarnations.items() if shard.id in running}
        owned = {name for name, zone in zones.items() if zone.owner in alive}
        journals = [zone.journal_entries for zone in zones.values()]
        return {
            "players": sum(shard.players for shard in alive.values()),
            "zones": len(owned - {ENTRY_ZONE}),
            "ownerless_zones": len({*zones, *taken.overdue} - owned),
            "journal_entries": sum(journals),
            "longest_journal_entries": max(journals, default=0),
            "inbox_messages": sum(zone.inbox_messages for zone in zones.values()),
            "set_aside_records": taken.quarantined,
        }


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, int]) -> Metric:
    family = GaugeMetricFamily(name, meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
