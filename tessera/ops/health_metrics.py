"""The metrics of what ops has observed, and of its verdict."""

import time
from collections.abc import Iterator, Sequence

from prometheus_client import CollectorRegistry, Counter
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from store.world import presence
from store.world.presence import Process
from tessera.ops.gauges import gauge
from tessera.ops.health import Problem
from tessera.ops.observation import Observation


class HealthMetrics(Collector):
    def __init__(self, registry: CollectorRegistry) -> None:
        self._watched = Counter(
            "tessera_health_watched_seconds", "Time that ops has watched", registry=registry
        )
        self._unavailable = Counter(
            "tessera_health_unavailable_seconds", "Time in which a player was held up", registry=registry
        )
        self._updated_s = time.monotonic()
        self._latest: tuple[Observation, Sequence[Problem], Sequence[Process]] | None = None
        registry.register(self)

    def update(self, seen: Observation, problems: Sequence[Problem], processes: Sequence[Process]) -> None:
        known = {problem.subject for problem in self._latest[1]} if self._latest else set()
        self._latest = seen, problems, processes
        elapsed_s, self._updated_s = time.monotonic() - self._updated_s, time.monotonic()
        self._watched.inc(elapsed_s)
        # One that began and ended between two rounds counts for the whole of that time.
        if any(each.tone == "bad" and (not each.is_over or each.subject not in known) for each in problems):
            self._unavailable.inc(elapsed_s)

    def collect(self) -> Iterator[Metric]:
        if self._latest is None:
            return
        seen, problems, processes = self._latest
        is_red = any(problem.tone == "bad" for problem in problems)
        yield GaugeMetricFamily("tessera_health_red", "1 while the ops page is red", is_red)
        yield gauge(
            "tessera_probe_gateway_up",
            "1 if the gateway answers probes",
            ["gateway"],
            {
                (server.id,): server.state not in ("silent", "dead")
                and seen.probes.get(server.id, ()) is not None
                for server in seen.servers.values()
                if server.role == "gateway"
            },
        )
        yield gauge(
            "tessera_probe_address_up",
            "1 if a new connection to the address is answered, or with a gateway, if it still leads there",
            ["url", "gateway"],
            {(url, ""): fault is None for url, fault, _ in seen.addresses}
            | {
                (url, name): silent_s is None
                for url, fault, gateways in seen.addresses
                for name, silent_s in gateways.items()
                if fault is None
            },
        )
        yield gauge(
            "tessera_process_recent_crashes",
            "Times in the last 15 minutes that the process was started again after dying",
            ["process"],
            {(each.id,): len(presence.recent_crashes(each, int(time.time()))) for each in processes},
        )
