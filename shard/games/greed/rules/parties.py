"""Parties. The store has the rosters, and a mech's `party` is the core's copy."""

from dataclasses import dataclass
from functools import partial

from core_ext.greed.results import EntityInfo
from core_ext.greed.script_api import ScriptApi
from protocol.greed import NAME, Outcome, Verb
from protocol.greed.limits import MAX_PARTY
from protocol.greed.notices import Invitation, Party, encode_notice
from shard.games.greed.limits import INVITATION_MS, SOCIAL_RATE
from shard.games.greed.messages import PlayerMessage
from shard.games.greed.rules.commands import command
from shard.games.greed.rules.services import Deferred, Entities, Outbox, Refusal
from shard.games.greed.rules.text import explain, read_name
from shard.undo import UndoDict, UndoLog
from store.accounts.groups import Group, Groups
from store.batches import batches
from store.errors import Refused
from store.limits import ACCOUNT_BATCH

PARTIES = Groups(NAME, MAX_PARTY, invitation_ms=INVITATION_MS)
CHANGED = PlayerMessage(party_changed=True)


@dataclass
class Parties:
    _api: ScriptApi
    _undo: UndoLog
    _entities: Entities
    _outbox: Outbox
    _deferred: Deferred

    def __post_init__(self) -> None:
        # The latest read of each player's roster that has not been answered, or None until it is sent.
        self._reading: UndoDict[int, object] = UndoDict(self._undo)

    @command(Verb.INVITE, SOCIAL_RATE)
    def invite(self, mech: EntityInfo, raw: bytes) -> None:
        name = read_name(raw)

        def on_reply(reply: str | Refused) -> None:
            if isinstance(reply, Refused):
                self._outbox.inform(mech.account, explain(reply, name))
            else:
                self._outbox.inform(mech.account, f"You have invited {reply}.")

        message = PlayerMessage(notice=encode_notice(Invitation(mech.name)))
        self._deferred.request(PARTIES.invite(mech.account, name, message.encode()), on_reply)

    @command(Verb.JOIN_PARTY, SOCIAL_RATE)
    def join(self, mech: EntityInfo, raw: bytes) -> None:
        name = read_name(raw)

        def on_reply(reply: Refused | None) -> None:
            if reply is not None:
                self._outbox.inform(mech.account, explain(reply, name))

        self._deferred.request(PARTIES.join(mech.account, name, CHANGED.encode()), on_reply)

    @command(Verb.LEAVE_PARTY, SOCIAL_RATE)
    def leave(self, mech: EntityInfo) -> None:
        if not mech.party:
            raise Refusal(Outcome.NO_PARTY)
        self._deferred.request(PARTIES.leave(mech.account, CHANGED.encode()), lambda _: None, retry=True)

    def on_attach(self, mech: EntityInfo, *, was_handed_off: bool) -> None:
        """The roster may have changed while the player was away, or as their shard died.

        After a handoff, word of any change is behind them in the inbox.
        """
        if not mech.party:
            self._outbox.notify(mech.account, Party([]))
        if mech.party or not was_handed_off:
            self.refresh(mech.account)

    def is_reading(self, account: int) -> bool:
        return account in self._reading

    def pass_on_reading(self, account: int) -> None:
        """Have the player's next shard read the roster, by a message in the commit that they leave in."""
        del self._reading[account]
        self._outbox.post(account, CHANGED)

    def refresh(self, account: int) -> None:
        self._reading[account] = None

    def end_tick(self) -> None:
        """One script reads many rosters, since a failover or a rush of logins needs thousands."""
        for accounts in batches(
            [each for each, read in self._reading.items() if read is None], ACCOUNT_BATCH
        ):
            request = PARTIES.read(accounts)
            self._reading.update(dict.fromkeys(accounts, request))
            self._deferred.request_for_each("party of account", request, partial(self._take_roster, request))

    def _take_roster(self, request: object, account: int, roster: Group) -> None:
        if (mech := self._entities.mech(account)) is None:
            return
        if self._reading.get(account) is request:
            del self._reading[account]
        if roster.id or mech.party:
            self._api.set_party(account, roster.id)
            self._outbox.notify(account, Party(roster.names))
