"""Waiting for a condition, so that no test depends on how fast the machine is."""

import asyncio
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

POLL_S = 0.01


def wait_until(predicate: Callable[[], T | None], timeout: float = 30) -> T:
    """Return the predicate's first truthy value."""
    deadline = time.monotonic() + timeout
    while not (value := predicate()):
        assert time.monotonic() < deadline, f"still {value!r} after {timeout} s"
        time.sleep(POLL_S)
    return value


async def eventually(predicate: Callable[[], T | None], timeout: float = 30) -> T:
    """Return the predicate's first truthy value, letting the event loop run meanwhile."""
    deadline = time.monotonic() + timeout
    while not (value := predicate()):
        assert time.monotonic() < deadline, f"still {value!r} after {timeout} s"
        await asyncio.sleep(POLL_S)
    return value
