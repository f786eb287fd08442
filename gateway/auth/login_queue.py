"""Bounds the logins in progress, so that a crowd at the door does not slow those who are playing."""

from collections import OrderedDict
from dataclasses import dataclass
from itertools import chain
from typing import Protocol

from prometheus_client import Gauge

from protocol.session import Status
from store.client.clock import Clock

# A login takes a few ticks whatever the load, so this many at once let thousands in each second.
MAX_IN_PROGRESS = 1024
MAX_IN_PROGRESS_WHILE_LATE = 128
# After this long a login goes on without holding a place. One that waits for a missing shard gives way
# sooner, since it burdens nobody, and those behind it may be bound for another shard or game.
PLACE_HELD_MS = 30_000
PLACE_HELD_WHILE_PAUSED_MS = 3000
# A short wait needs no explanation, and a long queue must not cost a packet for each client and second.
FIRST_NEWS_MS = 500
NEWS_MS = 5000


class Applicant(Protocol):
    @property
    def is_paused(self) -> bool: ...

    def admit(self) -> None: ...

    def tell(self, status: Status) -> None: ...


@dataclass(slots=True)
class _Wait:
    news_due_ms: float


class LoginQueue:
    def __init__(self, clock: Clock, length: Gauge) -> None:
        self._clock = clock
        self._length = length
        self._capacity = MAX_IN_PROGRESS
        self._admitted_ms: dict[Applicant, float] = {}
        self._resuming: OrderedDict[Applicant, _Wait] = OrderedDict()
        self._arriving: OrderedDict[Applicant, _Wait] = OrderedDict()

    def join(self, applicant: Applicant, *, is_resuming: bool) -> None:
        # Those who resume go first: their players stand in the world, with nobody at the controls.
        line = self._resuming if is_resuming else self._arriving
        line[applicant] = _Wait(self._clock.now_ms() + FIRST_NEWS_MS)
        self._admit()

    def leave(self, applicant: Applicant) -> None:
        """It is playing, or has gone."""
        if self._admitted_ms.pop(applicant, None) is not None:
            self._admit()
        else:
            self._resuming.pop(applicant, None)
            self._arriving.pop(applicant, None)

    def review(self, *, is_late: bool) -> None:
        """Call this about once a second."""
        now_ms = self._clock.now_ms()
        self._capacity = MAX_IN_PROGRESS_WHILE_LATE if is_late else MAX_IN_PROGRESS
        for applicant, since_ms in list(self._admitted_ms.items()):
            if now_ms - since_ms >= (PLACE_HELD_WHILE_PAUSED_MS if applicant.is_paused else PLACE_HELD_MS):
                del self._admitted_ms[applicant]
        self._admit()
        self._length.set(len(self._resuming) + len(self._arriving))
        for place, (applicant, wait) in enumerate(chain(self._resuming.items(), self._arriving.items()), 1):
            if now_ms >= wait.news_due_ms:
                wait.news_due_ms = now_ms + NEWS_MS
                applicant.tell(
                    Status(True, f"The world is busy. You are number {place} in the queue.", place)
                )

    def close(self) -> None:
        self._resuming.clear()
        self._arriving.clear()

    def _admit(self) -> None:
        while len(self._admitted_ms) < self._capacity and (line := self._resuming or self._arriving):
            applicant, _ = line.popitem(last=False)
            self._admitted_ms[applicant] = self._clock.now_ms()
            applicant.admit()
