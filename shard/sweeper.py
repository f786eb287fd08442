"""Keeps a world from growing for ever: expires guests and matches, and finishes deletions.

Every shard runs one. They need no agreement, since each sweep is one script that is safe to repeat.
"""

import logging
from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple, TypeVar

from shard.plugin import Plugin
from store import deletion
from store.asking import Store
from store.clock import Clock
from store.errors import Refused, Unavailable
from store.requests import Request

log = logging.getLogger(__name__)

T = TypeVar("T", int, bool)

DAY_S = 86_400
# Nothing expires early, even if one clock was an hour behind and another is an hour ahead.
SLACK_S = 2 * 3600
# After the wall clock has leapt ahead by over a day, an operator has this long to set it right.
DISTRUST_MS = 3_600_000
EXPIRY_MS = 5000
IDLE_MS = 2000
BUSY_MS = 200


class Expiry(NamedTuple):
    """0 is never."""

    guest_days: int
    match_days: int


class Sweeper:
    def __init__(self, clock: Clock, store: Store, expiry: Expiry, plugins: Collection[Plugin]) -> None:
        self._clock = clock
        self._store = store
        self._expiry = expiry
        self._farewells = [plugin.farewell for plugin in plugins]
        self._clock_offset_s = self._offset_s()
        self._trusted_from_ms = clock.now_ms()
        clock.after(IDLE_MS, self._finish)
        if expiry.guest_days:
            clock.after(EXPIRY_MS, self._expire_guests)
        if expiry.match_days:
            for plugin in plugins:
                clock.after(EXPIRY_MS, partial(self._expire_matches, plugin))

    def _finish(self, waited_ms: int = IDLE_MS) -> None:
        def again(got_somewhere: int) -> None:
            delay_ms = BUSY_MS if got_somewhere else min(2 * waited_ms, IDLE_MS)
            self._clock.after(delay_ms, lambda: self._finish(delay_ms))

        self._ask(deletion.finish(self._farewells), again)

    def _expire_guests(self) -> None:
        before_s = self._days_ago(self._expiry.guest_days)
        request = deletion.expire_guests(before_s, self._clock.unix_s(), self._farewells)
        self._ask(request, lambda count: self._expired(count, "guests", self._expire_guests))

    def _expire_matches(self, plugin: Plugin) -> None:
        before_s = self._days_ago(self._expiry.match_days)
        if (body := plugin.expiry(before_s)) is not None:
            request = deletion.expire_cards(plugin.farewell, before_s, body)
            again = partial(self._expire_matches, plugin)
            self._ask(request, lambda count: self._expired(count, "matches", again))

    def _expired(self, count: int, what: str, again: Callable[[], None]) -> None:
        if count:
            log.info("%s expired: %d", what, count)
        self._clock.after(EXPIRY_MS, again)

    def _days_ago(self, days: int) -> int:
        """While the clock is in doubt, a time before anything was stored."""
        now_ms, offset_s = self._clock.now_ms(), self._offset_s()
        if offset_s - self._clock_offset_s > DAY_S:
            log.warning("the wall clock has leapt ahead by over a day, so nothing expires for an hour")
            self._trusted_from_ms = now_ms + DISTRUST_MS
        self._clock_offset_s = offset_s
        return self._clock.unix_s() - days * DAY_S - SLACK_S if now_ms >= self._trusted_from_ms else -1

    def _offset_s(self) -> float:
        return self._clock.unix_s() - self._clock.now_ms() / 1000

    def _ask(self, request: Request[T], then: Callable[[int], object]) -> None:
        """A sweep that fails has done nothing, and the next one will do."""

        def on_trouble(_: Unavailable) -> bool:
            then(0)
            return False

        def on_answer(answer: T | Refused) -> None:
            then(0 if isinstance(answer, Refused) else answer)

        self._store.ask(request, on_answer, on_trouble)
