"""A labelled gauge whose values are all known when Prometheus asks."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from prometheus_client.core import GaugeMetricFamily, Metric

Labels = TypeVar("Labels", bound=Sequence[str])


def gauge(name: str, help_text: str, labels: Sequence[str], values: Mapping[Labels, float]) -> Metric:
    family = GaugeMetricFamily(name, help_text, labels=labels)
    for key, value in values.items():
        family.add_metric(key, value)
    return family
