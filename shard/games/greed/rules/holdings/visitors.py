"""Keeps a holding up to date while anybody is near it, and tells them of it."""

from dataclasses import dataclass, field, replace
from functools import partial

from core_ext.greed.holding_api import HoldingApi
from core_ext.greed.results import EntityInfo, Visitor
from protocol.greed import notices
from shard.containment import Activity, Guard
from shard.games.greed.limits import HOLDING_REVIEW_S
from shard.games.greed.rules.holdings.flags import Flags
from shard.games.greed.rules.holdings.views import STANCES, Views
from shard.games.greed.rules.memberships import Membership, read_memberships
from shard.games.greed.rules.services import Clock, Deferred, Outbox
from shard.undo import UndoLog
from store.errors import Refused


@dataclass
class _Watch:
    """Only a cache: without it, everybody is told again."""

    notice: notices.Holding | None = None
    told: set[Visitor] = field(default_factory=set)
    review_s: int = 0
    """When all are told again, and the holder's party and clan are read."""
    due_s: int = 0


@dataclass
class Visitors:
    _core: HoldingApi
    _guard: Guard
    _undo: UndoLog
    _outbox: Outbox
    _deferred: Deferred
    _clock: Clock
    _flags: Flags
    _views: Views

    def __post_init__(self) -> None:
        self._watches: dict[int, _Watch] = {}
        self._swept_s = 0

    def run(self) -> None:
        changed, now_s = self._flags.changed, self._clock.unix_s
        for flag_id in dict.fromkeys([*self._core.take_due(), *changed]):
            visit = partial(self._visit, flag_id, has_changed=flag_id in changed)
            self._guard.attempt(Activity("visit to the holding of flag", f"#{flag_id}"), visit, self._undo)
        changed.clear()
        if abs(now_s - self._swept_s) > HOLDING_REVIEW_S:
            self._swept_s = now_s
            self._watches = {flag: watch for flag, watch in self._watches.items() if watch.review_s > now_s}

    def _visit(self, flag_id: int, *, has_changed: bool) -> None:
        if (flag := self._flags.get(flag_id)) is None:
            return
        watch, visitors = self._watches.setdefault(flag_id, _Watch()), self._core.visitors(flag_id)
        if has_changed or self._core.is_struck(flag_id) or self._clock.unix_s >= watch.due_s:
            self._update(flag, watch, is_visited=bool(visitors))
        if (notice := watch.notice) is not None:
            for visitor in visitors:
                if visitor not in watch.told:
                    stance = STANCES[visitor.relation] if notice.owner else notice.stance
                    self._outbox.notify(
                        visitor.account, replace(notice, stance=stance, now_s=self._clock.unix_s)
                    )
        watch.told = set(visitors)

    def _update(self, flag: EntityInfo, watch: _Watch, *, is_visited: bool) -> None:
        now_s = self._clock.unix_s
        is_review = is_visited and now_s >= watch.review_s
        if is_review:
            watch.review_s = now_s + HOLDING_REVIEW_S
        watch.due_s = watch.review_s
        if (holding := self._flags.open(flag)) is None:
            notice = self._views.of_wild(flag)
        else:
            self._flags.save(holding)
            notice, tenure = self._views.of_held(holding), holding.tenure
            if tenure.raid_until_s:
                watch.due_s = min(watch.due_s, tenure.raid_until_s)
            elif tenure.mended_s is not None:
                watch.due_s = min(watch.due_s, tenure.mended_s + holding.mending_s)
            if is_review:
                self._deferred.request(read_memberships([tenure.account]), partial(self._copy, flag.id))
        if is_review or watch.notice is None or notice != replace(watch.notice, now_s=now_s):
            watch.told = set()
        watch.notice = notice

    def _copy(self, flag_id: int, found: dict[int, Membership] | Refused) -> None:
        flag = self._flags.get(flag_id)
        if isinstance(found, Refused) or flag is None or (holding := self._flags.open(flag)) is None:
            return
        tenure = holding.tenure
        if (membership := found.get(tenure.account)) is not None:
            _, tenure.party, tenure.clan, tenure.tag, tenure.clan_colour = membership
        self._flags.save(holding)

    def review_soon(self, flag_id: int) -> None:
        self._watches.pop(flag_id, None)
