"""Bounds the logins in progress, so that a burst of them does not slow those who are playing."""

from collections import OrderedDict
from itertools import chain
from typing import Protocol

from prometheus_client import Gauge

from gateway.limits import MAX_CONCURRENT_LOGINS, MIN_CONCURRENT_LOGINS
from protocol.session import Status
from store.client.clock import Clock

# After this long a login goes on without counting as in progress. One that waits for a missing shard
# gives way sooner: it burdens nobody, and those behind it may be bound for another shard or game.
ADMISSION_MS = 30_000
ADMISSION_WHILE_PAUSED_MS = 3000
# A short wait needs no explanation, and a long queue must not cost a packet for each client and second.
FIRST_STATUS_MS = 500
STATUS_INTERVAL_MS = 5000
# Of the least capacity, at the start of a rush.
FIRST_MULTIPLE = 2


class QueuedSession(Protocol):
    @property
    def is_paused(self) -> bool: ...

    def admit(self) -> None: ...

    def send_status(self, status: Status) -> None: ...


class LoginQueue:
    def __init__(self, clock: Clock, length: Gauge) -> None:
        self._clock = clock
        self._length = length
        self._multiple = FIRST_MULTIPLE
        self._admitted_ms: dict[QueuedSession, float] = {}
        # With the time at which each is next told its place.
        self._resuming: OrderedDict[QueuedSession, float] = OrderedDict()
        self._new: OrderedDict[QueuedSession, float] = OrderedDict()

    def join(self, session: QueuedSession, *, is_resuming: bool) -> None:
        # Those who resume go first: their players stand in the world, with nobody at the controls.
        queue = self._resuming if is_resuming else self._new
        queue[session] = self._clock.now_ms() + FIRST_STATUS_MS
        self._admit()

    def leave(self, session: QueuedSession) -> None:
        """It is playing, or has gone."""
        if self._admitted_ms.pop(session, None) is not None:
            self._admit()
        else:
            self._resuming.pop(session, None)
            self._new.pop(session, None)

    def note_tick(self, is_late: bool) -> None:
        """A login costs far more if its land must be loaded, so the ticks say how many fit."""
        if is_late:
            self._multiple = max(self._multiple // 2, 1)
        elif self._resuming or self._new:
            self._multiple += self._capacity < MAX_CONCURRENT_LOGINS
            self._admit()
        elif not self._admitted_ms:
            self._multiple = FIRST_MULTIPLE

    def review(self) -> None:
        """Call this about once a second."""
        now_ms = self._clock.now_ms()
        for session, since_ms in list(self._admitted_ms.items()):
            if now_ms - since_ms >= (ADMISSION_WHILE_PAUSED_MS if session.is_paused else ADMISSION_MS):
                del self._admitted_ms[session]
        self._admit()
        self._length.set(len(self._resuming) + len(self._new))
        for place, session in enumerate(chain(self._resuming, self._new), 1):
            queue = self._resuming if session in self._resuming else self._new
            if now_ms >= queue[session]:
                queue[session] = now_ms + STATUS_INTERVAL_MS
                session.send_status(
                    Status(True, f"The world is busy. You are number {place} in the queue.", place)
                )

    def close(self) -> None:
        self._resuming.clear()
        self._new.clear()

    @property
    def _capacity(self) -> int:
        return min(self._multiple * MIN_CONCURRENT_LOGINS, MAX_CONCURRENT_LOGINS)

    def _admit(self) -> None:
        while len(self._admitted_ms) < self._capacity and (queue := self._resuming or self._new):
            session, _ = queue.popitem(last=False)
            self._admitted_ms[session] = self._clock.now_ms()
            session.admit()
