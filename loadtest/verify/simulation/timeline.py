"""Simulated time, and the processes that live in it."""

import hashlib
import heapq
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

Action = Callable[[], object]

FIRST_UNIX_S = 1_800_000_000


@dataclass(slots=True)
class Timer:
    action: Action | None

    def cancel(self) -> None:
        self.action = None


class Timeline:
    def __init__(self) -> None:
        self.now_ms = 0.0
        self.skipped_s = 0
        """How far the wall clock has jumped."""
        self._queue: list[tuple[float, int, Timer]] = []
        self._numbers = count()
        self._trace = hashlib.sha256()

    def at(self, at_ms: float, action: Action) -> Timer:
        timer = Timer(action)
        heapq.heappush(self._queue, (max(at_ms, self.now_ms), next(self._numbers), timer))
        return timer

    def after(self, delay_ms: float, action: Action) -> Timer:
        return self.at(self.now_ms + delay_ms, action)

    def run_for(self, duration_ms: float) -> None:
        end_ms = self.now_ms + duration_ms
        while self._queue and self._queue[0][0] <= end_ms:
            self.now_ms, _, timer = heapq.heappop(self._queue)
            if timer.action is not None:
                timer.action()
        self.now_ms = end_ms

    def run_until(self, condition: Callable[[], object], limit_ms: float, step_ms: float) -> bool:
        """False if it did not happen in time."""
        end_ms = self.now_ms + limit_ms
        while not condition():
            if self.now_ms >= end_ms:
                return False
            self.run_for(step_ms)
        return True

    def trace(self, data: bytes) -> None:
        self._trace.update(repr(self.now_ms).encode() + data)

    def digest(self) -> str:
        """Of every byte that was sent, and when."""
        return self._trace.hexdigest()[:16]


class Process:
    """Also its own clock, whose zero is unlike any other's. Nothing reaches it while it is frozen."""

    def __init__(self, timeline: Timeline, name: str, clock_offset_ms: float = 0) -> None:
        self.name = name
        self.alive = True
        self.on_death: list[Action] = []
        self._timeline = timeline
        self._offset_ms = clock_offset_ms
        self._held: list[Action] | None = None

    def now_ms(self) -> float:
        return self._timeline.now_ms + self._offset_ms

    def unix_s(self) -> int:
        return FIRST_UNIX_S + self._timeline.skipped_s + int(self._timeline.now_ms / 1000)

    def after(self, delay_ms: float, action: Action) -> Timer:
        # A timer that came due in a freeze can still be cancelled by one that came before it.
        timer = self._timeline.after(delay_ms, lambda: self.run(lambda: timer.action and action()))
        return timer

    def run(self, action: Action) -> None:
        if self._held is not None:
            self._held.append(action)
        elif self.alive:
            action()

    def freeze(self, duration_ms: float) -> None:
        if self._held is None:
            self._held = []
            self._timeline.after(duration_ms, self._thaw)

    def kill(self) -> None:
        if self.alive:
            self.alive = False
            for action in self.on_death:
                action()

    def _thaw(self) -> None:
        held, self._held = self._held or [], None
        for action in held:
            self.run(action)
