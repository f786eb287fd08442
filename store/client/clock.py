"""Time as a state machine is handed it. Timers are monotonic, so no change of the wall clock upsets them."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    def now_ms(self) -> float: ...

    def unix_s(self) -> int: ...

    def after(self, delay_ms: float, action: Callable[[], object]) -> Timer: ...


class LoopClock:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()

    def now_ms(self) -> float:
        return time.monotonic() * 1000

    def unix_s(self) -> int:
        return int(time.time())

    def after(self, delay_ms: float, action: Callable[[], object]) -> Timer:
        return self._loop.call_later(max(delay_ms, 0) / 1000, action)
