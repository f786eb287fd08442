"""Keeps a world from growing for ever: expires guests and listed zones, and finishes deletions.

Every shard runs one, and each script checks for itself and is safe to repeat. All go by the longest terms
that any shard has, so one that is started without the world's settings deletes nothing early.
"""

import logging
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import TypeVar

from shard.plugins.base import GamePlugin
from store.accounts import deletion
from store.accounts.deletion import Downtime, DueGuest, Expiry
from store.checksums import Corrupt
from store.client.client import StoreClient
from store.client.clock import Clock
from store.client.requests import Request
from store.errors import StoreError
from store.limits import RELIST_S
from store.world import listings

log = logging.getLogger(__name__)

T = TypeVar("T")

DAY_S = 86_400
# Nothing expires early, even if one clock was an hour behind and another is an hour ahead.
SLACK_S = 2 * 3600
EXPIRY_MS = 5000
IDLE_MS = 2000
BUSY_MS = 200


class Sweeper:
    def __init__(
        self,
        clock: Clock,
        store: StoreClient,
        shard_id: str,
        expiry: Expiry,
        plugins: Collection[GamePlugin],
        has_progress: Mapping[str, Callable[[bytes], bool] | None],
    ) -> None:
        """`has_progress` has that of `GameFactory`, for this shard's game."""
        self._clock = clock
        self._store = store
        self._shard_id = shard_id
        self._own_expiry = self._expiry = expiry
        self._swept_s = self._sweeping_since_s = clock.unix_s()
        self._logged_downtime_s = 0
        self._plugins = plugins
        self._policies = [plugin.deletion_policy for plugin in plugins]
        self._has_progress = {
            plugin.name: has_progress.get(plugin.name) or plugin.has_progress for plugin in plugins
        }
        clock.after(IDLE_MS, self._finish)
        self._sweep()

    def _finish(self, waited_ms: int = IDLE_MS) -> None:
        def again(got_somewhere: bool | None) -> None:
            delay_ms = BUSY_MS if got_somewhere else min(2 * waited_ms, IDLE_MS)
            self._clock.after(delay_ms, lambda: self._finish(delay_ms))

        self._call(deletion.finish(self._policies), again)

    def _sweep(self) -> None:
        now_s = self._clock.unix_s()

        # Another shard counts as gone only after a silence through which this one could sweep.
        if abs(now_s - self._swept_s) > RELIST_S:
            self._sweeping_since_s = now_s
        lapsed_s = now_s - SLACK_S if now_s - self._sweeping_since_s > SLACK_S else None

        def expire(answer: tuple[Downtime, list[Expiry]] | None) -> None:
            self._clock.after(EXPIRY_MS, self._sweep)
            if answer is not None:
                downtime, others = answer
                self._swept_s = now_s
                self._take_longest_terms(others)
                self._log_downtime(now_s, downtime)
                self._expire(now_s, downtime)

        self._call(deletion.record_sweep(now_s, self._shard_id, self._own_expiry, lapsed_s), expire)

    def _take_longest_terms(self, others: list[Expiry]) -> None:
        terms = zip(self._own_expiry, *others, strict=True)
        longest = Expiry(*(max(days) if all(days) else 0 for days in terms))
        if longest not in (self._expiry, self._own_expiry):
            log.warning(
                "another shard's expiry settings are longer, so these apply: "
                "guest_expiry_days = %d, match_expiry_days = %d, played_guest_expiry_days = %d",
                *longest,
            )
        self._expiry = longest

    def _log_downtime(self, now_s: int, downtime: Downtime) -> None:
        delay_s = min(downtime.length_s, max(self._expiry) * DAY_S)
        if downtime.length_s != self._logged_downtime_s and now_s < downtime.resumed_s + delay_s:
            self._logged_downtime_s = downtime.length_s
            log.warning(
                "expiry is put off: the world was stopped or closed, or a clock has leapt, by %d days",
                downtime.length_s // DAY_S,
            )

    def _expire(self, now_s: int, downtime: Downtime) -> None:
        self._expire_guests(now_s, downtime)
        if before_s := _expired_before(now_s, self._expiry.listing_days, downtime):
            for plugin in self._plugins:
                if (body := plugin.expiry(before_s)) is not None:
                    request = listings.expire(
                        plugin.name, plugin.deletion_policy.listing_zone_prefix, before_s, body
                    )
                    self._call(request, partial(_log, "matches"))

    def _expire_guests(self, now_s: int, downtime: Downtime) -> None:
        # A guest who has not played is kept no longer than one who has.
        terms = [days for days in (self._expiry.guest_days, self._expiry.played_guest_days) if days]
        if not (before_s := _expired_before(now_s, min(terms, default=0), downtime)):
            return
        played_before_s = _expired_before(now_s, self._expiry.played_guest_days, downtime)

        def judge(due: list[DueGuest] | None) -> None:
            verdicts = [
                (guest, played) for guest in due or () if (played := self._has_played(guest)) is not None
            ]
            if verdicts:
                request = deletion.expire_guests(verdicts, before_s, played_before_s, now_s, self._policies)
                self._call(request, partial(_log, "guests"))

        self._call(deletion.read_due_guests(before_s, self._policies), judge)

    def _has_played(self, guest: DueGuest) -> bool | None:
        """A record that cannot be read may hold anything. None if only another game's shard can tell."""
        try:
            answers = [
                isinstance(record, Corrupt) or self._has_progress[game](record)
                for game, record in guest.records.items()
            ]
        except Exception:
            log.exception(
                "cannot tell whether account %d has played, so it counts as if it had", guest.account
            )
            return True
        return any(answers) or (None if None in answers else False)

    def _call(self, request: Request[T], then: Callable[[T | None], None]) -> None:
        """A sweep that fails has done nothing, and the next one will do."""
        self._store.try_once(request, lambda reply: then(None if isinstance(reply, StoreError) else reply))


def _expired_before(now_s: int, days: int, downtime: Downtime) -> int | None:
    """After downtime nothing expires for as long again, or a whole term, since nobody could log in."""
    term_s = days * DAY_S
    is_due = days and now_s >= downtime.resumed_s + min(downtime.length_s, term_s)
    return now_s - term_s - SLACK_S if is_due and not downtime.is_door_closed else None


def _log(what: str, count: int | None) -> None:
    if count:
        log.info("%s expired: %d", what, count)
