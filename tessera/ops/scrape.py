"""The few figures that the live page reads from a process itself, since Redis does not have them."""

import contextlib
import http.client
import re
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

TIMEOUT_S = 1.0
MAX_BYTES = 1 << 20

_WANTED = re.compile(
    rb"^tessera_(?:shard|gateway)_(tick_seconds_sum|tick_seconds_count|paused|players) ([0-9.e+-]+)$",
    re.MULTILINE,
)


class Scrape(NamedTuple):
    tick_seconds_sum: float = 0
    tick_seconds_count: float = 0
    paused: float = 0
    players: float = 0

    def mean_tick_ms(self, earlier: "Scrape") -> float | None:
        ticks = self.tick_seconds_count - earlier.tick_seconds_count
        return (
            round(1000 * (self.tick_seconds_sum - earlier.tick_seconds_sum) / ticks, 3) if ticks > 0 else None
        )


Reading = Scrape | Literal["refused", "silent"]


def take_pulse(metrics_url: str | None) -> Reading:
    try:
        url = urlsplit(metrics_url or "")
        with contextlib.closing(http.client.HTTPConnection(url.netloc, timeout=TIMEOUT_S)) as connection:
            connection.request("GET", url.path)
            with connection.getresponse() as response:
                found = _WANTED.findall(response.read(MAX_BYTES))
        return Scrape(**{name.decode(): float(value) for name, value in found}) if found else "silent"
    except ConnectionRefusedError:
        return "refused"
    except (OSError, ValueError, http.client.HTTPException):
        return "silent"
