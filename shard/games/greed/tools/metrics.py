"""The ledger's totals, which ops serves."""

from collections.abc import Iterator

from prometheus_client.core import CounterMetricFamily, Metric
from prometheus_client.registry import Collector

from protocol.greed import NAME
from store.client.connections import BlockingConnection
from store.world import census


class LedgerTotals(Collector):
    def __init__(self, connection: BlockingConnection) -> None:
        self._connection = connection

    def collect(self) -> Iterator[Metric]:
        ledger = self._connection.call(census.take_census(NAME, 0)).ledger
        for event in ("created", "destroyed"):
            line = CounterMetricFamily(f"tessera_ledger_{event}", f"What GREED has {event}", labels=["kind"])
            for kind in ("units", "items", "credits"):
                line.add_metric([kind], ledger.get(f"{kind}.{event}", 0))
            yield line
