"""Puts together the rules of parties, clans and who is online, and tells each of what concerns it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from core_ext.greed.results import EntityInfo
from protocol.greed.notices import Clan, Notice
from shard.games.greed.messages import PlayerMessage
from shard.games.greed.rules.clans import Clans
from shard.games.greed.rules.companions import CompanionUpdates
from shard.games.greed.rules.invitations import Invitations
from shard.games.greed.rules.online import OnlineList
from shard.games.greed.rules.parties import Parties
from shard.games.greed.rules.rosters import Rosters


@dataclass
class Social:
    _parties: Parties
    _clans: Clans
    _invitations: Invitations
    _online: OnlineList
    _companions: CompanionUpdates

    @property
    def with_commands(self) -> tuple[object, ...]:
        return self._parties, self._clans, self._invitations, self._online

    def on_attach(self, mech: EntityInfo, *, is_new: bool, was_handed_off: bool) -> None:
        if not is_new:
            self._parties.on_attach(mech, was_handed_off=was_handed_off)
        if not (is_new or was_handed_off):
            self._clans.refresh(mech)
        if is_new or not was_handed_off:
            self._online.note_login_or_logout(mech.account)

    def on_logout(self, account: int) -> None:
        self._online.note_login_or_logout(account)

    def unfinished(self, account: int, undelivered: Iterable[Notice | bytes]) -> Iterator[Rosters]:
        """Those that a player who leaves the shard has still to be told of."""
        if self._parties.rosters.is_reading(account):
            yield self._parties.rosters
        # A clan is too large to read again after every handoff.
        if self._clans.rosters.is_reading(account) or any(isinstance(each, Clan) for each in undelivered):
            yield self._clans.rosters

    def on_message(self, mech: EntityInfo, message: PlayerMessage) -> None:
        if message.party_changed:
            self._parties.rosters.refresh(mech.account, mech.party)
        if message.clan_changed:
            self._clans.rosters.refresh(mech.account, mech.clan)
        if message.guest:
            self._invitations.call_guest(mech, message.guest)
        if message.host_at is not None:
            self._invitations.go_to_host(mech, message.host_at)

    def end_tick(self) -> None:
        self._parties.rosters.end_tick()
        self._clans.rosters.end_tick()
        self._companions.end_tick()
        self._online.end_tick()
