"""The count of matches, which ops serves."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from typing import get_args

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from protocol import isles
from shard.games.isles.records import StoredCard
from store.client.connections import BlockingConnection
from store.world import census, listings

PAGES_PER_SCRAPE = 10


class MatchCount(Collector):
    """Scans a few pages of listings in each scrape, and gives the count of its last whole scan."""

    def __init__(self, connection: BlockingConnection) -> None:
        self._connection = connection
        self._cursor = census.START
        self._counting: Counter[str] = Counter()
        self._counted: dict[str, int] = {}

    def collect(self) -> Iterator[Metric]:
        for _ in range(PAGES_PER_SCRAPE):
            self._cursor, page = self._connection.call(listings.scan(isles.NAME, self._cursor))
            for listing in page:
                with contextlib.suppress(ValueError):  # The match's next change replaces a damaged one.
                    self._counting[StoredCard.decode(listing).card.state] += 1
            if self._cursor == census.START:
                self._counted = {state: self._counting[state] for state in get_args(isles.State)}
                self._counting.clear()
                break
        family = GaugeMetricFamily("tessera_isles_matches", "Matches kept", labels=["state"])
        for state, count in self._counted.items():
            family.add_metric([state], count)
        yield family
