"""Watches a world all the time: asks its processes and Redis, probes it, and keeps the verdict."""

import asyncio
import collections
import contextlib
import logging
import math
import re
import time
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, NamedTuple

from prometheus_client import CollectorRegistry

from protocol.common.cli import CommandError
from protocol.common.streams import Address
from shard.plugins.registry import installed_games
from shard.plugins.setting_types import split_list
from store.accounts.logins import ENTRY_ZONE
from store.client.connections import BlockingConnection
from store.errors import StoreError
from tessera.limits import MAX_EVENTS
from tessera.ops import store_view
from tessera.ops.address_probes import AddressProbes
from tessera.ops.command_probes import CommandProbes
from tessera.ops.events import Event, EventDetector
from tessera.ops.health import Problem, judge
from tessera.ops.health_metrics import HealthMetrics
from tessera.ops.observation import Observation, Server, Zone
from tessera.ops.roster import HISTORY_S, Roster, Ticks
from tessera.settings import Settings

log = logging.getLogger(__name__)

# A round takes about a millisecond from each process, on cores that players need.
CALM_ROUND_S = 5.0
HURRIED_ROUND_S = 0.5
WATCHED_FOR_S = 5.0
# A round waits this long for Redis, and goes on with what it last said. After the second, that is trouble.
STORE_WAIT_S = 1.0
STORE_SILENCE_S = 3.0


class _Round(NamedTuple):
    at_s: float
    seen: Observation
    problems: list[Problem]
    ticks: dict[str, Ticks]
    events: list[dict[str, Any]]


def public_addresses(settings: Settings) -> list[Address]:
    try:
        # A page's address stands for its socket.
        return [Address.parse(re.sub("(?i)^https:", "wss:", url)) for url in split_list(settings.public_urls)]
    except ValueError as error:
        raise CommandError(f"public_urls: {error}") from None


class Monitor:
    def __init__(
        self, connection: BlockingConnection, settings: Settings, registry: CollectorRegistry
    ) -> None:
        self._connection = connection
        self._settings = settings
        self.land_game = next((game for game, plugin in settings.plugins.items() if plugin.has_land), None)
        self._loop, self._wake = asyncio.get_running_loop(), asyncio.Event()
        self.roster = Roster(settings.tick_ms)
        self._commands = CommandProbes(registry, settings.tick_ms, self._wake.set)
        self._addresses = AddressProbes(public_addresses(settings))
        self._metrics = HealthMetrics(registry)
        self.view = store_view.EMPTY
        self._reading: asyncio.Future[store_view.StoreView | StoreError] | None = None
        self._reading_since_s = 0.0
        self.store_error: str | None = None
        self._detector = EventDetector()
        self._events: collections.deque[dict[str, Any]] = collections.deque(maxlen=MAX_EVENTS)
        self._watched_s = -math.inf
        self._latest = _Round(time.time(), Observation(None, {}, {}), [Problem("wary", "Starting")], {}, [])

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            while True:
                began_s = time.monotonic()
                try:
                    await self._round(tasks)
                except Exception:  # Under `tessera up`, that would stop the world.
                    log.exception("could not observe the world")
                self._wake.clear()
                await asyncio.sleep(began_s + HURRIED_ROUND_S - time.monotonic())
                if self._is_calm():
                    with contextlib.suppress(TimeoutError):
                        await asyncio.wait_for(self._wake.wait(), CALM_ROUND_S - HURRIED_ROUND_S)

    def state(self) -> dict[str, Any]:
        """For the page, from any thread."""
        self._watched_s = time.monotonic()
        self._loop.call_soon_threadsafe(self._wake.set)
        now_s, seen, problems, ticks, events = self._latest
        return {
            "now_s": now_s,
            "age_s": round(time.time() - now_s, 2),
            "history_s": HISTORY_S,
            "tick_ms": self._settings.tick_ms,
            "titles": {game: plugin.title for game, plugin in installed_games().items() if plugin.title},
            "mapped_game": seen.mapped_game,
            "store_error": seen.store_error,
            "problems": [{"tone": problem.tone, "text": problem.text} for problem in problems],
            "servers": [asdict(each) | {"ticks": ticks[key]} for key, each in seen.servers.items()],
            "probes": {name: [each._asdict() for each in found or ()] for name, found in seen.probes.items()},
            "zones": {name: asdict(zone) for name, zone in seen.zones.items()},
            "events": events,
        }

    def _is_calm(self) -> bool:
        is_watched = time.monotonic() - self._watched_s < WATCHED_FOR_S
        is_red = any(problem.tone == "bad" for problem in self._latest.problems)
        return not (is_watched or is_red or self.roster.has_newcomers or self._reading)

    async def _round(self, tasks: asyncio.TaskGroup) -> None:
        await self.roster.ask()
        await self._read_store()
        now_s = round(time.time(), 2)
        servers = self.roster.update(self.view, now_s)
        gateways = self.roster.answering("gateway")
        self._commands.start_due(gateways, tasks)
        own_urls = (url for stats in gateways.values() if not stats.is_proxied for url in stats.urls)
        self._addresses.update(self.roster.tags, own_urls, tasks)
        seen = Observation(
            self.store_error,
            servers,
            self._list_zones(servers),
            self.view.mapped_game,
            {process.id: stats for process, stats in gateways.items()},
            {process.id: results for process, results in self._commands.results.items()},
            self._addresses.states({process.id for process in gateways}),
            self.roster.dropped,
            self.view.door.state(int(now_s)),
        )
        problems = judge(seen, has_public_urls=bool(self._settings.public_urls))
        self._record(self._detector.update(seen, problems), now_s)
        self._metrics.update(seen, problems, self.roster.processes)
        self._latest = _Round(now_s, seen, problems, self.roster.ticks.copy(), [*self._events])

    async def _read_store(self) -> None:
        if self._reading is None:
            self._reading = asyncio.get_running_loop().run_in_executor(None, self._read_view)
            self._reading_since_s = time.monotonic()
        await asyncio.wait([self._reading], timeout=STORE_WAIT_S)
        if not self._reading.done():
            if time.monotonic() - self._reading_since_s > STORE_SILENCE_S:
                self.store_error = self.store_error or "Redis does not answer"
            return
        reading, self._reading = self._reading, None
        if isinstance(found := reading.result(), StoreError):
            self.store_error = str(found)
        else:
            self.view, self.store_error = found, None

    def _read_view(self) -> store_view.StoreView | StoreError:
        try:
            return store_view.read_view(self._connection, self.land_game, self.view)
        except StoreError as error:
            return error

    def _record(self, events: Iterable[Event], now_s: float) -> None:
        for event in events:
            self._events.appendleft({"at_s": now_s, "tone": event.tone, "text": event.text})
            # The shards themselves tell of their zones.
            if event.tone != "plain":
                log.log(logging.WARNING if event.tone == "bad" else logging.INFO, "%s", event.text)

    def _list_zones(self, servers: dict[str, Server]) -> dict[str, Zone]:
        zones = {}
        for name, zone in self.view.zones.items():
            if name != ENTRY_ZONE:
                owner = self.view.incarnations.get(zone.owner or "")
                server = servers.get(f"shard:{owner.id}") if owner else None
                is_served = server is not None and server.state != "dead"
                # A zone's weight is one, plus its players.
                players = owner.weights.get(name, 1) - 1 if owner else 0
                zones[name] = Zone(owner.id if owner else None, is_served, players)
        return zones
