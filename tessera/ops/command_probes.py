"""Has each gateway time a command to each shard."""

import asyncio
import time
from collections.abc import Callable, Collection, Iterator

from prometheus_client import CollectorRegistry, Histogram
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from gateway.prober import ProbeResult
from store.world.presence import Process
from tessera.ops.reports import PROBE_PATH, STATS_TIMEOUT_S, Probed, fetch, probe_timeout_s

# At the least, since each costs every shard a commit.
INTERVAL_S = 2.0
BUCKETS_S = (0.05, 0.1, 0.15, 0.25, 0.5, 1, 2)


class CommandProbes(Collector):
    def __init__(self, registry: CollectorRegistry, tick_ms: int, on_news: Callable[[], object]) -> None:
        """`on_news` is told of a gateway's first results, and of any failure."""
        self._on_news = on_news
        self._timeout_s = probe_timeout_s(tick_ms) + STATS_TIMEOUT_S
        self._started: dict[Process, tuple[float, asyncio.Task[None]]] = {}
        self.results: dict[Process, list[ProbeResult] | None] = {}
        """The latest of each gateway, or None if it gave none."""
        self._seconds = Histogram(
            "tessera_probe_seconds",
            "Time from a gateway's probe until a shard confirmed it, or until it was given up",
            ["game"],
            buckets=BUCKETS_S,
            registry=registry,
        )
        registry.register(self)

    def start_due(self, gateways: Collection[Process], tasks: asyncio.TaskGroup) -> None:
        now_s = time.monotonic()
        for gone in [each for each in self._started if each not in gateways]:
            self._started.pop(gone)[1].cancel()
            self.results.pop(gone, None)
        for gateway in gateways:
            last = self._started.get(gateway)
            if last is None or (last[1].done() and now_s - last[0] >= INTERVAL_S):
                self._started[gateway] = now_s, tasks.create_task(self._probe(gateway))

    async def _probe(self, gateway: Process) -> None:
        probed = await fetch(Probed, gateway.id, gateway.metrics_url, PROBE_PATH, self._timeout_s)
        if probed == "refused":  # It has just ended, and its state will say how.
            return
        results = probed.results if isinstance(probed, Probed) else None
        if gateway not in self.results or results is None or any(result.fault for result in results):
            self._on_news()
        self.results[gateway] = results
        for result in results or ():
            self._seconds.labels(result.game).observe(result.seconds)

    def collect(self) -> Iterator[Metric]:
        labels = ["gateway", "shard"]
        up = GaugeMetricFamily("tessera_probe_up", "1 if the latest probe was confirmed", labels=labels)
        last = GaugeMetricFamily("tessera_probe_last_seconds", "The time that it took", labels=labels)
        for gateway, results in self.results.copy().items():
            for result in results or ():
                up.add_metric([gateway.id, result.shard], result.fault is None)
                last.add_metric([gateway.id, result.shard], result.seconds)
        yield from (up, last)
