"""Which route each player's frames take, and when a player without one is logged out.

Time here is counted in ticks, so nothing expires while the world is paused.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

from protocol.link import Detached
from shard.context import Timing
from shard.game import SessionHost
from shard.limits import ATTACH_TIMEOUT_MS, MAX_ATTACHES_PER_TICK, MAX_EXPECTED


@dataclass(frozen=True, slots=True)
class Attachment:
    link: int
    route: int
    account: int
    number: int
    strict: bool


class Attachments:
    def __init__(
        self, game: SessionHost, notify: Callable[[int, int, Detached | None], None], timing: Timing
    ) -> None:
        """`notify` takes a link, a route, and why it was detached, or None if it was attached."""
        self._game = game
        self._notify = notify
        self._grace_ticks = timing.ticks(timing.grace_ms)
        self._timeout_ticks = timing.ticks(ATTACH_TIMEOUT_MS)
        self._tick = 0
        self._by_route: dict[tuple[int, int], Attachment] = {}
        self._by_account: dict[int, Attachment] = {}
        # The next two map an account to the tick at which its wait ends.
        self._waiting: dict[int, int] = {}
        self._grace: dict[int, int] = {}
        self._newest: dict[int, int] = {}
        self._present: set[int] = set()

    def __len__(self) -> int:
        return len(self._by_account) - len(self._waiting)

    def request(self, attachment: Attachment) -> None:
        account = attachment.account
        older = self._by_account.get(account)
        if attachment.number <= (older.number if older else self._newest.get(account, 0)):
            self._notify(attachment.link, attachment.route, Detached.REPLACED)
            return
        if older:
            self._end(older, Detached.REPLACED)
        self.drop(attachment.link, attachment.route, quitting=False)
        self._by_route[attachment.link, attachment.route] = self._by_account[account] = attachment
        self._waiting[account] = self._tick + self._timeout_ticks

    def drop(self, link: int, route: int, *, quitting: bool) -> None:
        if (attachment := self._by_route.get((link, route))) is None:
            return
        self._end(attachment, Detached.LOGGED_OUT if quitting else None)
        if quitting:
            self._log_out(attachment.account)

    def drop_link(self, link: int) -> None:
        for attachment in [each for each in self._by_route.values() if each.link == link]:
            self._end(attachment, None)

    def receive(self, link: int, commands: bytes) -> None:
        for account, reason in self._game.receive(link, commands):
            self._end(self._by_account[account], reason)

    def expected(self) -> list[Attachment]:
        return [self._by_account[account] for account in islice(self._waiting, MAX_EXPECTED)]

    def reject_absent(self, absent: Iterable[Attachment]) -> None:
        for attachment in absent:
            if self._by_account.get(attachment.account) is attachment:
                self._end(attachment, Detached.MOVED)

    def before_step(self, *, is_recovering: bool) -> None:
        # Those who came back first would have commands to catch up on, and slow the recovery of the rest.
        if is_recovering and len(self._waiting) > max(MAX_ATTACHES_PER_TICK, len(self)):
            return
        self._tick += 1
        # When most are waiting, as after a failover, a late tick costs less than their wait would.
        allowed = max(MAX_ATTACHES_PER_TICK, len(self._waiting) - len(self))
        for account, deadline in list(self._waiting.items()):
            if not allowed:
                break
            attachment = self._by_account[account]
            if self._game.attach(
                account, attachment.link, attachment.route, attachment.number, attachment.strict
            ):
                allowed -= 1
                del self._waiting[account]
                self._grace.pop(account, None)
                self._newest[account] = attachment.number
                self._notify(attachment.link, attachment.route, None)
            elif deadline <= self._tick:
                self._end(attachment, Detached.MOVED)
        # All wait equally long, so the first is always the next to go.
        while self._grace and (first := next(iter(self._grace.items())))[1] <= self._tick:
            self._log_out(first[0])

    def after_step(self, present: Mapping[int, bool]) -> None:
        for account, is_here in present.items():
            if is_here:
                self._present.add(account)
                if account not in self._by_account or account in self._waiting:
                    self._start_grace(account)
                continue
            self._present.discard(account)
            self._grace.pop(account, None)
            self._newest.pop(account, None)
            if account in self._by_account:
                self._end(self._by_account[account], Detached.MOVED)

    def _start_grace(self, account: int) -> None:
        if account in self._present:
            self._grace.setdefault(account, self._tick + self._grace_ticks)

    def _log_out(self, account: int) -> None:
        self._grace.pop(account, None)
        self._game.log_out(account)

    def _end(self, attachment: Attachment, reason: Detached | None) -> None:
        account = attachment.account
        del self._by_route[attachment.link, attachment.route], self._by_account[account]
        if self._waiting.pop(account, None) is None:
            self._game.detach(account)
            self._start_grace(account)
        if reason is not None:
            self._notify(attachment.link, attachment.route, reason)
