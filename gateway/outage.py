"""The sessions that have lost one link. A few at a time look for their shard, until one has found it.

If all of them kept asking, Redis and the gateway would be busiest just when a shard has to recover.
"""

from collections import deque
from collections.abc import Callable, Iterable

from gateway.limits import PROBE_MS, PROBES
from store.client.clock import Clock


class Outage:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._waiting: deque[Callable[[], None]] = deque()

    def begin(self, retries: Iterable[Callable[[], None]]) -> None:
        """Each is called once, and goes on trying by itself."""
        self._waiting += retries
        self._probe()

    def end(self) -> None:
        self._release(len(self._waiting))

    def _probe(self) -> None:
        self._release(min(PROBES, len(self._waiting)))
        if self._waiting:
            self._clock.after(PROBE_MS, self._probe)

    def _release(self, count: int) -> None:
        for _ in range(count):
            self._waiting.popleft()()
