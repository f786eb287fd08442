"""Parties: teammates who share XP. Any member invites, and the leader removes."""

from dataclasses import dataclass

from core_ext.greed.results import EntityInfo
from core_ext.greed.script_api import ScriptApi
from protocol.greed import NAME, Outcome, Rank, Verb
from protocol.greed.limits import MAX_PARTY
from protocol.greed.notices import Info, Invitation, Party, encode_notice
from shard.games.greed.limits import INVITATION_MS, SOCIAL_RATE
from shard.games.greed.messages import PlayerMessage
from shard.games.greed.rules.commands import command
from shard.games.greed.rules.companions import CompanionUpdates
from shard.games.greed.rules.rosters import Rosters
from shard.games.greed.rules.services import Deferred, Entities, Outbox, Refusal
from shard.games.greed.rules.text import read_name
from shard.undo import UndoLog
from store.accounts.groups import Group, Groups

PARTIES = Groups(NAME, MAX_PARTY, invitation_ms=INVITATION_MS)
CHANGED = PlayerMessage(party_changed=True)
REFUSALS = {
    "not_member": "{} is not in your party.",
    "oneself": "You cannot remove yourself, but you can leave.",
    "rank_too_low": "Only the party's leader can remove a member.",
}


@dataclass
class Parties:
    _api: ScriptApi
    _undo: UndoLog
    _entities: Entities
    _outbox: Outbox
    _deferred: Deferred
    _companions: CompanionUpdates

    def __post_init__(self) -> None:
        self.rosters = Rosters(
            PARTIES, CHANGED, REFUSALS, self._take_roster,
            self._undo, self._entities, self._outbox, self._deferred,
        )  # fmt: skip

    @command(Verb.INVITE, SOCIAL_RATE)
    def invite(self, mech: EntityInfo, raw: bytes) -> None:
        name, message = read_name(raw), PlayerMessage(notice=encode_notice(Invitation(mech.name)))
        self.rosters.ask(
            mech, PARTIES.invite(mech.account, name, message.encode()), name, "You have invited {}."
        )

    @command(Verb.JOIN_PARTY, SOCIAL_RATE)
    def join(self, mech: EntityInfo, raw: bytes) -> None:
        name = read_name(raw)
        self.rosters.ask(mech, PARTIES.join(mech.account, name, CHANGED.encode()), name)

    @command(Verb.LEAVE_PARTY, SOCIAL_RATE)
    def leave(self, mech: EntityInfo) -> None:
        if not mech.party:
            raise Refusal(Outcome.NO_PARTY)
        self._deferred.request(PARTIES.leave(mech.account, CHANGED.encode()), lambda _: None, retry=True)

    @command(Verb.REMOVE_FROM_PARTY, SOCIAL_RATE)
    def remove(self, mech: EntityInfo, raw: bytes) -> None:
        name = read_name(raw)
        if not mech.party:
            raise Refusal(Outcome.NO_PARTY)
        farewell = PlayerMessage(notice=encode_notice(Info(f"{mech.name} has removed you from the party.")))
        request = PARTIES.remove(mech.account, name, CHANGED.encode(), farewell.encode())
        self.rosters.ask(mech, request, name, "You have removed {} from the party.")

    def on_attach(self, mech: EntityInfo, *, was_handed_off: bool) -> None:
        """The roster may have changed while the player was away, or as their shard died.

        After a handoff, word of any change is behind them in the inbox.
        """
        if not mech.party:
            self._outbox.notify(mech.account, Party([]))
        if mech.party or not was_handed_off:
            self.rosters.refresh(mech.account, mech.party)

    def _take_roster(self, mech: EntityInfo, roster: Group) -> None:
        if roster.id or mech.party:
            self._api.set_party(mech.account, roster.id)
            leader = next((each.name for each in roster.members if each.rank == Rank.LEADER), None)
            self._outbox.notify(mech.account, Party([each.name for each in roster.members], leader))
        if roster.id:
            self._companions.watch(mech.account, roster)
