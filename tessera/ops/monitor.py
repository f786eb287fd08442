"""The live page's state: read from Redis and the processes on demand, with just enough history for events."""

import collections
import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any, NamedTuple

from shard.plugins.registry import installed_games
from store.accounts.logins import ENTRY_ZONE
from store.client.connections import BlockingConnection
from store.errors import StoreError
from store.world import census, identity, presence
from store.world.presence import Process
from tessera.limits import MAX_CONCURRENT_SCRAPES, MAX_EVENTS
from tessera.ops.events import EventDetector, Observation, Server, State, Zone
from tessera.ops.scrape import ProcessStats, ScrapeResult, scrape
from tessera.settings import Settings

CACHE_S = 0.4  # Any number of pages cost as much as one.
GAP_S = 15.0  # After this long unwatched, there is no telling when a change happened.
HISTORY_S = 60


class _StoreState(NamedTuple):
    """What Redis last said."""

    mapped_game: str | None
    zones_across: float
    running: list[Process]
    vanished: list[Process]
    incarnations: dict[str, census.Incarnation]
    zones: dict[str, census.Zone]


class Monitor:
    def __init__(self, connection: BlockingConnection, settings: Settings) -> None:
        self._connection = connection
        self._tick_ms = settings.tick_ms
        self._land_game = next((game for game, plugin in settings.plugins.items() if plugin.has_land), None)
        self.land_map = installed_games()[self._land_game].land_map(connection) if self._land_game else None
        self._lock = threading.Lock()
        self._pool = ThreadPoolExecutor(MAX_CONCURRENT_SCRAPES)
        self._refreshed_at = -math.inf
        self._state: dict[str, Any] = {}
        self._stored = _StoreState(None, 0, [], [], {}, {})
        self._stats: dict[Process, ProcessStats] = {}
        self._ticks: dict[str, list[tuple[float, float | None]]] = {}
        self._detector = EventDetector()
        self._events: collections.deque[dict[str, Any]] = collections.deque(maxlen=MAX_EVENTS)

    def state(self) -> dict[str, Any]:
        with self._lock:
            age_s = time.monotonic() - self._refreshed_at
            if age_s > GAP_S:
                self._detector, self._stats = EventDetector(), {}
            if age_s > CACHE_S:
                self._state = self._refresh(round(time.time(), 2))
                self._refreshed_at = time.monotonic()
            return self._state

    def _refresh(self, now_s: float) -> dict[str, Any]:
        store_error = None
        try:
            self._stored = self._read_store()
        except StoreError as error:
            store_error = str(error)
        servers = self._scrape_servers(now_s)
        observation = Observation(store_error, servers, self._list_zones(servers))
        self._events.extendleft(
            {"at_s": now_s, **event._asdict()} for event in self._detector.update(observation)
        )
        return {
            "now_s": now_s,
            "history_s": HISTORY_S,
            "tick_ms": self._tick_ms,
            "titles": {game: plugin.title for game, plugin in installed_games().items() if plugin.title},
            "mapped_game": self._stored.mapped_game,
            "zones_across": self._stored.zones_across,
            "trouble": store_error,
            "servers": [asdict(server) | {"ticks": self._ticks[key]} for key, server in servers.items()],
            "zones": {name: asdict(zone) for name, zone in observation.zones.items()},
            "events": list(self._events),
        }

    def _read_store(self) -> _StoreState:
        call = self._connection.call
        overview = call(presence.overview(""))
        counted = [call(census.take_census(game, 0)) for game in installed_games()]
        # A game that has never run in this world has no land yet.
        game = self._land_game if self._land_game and call(identity.find_game(self._land_game)) else None
        return _StoreState(
            game,
            self.land_map.zones_across() if game and self.land_map else 0,
            overview.processes,
            [process for process in overview.vanished if process.role != presence.OPS],
            {number: shard for each in counted for number, shard in each.incarnations.items()},
            census.read_zones(self._connection, game) if game else {},
        )

    def _scrape_servers(self, now_s: float) -> dict[str, Server]:
        stored = self._stored
        processes = sorted(stored.running + stored.vanished, key=lambda p: (p.game or "", len(p.id), p.id))
        # The address of one that is long gone may be slow to fail, and would hold up every refresh.
        targets = [process for process in processes if process in stored.running or process in self._stats]
        results = dict(zip(targets, self._pool.map(scrape, (p.metrics_url for p in targets)), strict=True))
        shards = {shard.id: shard for shard in stored.incarnations.values()}
        servers, ticks, stats_by_process = {}, {}, {}
        for process in processes:
            key = f"{process.role}:{process.id}"
            result, earlier = results.get(process, "silent"), self._stats.get(process)
            shard = shards.get(process.id) if process.role == "shard" else None
            state = self._state_of(process, result, shard)
            tick_ms, players = None, shard.players if shard and state != "dead" else 0
            if isinstance(result, ProcessStats):
                stats_by_process[process], players = result, int(result.players)
                tick_ms = result.mean_tick_ms(earlier) if earlier else None
            elif earlier and process in stored.running:
                stats_by_process[process] = earlier
            recent = [point for point in self._ticks.get(key, []) if point[0] > now_s - HISTORY_S]
            ticks[key] = [*recent, (now_s, tick_ms)]
            servers[key] = Server(process.role, process.id, process.game, process.pid, state, players)
        self._ticks, self._stats = ticks, stats_by_process
        return servers

    def _state_of(self, process: Process, result: ScrapeResult, shard: census.Incarnation | None) -> State:
        if isinstance(result, ProcessStats):
            if result.paused:
                return "paused"
            return "draining" if shard and shard.is_draining else "running"
        # A port that never answered may only be out of this machine's reach.
        has_closed = result == "refused" and process in self._stats
        return "dead" if has_closed or process in self._stored.vanished else "silent"

    def _list_zones(self, servers: dict[str, Server]) -> dict[str, Zone]:
        zones = {}
        for name, zone in self._stored.zones.items():
            if name != ENTRY_ZONE:
                owner = self._stored.incarnations.get(zone.owner or "")
                server = servers.get(f"shard:{owner.id}") if owner else None
                is_served = server is not None and server.state != "dead"
                # A zone's weight is one, plus its players.
                players = owner.weights.get(name, 1) - 1 if owner else 0
                zones[name] = Zone(owner.id if owner else None, is_served, players)
        return zones
