"""Keeps a bug in a game's code from costing more than the one piece of work that it is in.

A game runs each *activity*, such as a command or a message, through its guard. One that raises is rolled
back. One that has crashed or hung a shard is *suspended* on every shard, and fails without being run.
"""

import contextlib
import logging
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from itertools import combinations
from typing import NamedTuple, Protocol, Self, TypeVar

from core_ext import watchdog
from shard.limits import MAX_REASON_CHARACTERS, TRACEBACK_EVERY_MS

log = logging.getLogger(__name__)

T = TypeVar("T")

SUSPENDED = "it is suspended, since it has crashed or hung a shard"


class Activity(NamedTuple):
    kind: str
    """Reads on into the subject, as "SAY by account" does."""
    subject: str | int
    detail: int = 0
    """Tells apart activities of one kind and subject, if they differ in anything."""

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"

    @classmethod
    def decode(cls, text: str) -> Self:
        """As the watchdog writes it. Raises ValueError if it is none."""
        kind, subject, detail = text.split("\t")
        if not kind or not 0 <= int(detail) < 2**64:
            raise ValueError("it is no activity")
        return cls(
            kind, int(subject) if subject.isdecimal() and int(subject) < 2**64 else subject, int(detail)
        )


def detail_of(data: bytes) -> int:
    return zlib.crc32(data) + 1


def reason_for(error: Exception, is_bad_data: bool) -> str:
    words = str(error) if is_bad_data and str(error) else f"{type(error).__name__}: {error}"
    return " ".join(words.split())[:MAX_REASON_CHARACTERS]


def culprits_in(crashes: Iterable[bytes], build: str) -> set[Activity]:
    """Those that were recorded by shards with this code. `crash_report` writes them."""
    culprits = set()
    for crash in crashes:
        with contextlib.suppress(ValueError):
            recorded_by, _, culprit = crash.decode().partition(" ")
            if recorded_by == build:
                culprits.add(Activity.decode(culprit))
    return culprits


def suspensions_for(crashes: Iterable[Activity], dispensable: Collection[str]) -> set[Activity]:
    """What not to run, where a subject or a detail of 0 stands for any. A second crash widens the first."""
    crashed = set(crashes)
    variants = Counter(each._replace(detail=0) for each in crashed)
    repeats = Counter(each._replace(subject=0) for each in crashed if each.detail)
    # Two that have only their kind in common.
    kinds = {
        one.kind
        for one, other in combinations(crashed, 2)
        if one.kind == other.kind
        and one.subject != other.subject
        and (one.detail != other.detail or not one.detail)
    }
    return {
        *crashed,
        *(each for each, count in (variants | repeats).items() if count > 1),
        *(Activity(kind, 0) for kind in kinds if kind in dispensable),
    }


class Savepoint(Protocol):
    def open_savepoint(self) -> None: ...

    def release_savepoint(self) -> None: ...

    def roll_back(self) -> None: ...


class Failed(Exception):
    """An activity has raised and been rolled back, or is suspended. The message is the reason."""

    def __init__(self, reason: str, *, is_bad_data: bool = False) -> None:
        super().__init__(reason)
        self.is_bad_data = is_bad_data


class Guard:
    def __init__(
        self, dispensable: Collection[str] = (), on_suspend: Callable[[set[Activity]], None] = lambda _: None
    ) -> None:
        self.on_failure: Callable[[Activity, Exception, bool], None] | None = None
        """Also told whether the data was at fault. Without it a bug is raised, as a fuzzer wants."""
        self.current: Activity | None = None
        self._dispensable = dispensable
        self._on_suspend = on_suspend
        self._suspended: set[Activity] = set()

    def suspend(self, crashes: Iterable[Activity]) -> None:
        self._suspended = suspensions_for(crashes, self._dispensable)
        self._on_suspend(self._suspended)

    def is_suspended(self, activity: Activity) -> bool:
        kind, subject, detail = activity
        patterns = (activity, (kind, subject, 0), (kind, 0, detail), (kind, 0, 0))
        return not self._suspended.isdisjoint(patterns)

    def run(
        self,
        activity: Activity,
        action: Callable[[], T],
        savepoint: Savepoint | None = None,
        bad_data: tuple[type[Exception], ...] = (),
    ) -> T:
        """Raises Failed. Without a `savepoint`, the action must change nothing before it can raise."""
        if self._suspended and self.is_suspended(activity):
            raise Failed(SUSPENDED)
        outer, self.current = self.current, activity
        watchdog.set_running(*activity)
        if savepoint is not None:
            savepoint.open_savepoint()
        try:
            result = action()
        except Exception as error:
            if savepoint is not None:
                savepoint.roll_back()
            is_bad_data = isinstance(error, bad_data)
            if self.on_failure is not None:
                self.on_failure(activity, error, is_bad_data)
            elif not is_bad_data:
                raise
            raise Failed(reason_for(error, is_bad_data), is_bad_data=is_bad_data) from None
        else:
            if savepoint is not None:
                savepoint.release_savepoint()
            return result
        finally:
            self.current = outer
            if outer is None:
                watchdog.clear_running()
            else:
                watchdog.set_running(*outer)

    def attempt(
        self, activity: Activity, action: Callable[[], object], savepoint: Savepoint | None = None
    ) -> bool:
        try:
            self.run(activity, action, savepoint)
        except Failed:
            return False
        return True


class FailureLog:
    """Writes the traceback of each place that raises, but not every time."""

    def __init__(self, now_ms: Callable[[], float], count: Callable[[], None]) -> None:
        self._now_ms = now_ms
        self._count = count
        # By place: when it was last written, and how often it has raised since.
        self._places: dict[tuple[str, str, int], tuple[float, int]] = {}

    def __call__(self, activity: Activity, error: Exception, is_bad_data: bool) -> None:
        self._count()
        innermost = error.__traceback__
        assert innermost is not None
        while innermost.tb_next is not None:
            innermost = innermost.tb_next
        place = activity.kind, innermost.tb_frame.f_code.co_filename, innermost.tb_lineno
        written_ms, unwritten = self._places.get(place, (float("-inf"), 0))
        if self._now_ms() - written_ms < TRACEBACK_EVERY_MS:
            self._places[place] = written_ms, unwritten + 1
            return
        self._places[place] = self._now_ms(), 0
        others = f", as have {unwritten} more since the last report" if unwritten else ""
        level = logging.WARNING if is_bad_data else logging.ERROR
        log.log(level, "%s has failed%s", activity, others, exc_info=error)
