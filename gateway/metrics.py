"""A gateway's Prometheus metrics. The relay counts packets itself, and is read when Prometheus asks."""

from collections.abc import Iterator
from functools import partial

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from core_ext.relay.relay import Relay
from protocol.limits import DURATION_BUCKETS_S
from protocol.session import ErrorCode


class GatewayMetrics(Collector):
    def __init__(self, registry: CollectorRegistry, relay: Relay) -> None:
        self._relay = relay
        registry.register(self)
        counter, gauge = partial(Counter, registry=registry), partial(Gauge, registry=registry)
        duration = partial(Histogram, buckets=DURATION_BUCKETS_S, registry=registry)
        self.tick = duration(
            "tessera_gateway_tick_seconds",
            "Time from when a shard's tick was due until its last frame left this gateway",
        )
        self.late_ticks = counter(
            "tessera_gateway_late_ticks", "Ticks whose last frame left after the next was due"
        )
        self.commit = duration("tessera_gateway_commit_seconds", "Time that Redis took to confirm a login")
        self.players = gauge("tessera_gateway_players", "Players attached to a shard")
        self.store_up = gauge("tessera_gateway_store_up", "1 if Redis has answered lately")
        self.logins = counter("tessera_gateway_logins", "Logins accepted")
        self.login_queue = gauge("tessera_gateway_login_queue", "Clients waiting to log in")
        self.fell_behind = counter(
            "tessera_gateway_fell_behind", "Times that a client's backlog passed its limit"
        )
        self.errors = counter("tessera_gateway_errors", "Connections closed with an error", ["code"])
        for code in ErrorCode:
            self.errors.labels(code)  # From 0, so that a rate sees the first burst.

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
