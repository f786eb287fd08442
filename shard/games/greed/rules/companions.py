"""Tells each member of a party how the others are, and where.

A party that is all on one shard needs no store. Otherwise its shards exchange their members' statuses there.
"""

from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import msgpack

from core_ext.greed.results import EntityInfo
from protocol.greed import NAME
from protocol.greed.notices import Companion, Companions
from shard.containment import Activity
from shard.games.greed.limits import COMPANIONS_MS, MAX_PARTIES_PER_TICK, MAX_STATUS_AGE_S
from shard.games.greed.rules.services import Clock, Deferred, Entities, Outbox
from store.accounts.groups import Group, Member
from store.accounts.online import Exchange, exchange_statuses

ACTIVITY = "companions of account"


@dataclass
class _Party:
    members: Sequence[Member]
    due_ms: int = 0
    told: dict[int, list[Companion]] = field(default_factory=dict)
    """What each member here was last sent."""
    is_complete: bool = True
    """Whether the last exchange had a status for each member who is online."""


@dataclass
class CompanionUpdates:
    _entities: Entities
    _outbox: Outbox
    _deferred: Deferred
    _clock: Clock

    def __post_init__(self) -> None:
        # Those with a member here, in the order that they are due.
        self._parties: OrderedDict[int, _Party] = OrderedDict()

    def watch(self, account: int, roster: Group) -> None:
        """Takes the roster that has just been read for this member."""
        party = self._parties.setdefault(roster.id, _Party(()))
        party.members, party.due_ms = roster.members, 0
        party.told.pop(account, None)
        self._parties.move_to_end(roster.id, last=False)

    def of(self, mech: EntityInfo) -> list[Companion]:
        party = self._parties.get(mech.party)
        return party.told.get(mech.account, []) if party else []

    def end_tick(self) -> None:
        if not self._parties:
            return
        exchanges = {}
        for _ in range(MAX_PARTIES_PER_TICK):
            number = next(iter(self._parties), 0)
            if not number or self._parties[number].due_ms > self._clock.elapsed_ms:
                break
            party = self._parties.pop(number)
            if not (here := self._members_here(number, party)):
                continue
            self._parties[number], party.due_ms = party, self._clock.elapsed_ms + COMPANIONS_MS
            first = next(iter(here))
            if others := [each.account for each in party.members if each.account not in here]:
                exchanges[first] = Exchange({each: _status_of(mech) for each, mech in here.items()}, others)
            else:
                self._deferred.due.append((Activity(ACTIVITY, first), partial(self._tell, first, {})))
        if exchanges:
            request = exchange_statuses(NAME, exchanges, self._clock.unix_s, MAX_STATUS_AGE_S)
            self._deferred.request_for_each(ACTIVITY, request, self._tell)

    def _members_here(self, number: int, party: _Party) -> dict[int, EntityInfo]:
        mechs = (self._entities.mech(each.account) for each in party.members)
        return {mech.account: mech for mech in mechs if mech and mech.party == number}

    def _tell(self, account: int, elsewhere: Mapping[int, bytes | None]) -> None:
        """Tells all who are here of this account's party."""
        mech = self._entities.mech(account)
        if mech is None or (party := self._parties.get(mech.party)) is None:
            return
        was_complete, party.is_complete = party.is_complete, all(elsewhere.values())
        # A shard stores no status until it has seen that the party is apart. So it is given one more round.
        if was_complete and not party.is_complete:
            return
        here = self._members_here(mech.party, party)
        statuses = {**elsewhere, **{each: _status_of(mech) for each, mech in here.items()}}
        companions = {each.account: _companion(each, statuses) for each in party.members}
        told, party.told = party.told, {}
        for listener in here:
            others = party.told[listener] = [each for key, each in companions.items() if key != listener]
            if others != told.get(listener):
                self._outbox.notify(listener, Companions(others))


def _status_of(mech: EntityInfo) -> bytes:
    return msgpack.packb((mech.x, mech.y, mech.level, mech.hp, mech.max_hp))


def _companion(member: Member, statuses: Mapping[int, bytes | None]) -> Companion:
    if not (status := statuses.get(member.account)):
        return Companion(member.name, member.account in statuses)
    x, y, level, hp, max_hp = msgpack.unpackb(status)
    return Companion(member.name, True, (x, y), level, hp, max_hp)
