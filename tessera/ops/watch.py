"""Looks at a world whenever the live page asks, and remembers just enough to say what changed."""

import collections
import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any, NamedTuple

from core_ext.engine.engine import ZONE_SIDE
from protocol import greed
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.registry import GAMES
from store.accounts.logins import ENTRY_ZONE
from store.client.connections import BlockingConnection
from store.errors import StoreError
from store.world import census, identity, presence
from store.world.presence import Process
from tessera.ops.events import Server, Sight, State, Story, Zone
from tessera.ops.scrape import Reading, Scrape, take_pulse

FRESH_S = 0.4  # Any number of pages cost as much as one.
GAP_S = 15.0  # After this long unwatched, there is no telling when a change happened.
HISTORY_S = 60
KEPT_EVENTS = 100
PULSES_AT_ONCE = 16


class _Stored(NamedTuple):
    """What Redis last said."""

    size: int
    running: list[Process]
    vanished: list[Process]
    incarnations: dict[str, census.Incarnation]
    zones: dict[str, census.Zone]


class Watch:
    def __init__(self, connection: BlockingConnection, tick_ms: int) -> None:
        self._connection = connection
        self._tick_ms = tick_ms
        self._turn = threading.Lock()
        self._pool = ThreadPoolExecutor(PULSES_AT_ONCE)
        self._looked_at = -math.inf
        self._shown: dict[str, Any] = {}
        self._stored = _Stored(0, [], [], {}, {})
        self._pulses: dict[Process, Scrape] = {}
        self._ticks: dict[str, list[tuple[float, float | None]]] = {}
        self._story = Story()
        self._events: collections.deque[dict[str, Any]] = collections.deque(maxlen=KEPT_EVENTS)

    def look(self) -> dict[str, Any]:
        with self._turn:
            age_s = time.monotonic() - self._looked_at
            if age_s > GAP_S:
                self._story, self._pulses = Story(), {}
            if age_s > FRESH_S:
                self._shown = self._look_again(round(time.time(), 2))
                self._looked_at = time.monotonic()
            return self._shown

    def _look_again(self, now_s: float) -> dict[str, Any]:
        trouble = None
        try:
            self._stored = self._read_store()
        except StoreError as error:
            trouble = str(error)
        servers = self._examine_servers(now_s)
        sight = Sight(trouble, servers, self._list_zones(servers))
        self._events.extendleft({"at_s": now_s, **event._asdict()} for event in self._story.tell(sight))
        return {
            "now_s": now_s,
            "history_s": HISTORY_S,
            "tick_ms": self._tick_ms,
            "zones_across": self._stored.size / ZONE_SIDE,
            "trouble": trouble,
            "servers": [asdict(server) | {"ticks": self._ticks[key]} for key, server in servers.items()],
            "zones": {name: asdict(zone) for name, zone in sight.zones.items()},
            "events": list(self._events),
        }

    def _read_store(self) -> _Stored:
        call = self._connection.call
        overview = call(presence.overview(greed.NAME))
        taken = [call(census.take_census(game, 0)) for game in GAMES]
        return _Stored(
            WorldPlan.decode(call(identity.read_game(greed.NAME))).size,
            overview.processes,
            [process for process in overview.vanished if process.role != presence.OPS],
            {number: shard for each in taken for number, shard in each.incarnations.items()},
            census.read_zones(self._connection, greed.NAME),
        )

    def _examine_servers(self, now_s: float) -> dict[str, Server]:
        stored = self._stored
        processes = sorted(stored.running + stored.vanished, key=lambda p: (p.game or "", len(p.id), p.id))
        # The address of one that is long gone may be slow to fail, and would hold up every look.
        asked = [process for process in processes if process in stored.running or process in self._pulses]
        readings = dict(zip(asked, self._pool.map(take_pulse, (p.metrics_url for p in asked)), strict=True))
        members = {member.id: member for member in stored.incarnations.values()}
        servers, ticks, pulses = {}, {}, {}
        for process in processes:
            key = f"{process.role}:{process.id}"
            reading, earlier = readings.get(process, "silent"), self._pulses.get(process)
            member = members.get(process.id) if process.role == "shard" else None
            state = self._state_of(process, reading, member)
            tick_ms, players = None, member.players if member and state != "dead" else 0
            if isinstance(reading, Scrape):
                pulses[process], players = reading, int(reading.players)
                tick_ms = reading.mean_tick_ms(earlier) if earlier else None
            elif earlier and process in stored.running:
                pulses[process] = earlier
            recent = [point for point in self._ticks.get(key, []) if point[0] > now_s - HISTORY_S]
            ticks[key] = [*recent, (now_s, tick_ms)]
            servers[key] = Server(process.role, process.id, process.game, process.pid, state, players)
        self._ticks, self._pulses = ticks, pulses
        return servers

    def _state_of(self, process: Process, reading: Reading, member: census.Incarnation | None) -> State:
        if isinstance(reading, Scrape):
            if reading.paused:
                return "paused"
            return "draining" if member and member.is_draining else "running"
        # A port that never answered may only be out of this machine's reach.
        has_closed = reading == "refused" and process in self._pulses
        return "dead" if has_closed or process in self._stored.vanished else "silent"

    def _list_zones(self, servers: dict[str, Server]) -> dict[str, Zone]:
        zones = {}
        for name, zone in self._stored.zones.items():
            if name != ENTRY_ZONE:
                owner = self._stored.incarnations.get(zone.owner or "")
                server = servers.get(f"shard:{owner.id}") if owner else None
                is_served = server is not None and server.state != "dead"
                # A zone's load is one, plus its players.
                players = owner.weights.get(name, 1) - 1 if owner else 0
                zones[name] = Zone(owner.id if owner else None, is_served, players)
        return zones
