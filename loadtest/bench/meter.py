"""Reads every clock and counter at one edge of the steady window."""

import contextlib
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import psutil
import redis

from loadtest import machine
from loadtest.bench.cpu import cpu_seconds, rewrite_cpu_seconds
from loadtest.bench.generator.loop import LoadGenerator
from loadtest.bench.matches import count_turns
from loadtest.bench.metrics import Metrics
from loadtest.bench.options import Results
from loadtest.errors import InvalidRun
from loadtest.limits import MIN_TICK_SHARE
from loadtest.world import ThrowawayWorld
from protocol import isles
from store.world.presence import Process

TICKS = "tessera_gateway_tick_seconds_count"
LATE_TICKS = "tessera_gateway_late_ticks_total"
PLAYERS = "tessera_shard_players"
TRANSFERS = "tessera_shard_handed_over_total"
REDIS_LIMIT_S = 30
SERVER_ROLES = ("gateway", "shard", "redis")


@dataclass(frozen=True)
class Reading:
    at_s: float
    cpu_s: dict[str, float]
    """By process id, as `tessera status` gives it."""
    generator_cpu_s: float
    stats: Mapping[str, Any]
    """The generator's."""
    gateways: Metrics
    gateways_read_s: tuple[float, float]
    """A busy gateway is slow to answer: its metrics date from between these two times."""
    shards: Metrics
    """GREED's."""
    isles_turns: int = 0
    memory_mb: Mapping[str, float] = field(default_factory=dict)


class Window(NamedTuple):
    first: Reading
    last: Reading

    @property
    def seconds(self) -> float:
        return self.last.at_s - self.first.at_s

    @property
    def cpu_s(self) -> dict[str, float]:
        return {name: used - self.first.cpu_s[name] for name, used in self.last.cpu_s.items()}

    def cpu_us_per(self, count: float) -> dict[str, float]:
        return {name: 1e6 * used / count for name, used in self.cpu_s.items()}

    def cpu_shares(self) -> Results:
        return {
            "seconds": self.seconds,
            "server_cpu_share": sum(self.cpu_s.values()) / self.seconds,
            "load_cpu_share": (self.last.generator_cpu_s - self.first.generator_cpu_s) / self.seconds,
        }


@contextlib.contextmanager
def requiring_servers() -> Iterator[None]:
    try:
        yield
    except (OSError, psutil.Error, redis.RedisError) as error:
        raise InvalidRun(f"a server process died or stopped answering ({error})") from error


class Meter:
    def __init__(self, world: ThrowawayWorld, generator: LoadGenerator) -> None:
        self._world = world
        self._generator = generator
        self.find_processes()

    def find_processes(self) -> None:
        """A reading fails once any of these has gone, even if another has taken its place."""
        self.processes = [each for each in self._world.processes() if each.role in SERVER_ROLES]

    def count_links(self) -> int:
        """Each gateway counts the ticks of each shard that has players."""
        return len(self._world.shards_with_land()) * len(self.with_role("gateway"))

    def are_pinned(self, core: int | None) -> bool:
        with requiring_servers():
            return machine.are_pinned((each.pid for each in self.processes), core)

    def memory_mb(self) -> dict[str, float]:
        with requiring_servers():
            return {each.id: psutil.Process(each.pid).memory_info().rss / 1e6 for each in self.processes}

    def scrape_each_shard(self) -> dict[str, Metrics]:
        with requiring_servers():
            return {each.id: _scrape([each]) for each in self.with_role("shard")}

    def read(self) -> Reading:
        with requiring_servers():
            at_s = time.monotonic()
            cpu_s = {process.id: cpu_seconds(process.pid) for process in self.processes}
            generator_cpu_s = time.process_time()
            stats = self._generator.stats()
            gateways = _scrape(self.with_role("gateway"))
            gateways_read_s = at_s, time.monotonic()
            shards = _scrape(self.with_role("shard"))
            (store,) = self.with_role("redis")
            with redis.Redis.from_url(self._world.redis_url, socket_timeout=REDIS_LIMIT_S) as client:
                cpu_s[store.id] += rewrite_cpu_seconds(client, store.pid)
                turns = count_turns(client)
        return Reading(
            at_s, cpu_s, generator_cpu_s, stats, gateways, gateways_read_s, shards, turns, self.memory_mb()
        )

    def with_role(self, role: str) -> Sequence[Process]:
        return [process for process in self.processes if process.role == role and process.game != isles.NAME]


def _scrape(processes: Sequence[Process]) -> Metrics:
    return Metrics.scrape(each.metrics_url for each in processes if each.metrics_url)


def late_tick_share(first: Reading, last: Reading, tick_s: float, links: int) -> float:
    """A slow world skips ticks instead of catching up, so those that never happened are late too."""
    counted = last.gateways.since(first.gateways)
    ticks = max(_surely_due(first, last, tick_s, links), counted[TICKS], 1)
    return (counted[LATE_TICKS] + ticks - counted[TICKS]) / ticks


def held_rate(first: Reading, last: Reading, tick_s: float, links: int) -> bool:
    ticks = last.gateways.since(first.gateways)[TICKS]
    return ticks >= MIN_TICK_SHARE * _surely_due(first, last, tick_s, links)


def _surely_due(first: Reading, last: Reading, tick_s: float, links: int) -> int:
    return links * math.floor((last.gateways_read_s[0] - first.gateways_read_s[1]) / tick_s)
