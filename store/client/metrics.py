"""What a server's connection has to tell Prometheus."""

from collections.abc import Iterator

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from store.client.connections import PipelinedConnection
from store.errors import Unusable


class StoreMetrics(Collector):
    def __init__(self, connection: PipelinedConnection) -> None:
        self._connection = connection

    def collect(self) -> Iterator[Metric]:
        refused = GaugeMetricFamily(
            "tessera_store_refused", "1 while this process will not use its Redis", labels=["reason"]
        )
        unusable = self._connection.unusable
        for reason in Unusable.REASONS:
            refused.add_metric([reason], unusable is not None and unusable.reason == reason)
        yield refused
        yield CounterMetricFamily(
            "tessera_store_damage",
            "Damaged keys that it has repaired or quarantined",
            self._connection.damage_handled,
        )
