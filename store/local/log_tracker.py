"""Keeps a data folder's record of its progress up to date while its Redis runs.

It works in the supervisor, on a thread of its own, and syncs nothing: no tick waits for it.
"""

import contextlib
import logging
import threading
import time
from pathlib import Path
from typing import Any, Self

import redis

from store.errors import StoreError
from store.local import aof
from store.local.saved_world import NOTHING, Extent, Progress, SavedWorld
from store.local.server import LocalRedis

log = logging.getLogger(__name__)

INTERVAL_S = 0.25
REWRITE_INTERVAL_S = 10


class LogTracker:
    """Enter it before Redis first starts, and leave it once Redis has stopped."""

    def __init__(self, data: Path) -> None:
        self._saved = SavedWorld(data)
        self._client: Any = LocalRedis(data).client()
        self._progress: Progress | None = None
        self._rewrite_due = 0.0
        self._is_failing = False
        self._mutex = threading.Lock()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="log-tracker", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop.set()
        self._thread.join()
        self._client.close()
        if self._progress is not None:
            try:
                self.prepare()
            except StoreError as error:
                log.error("%s", error)

    def prepare(self) -> None:
        """For before each start of Redis. Raises StoreError if it must not start."""
        with self._mutex:
            self._progress = None
            self._progress = self._saved.recover()

    def _run(self) -> None:
        while not self._stop.wait(INTERVAL_S):
            with self._mutex, contextlib.suppress(redis.RedisError):  # Redis is between two runs.
                if self._progress is None:
                    continue
                try:
                    self._follow(self._progress)
                    self._is_failing = False
                except OSError as error:
                    if not self._is_failing:
                        log.warning("cannot record how far the world has come: %s", error)
                    self._is_failing = True

    def _follow(self, known: Progress) -> None:
        names, progress = self._names(), None
        with contextlib.suppress(FileNotFoundError, EOFError):
            progress = self._measure(names, known)
        if progress == known or names != self._names():  # A rewrite has just begun, or ended.
            return
        if progress is None:
            self._rewrite()
        else:
            self._saved.record(progress, is_durable=False)
            self._progress = progress

    def _names(self) -> list[str]:
        try:
            return [file.name for file in aof.read_manifest(self._saved.folder)]
        except (FileNotFoundError, ValueError):
            return []

    def _measure(self, names: list[str], known: Progress) -> Progress | None:
        """None if the files are not what Redis wrote."""
        folder = self._saved.folder
        sizes = {name: (folder / name).stat().st_size for name in names}
        if names and sizes == {name: extent.size for name, extent in known.items()}:
            return known
        # A file's size may be halfway through a write. Redis's own count is of whole ones that are synced.
        about = self._client.info("persistence")
        if about["loading"] or not (names or known) or not about["aof_enabled"]:
            return known
        if not names or (written_since := about["aof_current_size"] - sum(sizes.values())) < 0:
            return None
        if any(size < known.get(name, NOTHING).size for name, size in sizes.items()):
            return None
        sizes[names[-1]] += written_since
        progress = {}
        for name, size in sizes.items():
            before = known.get(name, NOTHING)
            progress[name] = Extent(size, aof.checksum(folder / name, before.size, size, before.crc32))
        return progress

    def _rewrite(self) -> None:
        if time.monotonic() >= self._rewrite_due:
            self._client.bgrewriteaof()
            self._rewrite_due = time.monotonic() + REWRITE_INTERVAL_S
            log.error("something has changed the files in %s: Redis writes them anew", self._saved.folder)
