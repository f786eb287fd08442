"""The sessions that have lost one link. A few at a time look for their shard, until one has found it.

If all of them kept asking, Redis and the gateway would be busiest just when a shard has to recover.
"""

from collections import deque
from collections.abc import Callable, Iterable

from gateway.limits import RETRIES_AT_ONCE, RETRY_INTERVAL_MS
from store.client.clock import Clock


class Outage:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._waiting: deque[Callable[[], None]] = deque()

    def begin(self, retries: Iterable[Callable[[], None]]) -> None:
        """Each is called once, and goes on trying by itself."""
        self._waiting += retries
        self._release_some()

    def end(self) -> None:
        self._release(len(self._waiting))

    def _release_some(self) -> None:
        self._release(min(RETRIES_AT_ONCE, len(self._waiting)))
        if self._waiting:
            self._clock.after(RETRY_INTERVAL_MS, self._release_some)

    def _release(self, count: int) -> None:
        for _ in range(count):
            self._waiting.popleft()()
