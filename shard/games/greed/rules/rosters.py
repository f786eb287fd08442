"""What parties and clans share. The store has their rosters, and a mech has a copy of each number."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import TypeVar

from core_ext.greed.results import EntityInfo
from shard.games.greed.messages import PlayerMessage
from shard.games.greed.rules.services import Deferred, Entities, Outbox
from shard.games.greed.rules.text import explain
from shard.undo import UndoDict, UndoLog
from store.accounts.groups import Group, Groups
from store.batches import batches
from store.client.requests import Request
from store.errors import Refused
from store.limits import ACCOUNT_BATCH, MEMBER_BATCH

T = TypeVar("T")


@dataclass
class Rosters:
    """Those of one kind of group."""

    _groups: Groups
    _changed: PlayerMessage
    """What makes a member's shard call `refresh`."""
    _refusals: Mapping[str, str]
    _on_read: Callable[[EntityInfo, Group], None]
    _undo: UndoLog
    _entities: Entities
    _outbox: Outbox
    _deferred: Deferred

    def __post_init__(self) -> None:
        # The latest read of each player's roster that has not been answered.
        self._reading: UndoDict[int, object] = UndoDict(self._undo)
        # Those still to be sent, with the group that each mech has been in.
        self._wanted: UndoDict[int, int] = UndoDict(self._undo)

    def ask(self, mech: EntityInfo, request: Request[T], name: str = "", done: str = "") -> None:
        """Tell the player how it went. `name` goes into a refusal, and the store's reply into `done`."""

        def on_reply(reply: T | Refused) -> None:
            if isinstance(reply, Refused):
                own = self._refusals.get(reply.reason)
                self._outbox.inform(mech.account, own.format(name) if own else explain(reply, name))
            elif done:
                self._outbox.inform(mech.account, done.format(reply))

        self._deferred.request(request, on_reply)

    def refresh(self, account: int, group: int) -> None:
        self._reading[account], self._wanted[account] = None, group

    def is_reading(self, account: int) -> bool:
        return account in self._reading

    def pass_on(self, account: int) -> None:
        """Have the player's next shard read the roster, by a message in the commit that they leave in."""
        self._reading.pop(account, None)
        self._wanted.pop(account, None)
        self._outbox.post(account, self._changed)

    def end_tick(self) -> None:
        """One script reads many rosters, since a failover or a rush of logins needs thousands."""
        if not self._wanted:
            return
        # A script reads each group once, so its members go together.
        by_group = defaultdict(list)
        for account, group in self._wanted.items():
            by_group[group].append(account)
        self._wanted.clear()
        kind = f"{self._groups.kind} of account"
        for groups in batches(list(by_group.values()), MEMBER_BATCH // self._groups.max_size):
            for accounts in batches(list(chain.from_iterable(groups)), ACCOUNT_BATCH):
                request = self._groups.read(accounts)
                self._reading.update(dict.fromkeys(accounts, request))
                self._deferred.request_for_each(kind, request, partial(self._take, request))

    def _take(self, request: object, account: int, roster: Group) -> None:
        if (mech := self._entities.mech(account)) is None:
            return
        if self._reading.get(account) is request:
            del self._reading[account]
        self._on_read(mech, roster)
