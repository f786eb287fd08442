"""A shard's Prometheus metrics. Each is updated a few times a tick, never for a packet or an entity."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import partial
from itertools import accumulate
from operator import add

from prometheus_client import CollectorRegistry, Counter, Gauge, Info
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from protocol.limits import DURATION_BUCKETS_S, FIRST_REFUSAL
from shard.stopwatch import Cause
from shard.tick_output import TickStats

# A command may wait behind its player's earlier turns, so these go on far beyond a tick.
TURN_BUCKETS_S = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.15, 0.25, 0.5, 0.75, 1.0, 2.5, 5.0)


class BulkHistogram:
    """Unlike prometheus_client's own, it takes many equal observations in one call, and no lock."""

    def __init__(self, bounds: Sequence[float]) -> None:
        self._bounds = bounds
        self._counts = [0] * (len(bounds) + 1)
        self.sum = 0.0

    def observe(self, value: float, times: int = 1) -> None:
        self._counts[bisect_left(self._bounds, value)] += times
        self.sum += value * times

    @property
    def count(self) -> int:
        return sum(self._counts)

    def buckets(self) -> list[tuple[str, int]]:
        return list(
            zip((*(str(float(each)) for each in self._bounds), "+Inf"), accumulate(self._counts), strict=True)
        )


class HistogramFamily(Collector):
    def __init__(
        self,
        name: str,
        meaning: str,
        labels: Sequence[str] = (),
        *,
        bounds: Sequence[float],
        registry: CollectorRegistry,
    ) -> None:
        self._name, self._meaning, self._labels, self._bounds = name, meaning, labels, bounds
        self._members: dict[Sequence[str], BulkHistogram] = {}
        registry.register(self)

    def labels(self, *values: str) -> BulkHistogram:
        return self._members.setdefault(values, BulkHistogram(self._bounds))

    def collect(self) -> Iterator[HistogramMetricFamily]:
        family = HistogramMetricFamily(self._name, self._meaning, labels=self._labels)
        for values, histogram in list(self._members.items()):
            family.add_metric(values, histogram.buckets(), histogram.sum)
        yield family


class TickCauses(Collector):
    """Plain lists, since a counter of prometheus_client's takes a lock for each cause in each tick."""

    def __init__(self, registry: CollectorRegistry) -> None:
        self._late_ticks = [0] * len(Cause)
        self._spent_ms = {is_late: [0.0] * len(Cause) for is_late in (False, True)}
        registry.register(self)

    def observe(self, spent_ms: list[float], tick_ms: int) -> None:
        if is_late := sum(spent_ms) > tick_ms:
            self._late_ticks[spent_ms.index(max(spent_ms))] += 1
        self._spent_ms[is_late] = [*map(add, self._spent_ms[is_late], spent_ms)]

    def collect(self) -> Iterator[CounterMetricFamily]:
        ticks = CounterMetricFamily(
            "tessera_shard_late_ticks",
            "Ticks released after the next was due, by what took longest",
            labels=["cause"],
        )
        seconds = CounterMetricFamily(
            "tessera_shard_cause_seconds",
            "Time from when ticks were due until their release",
            labels=["cause", "late"],
        )
        for cause in Cause:
            ticks.add_metric([cause.name.lower()], self._late_ticks[cause])
            for is_late, spent_ms in self._spent_ms.items():
                seconds.add_metric([cause.name.lower(), str(is_late).lower()], spent_ms[cause] / 1000)
        yield from (ticks, seconds)


class ShardMetrics:
    def __init__(self, registry: CollectorRegistry, outcomes: Iterable[IntEnum] = ()) -> None:
        counter, gauge = partial(Counter, registry=registry), partial(Gauge, registry=registry)
        duration = partial(HistogramFamily, bounds=DURATION_BUCKETS_S, registry=registry)
        self.tick = duration(
            "tessera_shard_tick_seconds",
            "Time spent computing a tick, from its inputs to its commit being ready to send",
        ).labels()
        self.commit = duration(
            "tessera_shard_commit_seconds", "Time from sending a commit to its confirmation"
        ).labels()
        phases = duration("tessera_shard_phase_seconds", "Time spent in each phase of a tick", ["phase"])
        self.phases = {phase: phases.labels(phase) for phase in ("gather", "step", "commit", "release")}
        self.causes = TickCauses(registry)
        self._turn = duration(
            "tessera_shard_turn_seconds",
            "Time from the start of the tick that gathered a command to its confirmation's release",
            bounds=TURN_BUCKETS_S,
        ).labels()
        self._commands = counter("tessera_shard_commands", "Commands confirmed")
        refused = counter("tessera_shard_refusals", "Commands refused", ["reason"])
        self._refusals = {
            int(each): refused.labels(each.name.lower()) for each in outcomes if each >= FIRST_REFUSAL
        }
        self._crossings = counter("tessera_shard_crossings", "Units that stepped onto another shard's land")
        chunks = gauge("tessera_shard_chunks", "Chunks in memory", ["kind"])
        self._owned_chunks, self._ghost_chunks = chunks.labels("owned"), chunks.labels("ghost")
        self.content_reloads = counter(
            "tessera_shard_content_reloads", "Times that it has switched to other content"
        )
        self.content = Info("tessera_shard_content", "The content that it plays by", registry=registry)
        self.commit_bytes = counter("tessera_shard_commit_bytes", "Bytes committed to Redis")
        self.players = gauge("tessera_shard_players", "Players attached")
        self.zones = gauge("tessera_shard_zones", "Zones open")
        self.paused = gauge("tessera_shard_paused", "1 while the world waits for Redis")
        self.incarnations = counter(
            "tessera_shard_incarnations", "Times that this process has joined the world"
        )
        self.revoked = counter("tessera_shard_revoked", "Dead peers that it has revoked")
        self.transferred = counter("tessera_shard_handed_over", "Zones given to peers")
        self.quarantined = counter("tessera_shard_set_aside", "Records quarantined")
        self.rule_failures = counter("tessera_shard_rule_failures", "Times that a game's rule has raised")
        self.crashes = gauge("tessera_shard_crash_culprits", "Activities suspended for a crash or a hang")
        link_bytes = counter("tessera_shard_link_bytes", "Bytes exchanged with gateways", ["direction"])
        self._link_bytes = {direction: link_bytes.labels(direction) for direction in ("sent", "received")}

    def count_tick(self, stats: TickStats, gathered_ms: Sequence[float], now_ms: float) -> None:
        """`gathered_ms` has the starts of the latest ticks, this one first."""
        self._owned_chunks.set(stats.owned_chunks)
        self._ghost_chunks.set(stats.ghost_chunks)
        self._crossings.inc(stats.crossings)
        if not (commands := stats.outcomes.total()):
            return
        self._commands.inc(commands)
        for outcome in stats.outcomes.keys() & self._refusals.keys():
            self._refusals[outcome].inc(stats.outcomes[outcome])
        for ticks, count in {0: commands - sum(stats.waits.values()), **stats.waits}.items():
            self._turn.observe((now_ms - gathered_ms[ticks]) / 1000, count)

    def clear_gauges(self) -> None:
        for gauge in (self.players, self.zones, self.paused, self._owned_chunks, self._ghost_chunks):
            gauge.set(0)

    def count_link_bytes(self, direction: str, size: int) -> None:
        self._link_bytes[direction].inc(size)
