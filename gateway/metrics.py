"""A gateway's Prometheus metrics. The relay counts packets itself, and is read when Prometheus asks."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from core_ext.relay.relay import Relay
from protocol.limits import DURATION_BUCKETS_S
from protocol.session import ErrorCode


class _RelayCollector(Collector):
    def __init__(self, relay: Relay) -> None:
        self._relay = relay

    def collect(self) -> Iterator[Metric]:
        relay = self._relay
        payload = CounterMetricFamily(
            "tessera_gateway_client_bytes", "Payload bytes exchanged with clients", labels=["direction"]
        )
        payload.add_metric(["sent"], relay.bytes_sent)
        payload.add_metric(["received"], relay.bytes_received)
        yield payload
        yield CounterMetricFamily("tessera_gateway_packets_sent", "Writes to clients", relay.packets_sent)
        yield CounterMetricFamily(
            "tessera_gateway_packets_received", "Reads from clients", relay.packets_received
        )
        yield GaugeMetricFamily("tessera_gateway_connections", "Client connections", relay.count)
        yield GaugeMetricFamily("tessera_gateway_max_connections", "The most that it holds", relay.capacity)
        yield GaugeMetricFamily(
            "tessera_gateway_backlog_bytes", "Bytes waiting for slow clients", relay.backlog_bytes()
        )


class GatewayMetrics:
    def __init__(self, registry: CollectorRegistry, relay: Relay) -> None:
        registry.register(_RelayCollector(relay))
        self.tick = Histogram(
            "tessera_gateway_tick_seconds",
            "Time from when a shard's tick was due until its last frame left this gateway",
            buckets=DURATION_BUCKETS_S,
            registry=registry,
        )
        self.late_ticks = Counter(
            "tessera_gateway_late_ticks",
            "Ticks whose last frame left after the next was due",
            registry=registry,
        )
        self.commit = Histogram(
            "tessera_gateway_commit_seconds",
            "Time that Redis took to confirm a login",
            buckets=DURATION_BUCKETS_S,
            registry=registry,
        )
        self.players = Gauge("tessera_gateway_players", "Players attached to a shard", registry=registry)
        self.logins = Counter("tessera_gateway_logins", "Logins accepted", registry=registry)
        self.login_queue = Gauge(
            "tessera_gateway_login_queue", "Clients waiting to log in", registry=registry
        )
        self.fell_behind = Counter(
            "tessera_gateway_fell_behind", "Times that a client's backlog passed its limit", registry=registry
        )
        self.errors = Counter(
            "tessera_gateway_errors", "Connections closed with an error", ["code"], registry=registry
        )
        for code in ErrorCode:
            self.errors.labels(code)  # From 0, so that a rate sees the first burst.
