"""What a tick spends its time on, from when it is due until it is released. Each moment has one cause."""

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import NamedTuple


class Cause(IntEnum):
    """The names are a metric's labels, and `docs/metrics.md` explains them."""

    INPUT = 0
    GATEWAYS = 1
    COMMIT_WAIT = 2
    COMMANDS = 3
    GHOSTS = 4
    MESSAGES = 5
    ATTACHING = 6
    CORE = 7
    RULES = 8
    CHECKPOINTS = 9
    COMMIT_BUILD = 10
    RELEASE = 11
    LOADING = 12
    GENERATING = 13
    GC = 14
    NOT_RUNNING = 15
    OTHER = 16


WAITS = frozenset((Cause.INPUT, Cause.GATEWAYS, Cause.COMMIT_WAIT))
# Work this short is taken to have had the CPU throughout, since asking is a system call.
SHORT_MS = 0.5


class Usage(NamedTuple):
    """Two totals that only grow. Simulated code takes no time, so a simulation leaves both at 0."""

    cpu_ms: Callable[[], float] = lambda: 0.0
    gc_ms: Callable[[], float] = lambda: 0.0


def measure_usage() -> Usage:
    """Of this process, from now on. The CPU time is that of the thread which asks."""
    gc_ms = started_ms = 0.0

    def cpu_ms() -> float:
        return time.thread_time() * 1000

    def on_collection(phase: str, _: object) -> None:
        nonlocal gc_ms, started_ms
        if phase == "start":
            started_ms = cpu_ms()
        else:
            gc_ms += cpu_ms() - started_ms

    gc.callbacks.append(on_collection)
    return Usage(cpu_ms, lambda: gc_ms)


class Stopwatch:
    """A game may say what it is doing, and learns nothing of the time. Until `start`, none passes."""

    def __init__(self) -> None:
        self.start(lambda: 0.0, Usage())

    def start(self, now_ms: Callable[[], float], usage: Usage) -> None:
        self._now_ms = now_ms
        self._cpu_ms, self._gc_ms = usage
        self._cause = Cause.OTHER
        self._last_ms = self._due_ms = now_ms()
        self._last_cpu_ms, self._last_gc_ms = usage.cpu_ms(), usage.gc_ms()
        self._spent_ms = [0.0] * len(Cause)

    def switch(self, cause: Cause) -> Cause:
        """Charge the time since the last call to the cause that it named, and return that."""
        ended, self._cause = self._cause, cause
        last_ms, self._last_ms = self._last_ms, self._now_ms()
        elapsed_ms = self._last_ms - max(last_ms, self._due_ms)
        if self._last_ms - last_ms < SHORT_MS and ended not in WAITS:
            self._last_cpu_ms += self._last_ms - last_ms
            self._spent_ms[ended] += max(elapsed_ms, 0)
            return ended
        last_cpu_ms, self._last_cpu_ms = self._last_cpu_ms, self._cpu_ms()
        last_gc_ms, self._last_gc_ms = self._last_gc_ms, self._gc_ms()
        if elapsed_ms > 0:
            cpu_ms = max(self._last_cpu_ms - last_cpu_ms, 0)
            own_ms = elapsed_ms if ended in WAITS else min(elapsed_ms, cpu_ms)
            collecting_ms = min(own_ms, self._last_gc_ms - last_gc_ms)
            self._spent_ms[ended] += own_ms - collecting_ms
            self._spent_ms[Cause.GC] += collecting_ms
            self._spent_ms[Cause.NOT_RUNNING] += elapsed_ms - own_ms
        return ended

    @contextmanager
    def during(self, cause: Cause) -> Iterator[None]:
        interrupted = self.switch(cause)
        try:
            yield
        finally:
            self.switch(interrupted)

    def end_tick(self, next_due_ms: float) -> list[float]:
        """The tick's milliseconds, by cause. Nothing more is charged until the next is due."""
        self.switch(Cause.OTHER)
        spent_ms, self._spent_ms = self._spent_ms, [0.0] * len(Cause)
        self._due_ms = next_due_ms
        return spent_ms
