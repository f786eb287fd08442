"""The few stats that the live page reads from a process itself, since Redis does not have them."""

import contextlib
import http.client
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from prometheus_client.parser import text_string_to_metric_families

from tessera.limits import MAX_SCRAPE_BYTES

TIMEOUT_S = 1.0


class ProcessStats(NamedTuple):
    tick_seconds_sum: float = 0
    tick_seconds_count: float = 0
    paused: float = 0
    players: float = 0

    def mean_tick_ms(self, earlier: "ProcessStats") -> float | None:
        ticks = self.tick_seconds_count - earlier.tick_seconds_count
        return (
            round(1000 * (self.tick_seconds_sum - earlier.tick_seconds_sum) / ticks, 3) if ticks > 0 else None
        )


_FIELDS = {
    f"tessera_{role}_{field}": field for role in ("shard", "gateway") for field in ProcessStats._fields
}

ScrapeResult = ProcessStats | Literal["refused", "silent"]


def scrape(metrics_url: str | None) -> ScrapeResult:
    try:
        url = urlsplit(metrics_url or "")
        with contextlib.closing(http.client.HTTPConnection(url.netloc, timeout=TIMEOUT_S)) as connection:
            connection.request("GET", url.path)
            with connection.getresponse() as response:
                text = response.read(MAX_SCRAPE_BYTES).decode()
        samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
        found = {_FIELDS[each.name]: each.value for each in samples if each.name in _FIELDS}
        return ProcessStats(**found) if found else "silent"
    except ConnectionRefusedError:
        return "refused"
    except (OSError, ValueError, http.client.HTTPException):
        return "silent"
