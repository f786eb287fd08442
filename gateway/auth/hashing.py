"""Runs password hashes one at a time, away from the event loop, and only for clients that are still there."""

import asyncio
import contextlib
import logging
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

from gateway.limits import MAX_QUEUED_HASHES

log = logging.getLogger(__name__)

T = TypeVar("T")

# Not the lowest priority, since the thread holds the GIL for a moment at each end of a hash.
NICENESS = 10


class Offload(Protocol):
    def __call__(self, work: Callable[[], T], callback: Callable[[T | None], None]) -> None:
        """Do the work elsewhere. Call back later with its result, or with None if it failed."""


class HashQueue:
    def __init__(self, offload: Offload) -> None:
        self._offload = offload
        self._waiting: dict[object, tuple[Callable[[], Any], Callable[[Any], None]]] = {}
        self._is_busy = False

    def add(self, owner: object, work: Callable[[], T], callback: Callable[[T | None], None]) -> None:
        """Calls back with None, perhaps at once, if the work cannot be done."""
        if len(self._waiting) >= MAX_QUEUED_HASHES:
            callback(None)
        else:
            self._waiting[owner] = work, callback
            self._start_next()

    def drop(self, owner: object) -> None:
        self._waiting.pop(owner, None)

    def _start_next(self) -> None:
        if self._is_busy or not self._waiting:
            return
        self._is_busy = True
        work, callback = self._waiting.pop(next(iter(self._waiting)))

        def finish(result: object) -> None:
            self._is_busy = False
            callback(result)
            self._start_next()

        self._offload(work, finish)


class HashingThread:
    """Its `run` is the `Offload` of a real gateway. The thread starts with the first password."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._executor = ThreadPoolExecutor(1, "hashing", initializer=_lower_priority)
        self._is_closed = False

    def run(self, work: Callable[[], T], callback: Callable[[T | None], None]) -> None:
        def attempt() -> T | None:
            try:
                return work()
            except Exception:
                log.exception("a password could not be hashed")
                return None

        if not self._is_closed:
            self._loop.run_in_executor(self._executor, attempt).add_done_callback(
                lambda done: callback(done.result())
            )

    def close(self) -> None:
        self._is_closed = True
        self._executor.shutdown(wait=False)


def _lower_priority() -> None:
    # Only Linux gives each thread a priority of its own.
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.nice(NICENESS)
