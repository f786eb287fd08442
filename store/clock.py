"""Time as a state machine is handed it. It is monotonic, so a change of the wall clock goes unnoticed."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    def now_ms(self) -> float: ...

    def after(self, delay_ms: float, action: Callable[[], object]) -> Timer: ...


class LoopClock:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()

    def now_ms(self) -> float:
        return time.monotonic() * 1000

    def after(self, delay_ms: float, action: Callable[[], object]) -> Timer:
        return self._loop.call_later(max(delay_ms, 0) / 1000, action)
