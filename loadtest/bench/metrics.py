"""Reads the Prometheus metrics of a world's processes, and adds them up."""

import urllib.request
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Self

from prometheus_client.parser import text_string_to_metric_families

from loadtest.bench.options import Results

SCRAPE_LIMIT_S = 30
CAUSE_SECONDS = "tessera_shard_cause_seconds_total"
# Follows the name of what late ticks add to a metric, which is kept apart.
LATE = '{late="true"}'

# A proxy named in the environment has no business with loopback.
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Metrics:
    """Samples by name, and by a bucket's upper bound or a tick's cause. Other labels are summed over."""

    def __init__(self, samples: Mapping[tuple[str, float | str | None], float]) -> None:
        self._samples = samples

    @classmethod
    def scrape(cls, urls: Iterable[str]) -> Self:
        samples: dict[tuple[str, float | str | None], float] = defaultdict(float)
        for url in urls:
            with _DIRECT.open(url, timeout=SCRAPE_LIMIT_S) as response:
                text = response.read().decode()
            for family in text_string_to_metric_families(text):
                for sample in family.samples:
                    bound = sample.labels.get("le")
                    name = sample.name + (LATE if sample.labels.get("late") == "true" else "")
                    samples[name, sample.labels.get("cause") if bound is None else float(bound)] += (
                        sample.value
                    )
        return cls(dict(samples))

    def __getitem__(self, name: str) -> float:
        return self._samples[name, None]

    def by_cause(self, *names: str) -> dict[str, float]:
        """The sum of these metrics for each cause that has any, the largest first."""
        sums: dict[str, float] = defaultdict(float)
        for (name, cause), value in self._samples.items():
            if name in names and isinstance(cause, str) and value:
                sums[cause] += value
        return dict(sorted(sums.items(), key=lambda item: -item[1]))

    def since(self, earlier: Self) -> Self:
        return type(self)({key: value - earlier._samples.get(key, 0) for key, value in self._samples.items()})

    def quantile(self, histogram: str, share: float) -> float:
        """Linear within the bucket that holds it, like Prometheus, and never above the last finite bound."""
        buckets = sorted(
            (bound, count)
            for (name, bound), count in self._samples.items()
            if name == f"{histogram}_bucket" and isinstance(bound, float | int)
        )
        rank = share * buckets[-1][1]
        lower = below = 0.0
        for upper, count in buckets[:-1]:
            if count >= rank and count > below:
                return lower + (upper - lower) * (rank - below) / (count - below)
            lower, below = upper, count
        return lower


def tick_causes(shards: Metrics) -> Results:
    """What the shards' late ticks spent their time on, and their mean tick."""
    ticks = max(shards["tessera_shard_tick_seconds_count"], 1)
    seconds = shards.by_cause(CAUSE_SECONDS, CAUSE_SECONDS + LATE)
    return {
        "late_ticks_by_cause": shards.by_cause("tessera_shard_late_ticks_total"),
        "late_seconds_by_cause": shards.by_cause(CAUSE_SECONDS + LATE),
        "mean_tick_ms_by_cause": {cause: 1000 * spent / ticks for cause, spent in seconds.items()},
    }
