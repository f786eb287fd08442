"""Reads the Prometheus metrics of a world's processes, and adds them up."""

import urllib.request
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Self

from prometheus_client.parser import text_string_to_metric_families

SCRAPE_LIMIT_S = 30

# A proxy named in the environment has no business with loopback.
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Metrics:
    """Samples by name and, for a histogram's buckets, upper bound. Other labels are summed over."""

    def __init__(self, samples: Mapping[tuple[str, float | None], float]) -> None:
        self._samples = samples

    @classmethod
    def scrape(cls, urls: Iterable[str]) -> Self:
        samples: dict[tuple[str, float | None], float] = defaultdict(float)
        for url in urls:
            with _DIRECT.open(url, timeout=SCRAPE_LIMIT_S) as response:
                text = response.read().decode()
            for family in text_string_to_metric_families(text):
                for sample in family.samples:
                    bound = sample.labels.get("le")
                    samples[sample.name, None if bound is None else float(bound)] += sample.value
        return cls(dict(samples))

    def __getitem__(self, name: str) -> float:
        return self._samples[name, None]

    def since(self, earlier: Self) -> Self:
        return type(self)({key: value - earlier._samples.get(key, 0) for key, value in self._samples.items()})

    def quantile(self, histogram: str, share: float) -> float:
        """Linear within the bucket that holds it, like Prometheus, and never above the last finite bound."""
        buckets = sorted(
            (bound, count)
            for (name, bound), count in self._samples.items()
            if name == f"{histogram}_bucket" and bound is not None
        )
        rank = share * buckets[-1][1]
        lower = below = 0.0
        for upper, count in buckets[:-1]:
            if count >= rank and count > below:
                return lower + (upper - lower) * (rank - below) / (count - below)
            lower, below = upper, count
        return lower
