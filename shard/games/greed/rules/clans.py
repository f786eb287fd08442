"""Clans. Officers invite and remove members, and the leader gives out ranks.

The store decides each of these. A member's notes have a copy of what their shard needs to know at once.
"""

from dataclasses import dataclass

from core_ext.greed.results import EntityInfo
from core_ext.greed.script_api import ScriptApi
from protocol.greed import NAME, Outcome, Rank, Verb
from protocol.greed.limits import MAX_CLAN, MAX_TAG_CHARACTERS, MIN_TAG_CHARACTERS
from protocol.greed.notices import Clan, ClanInvitation, ClanMember, Info, encode_notice
from protocol.name_rule import NAME_RULE, accept_name
from protocol.names import MIDDLE_DOTS, SEPARATORS
from shard.games.greed.limits import CLAN_WORK, INVITATION_MS, SOCIAL_RATE
from shard.games.greed.messages import PlayerMessage
from shard.games.greed.rules.commands import command
from shard.games.greed.rules.moderation import Moderation
from shard.games.greed.rules.rosters import Rosters
from shard.games.greed.rules.services import (
    Clock,
    Deferred,
    Entities,
    Outbox,
    ProgressStore,
    Refusal,
    WorkMeter,
)
from shard.games.greed.rules.text import read_name, read_name_and_text
from shard.undo import UndoLog
from store.accounts.groups import Group, Groups

CLANS = Groups(NAME, MAX_CLAN, INVITATION_MS, "clan")
CHANGED = PlayerMessage(clan_changed=True)
WHITE = 0xFFFFFF
NAMING_RULE = f"{NAME_RULE}, and a tag is {MIN_TAG_CHARACTERS} to {MAX_TAG_CHARACTERS} letters and digits"
REFUSALS = {
    "name_taken": "Another clan has a name or a tag that looks like that name.",
    "tag_taken": "Another clan has a name or a tag that looks like that tag.",
    "in_clan": "Leave your own clan first.",
    "group_full": "The clan is full.",
    "same_group": "You are in one clan with {} already.",
    "not_member": "{} is not in your clan.",
    "oneself": "You cannot do that to yourself.",
    "rank_too_low": "Your rank does not allow that.",
}


def accept_names(name: str, tag: str) -> tuple[str, str] | None:
    """As others will see them, or None if they break NAMING_RULE."""
    shown_name, shown_tag = accept_name(name), accept_name(tag) or ""
    is_one_word = set(shown_tag).isdisjoint(f"'{MIDDLE_DOTS}{SEPARATORS}")
    if shown_name and is_one_word and MIN_TAG_CHARACTERS <= len(shown_tag) <= MAX_TAG_CHARACTERS:
        return shown_name, shown_tag
    return None


@dataclass
class Clans:
    _api: ScriptApi
    _undo: UndoLog
    _entities: Entities
    _progress: ProgressStore
    _outbox: Outbox
    _deferred: Deferred
    _clock: Clock
    _work: WorkMeter
    _moderation: Moderation

    def __post_init__(self) -> None:
        self.rosters = Rosters(
            CLANS, CHANGED, REFUSALS, self._take_roster,
            self._undo, self._entities, self._outbox, self._deferred,
        )  # fmt: skip

    @property
    def _clans(self) -> Groups:
        return CLANS.at(self._clock.unix_s)

    @command(Verb.FOUND_CLAN, SOCIAL_RATE)
    def found(self, mech: EntityInfo, colour: int, raw: bytes) -> None:
        self._moderation.refuse_if_muted(mech)
        if colour > WHITE:
            raise Refusal(Outcome.BAD_AMOUNT)
        if (names := accept_names(*read_name_and_text(raw))) is None:
            self._outbox.inform(mech.account, f"For a clan, {NAMING_RULE}.")
            raise Refusal(Outcome.BAD_TEXT)
        self.rosters.ask(mech, self._clans.found_clan(mech.account, *names, colour, CHANGED.encode()))

    @command(Verb.INVITE_TO_CLAN, SOCIAL_RATE)
    def invite(self, mech: EntityInfo, raw: bytes) -> None:
        name = read_name(raw)
        self._require(mech, Rank.OFFICER)
        invitation = ClanInvitation(mech.name, self._progress.cached(mech.account).clan_name)
        request = self._clans.invite(
            mech.account, name, PlayerMessage(notice=encode_notice(invitation)).encode()
        )
        self.rosters.ask(mech, request, name, "You have invited {} to the clan.")

    @command(Verb.JOIN_CLAN, SOCIAL_RATE)
    def join(self, mech: EntityInfo, raw: bytes) -> None:
        name = read_name(raw)
        self._work.units += CLAN_WORK
        self.rosters.ask(mech, self._clans.join(mech.account, name, CHANGED.encode()), name)

    @command(Verb.LEAVE_CLAN, SOCIAL_RATE)
    def leave(self, mech: EntityInfo) -> None:
        self._require(mech, Rank.MEMBER)
        self._deferred.request(self._clans.leave(mech.account, CHANGED.encode()), lambda _: None, retry=True)

    @command(Verb.REMOVE_FROM_CLAN, SOCIAL_RATE)
    def remove(self, mech: EntityInfo, raw: bytes) -> None:
        name = read_name(raw)
        self._require(mech, Rank.OFFICER)
        farewell = PlayerMessage(notice=encode_notice(Info(f"{mech.name} has removed you from the clan.")))
        request = self._clans.remove(mech.account, name, CHANGED.encode(), farewell.encode())
        self.rosters.ask(mech, request, name, "You have removed {} from the clan.")

    @command(Verb.SET_RANK, SOCIAL_RATE)
    def set_rank(self, mech: EntityInfo, rank: int, raw: bytes) -> None:
        name = read_name(raw)
        if rank > Rank.LEADER:
            raise Refusal(Outcome.BAD_AMOUNT)
        self._require(mech, Rank.LEADER)
        self.rosters.ask(mech, self._clans.set_rank(mech.account, name, rank, CHANGED.encode()), name)

    @command(Verb.CLAN, SOCIAL_RATE)
    def show(self, mech: EntityInfo) -> None:
        self._work.units += CLAN_WORK if mech.clan else 0
        self.refresh(mech)

    def refresh(self, mech: EntityInfo) -> None:
        if not mech.clan:
            self._outbox.notify(mech.account, Clan())
        self.rosters.refresh(mech.account, mech.clan)

    def _require(self, mech: EntityInfo, rank: Rank) -> None:
        if not mech.clan:
            raise Refusal(Outcome.NO_CLAN)
        if self._progress.cached(mech.account).clan_rank < rank:
            raise Refusal(Outcome.RANK_TOO_LOW)
        self._work.units += CLAN_WORK

    def _take_roster(self, mech: EntityInfo, clan: Group) -> None:
        if not (clan.id or mech.clan):
            return
        self._api.set_clan(mech.account, clan.id)
        rank = next((each.rank for each in clan.members if each.account == mech.account), 0)
        copy, known = (clan.name, clan.tag, rank), self._progress.cached(mech.account)
        if copy != (known.clan_name, known.clan_tag, known.clan_rank):
            progress = self._progress.load(mech)
            progress.clan_name, progress.clan_tag, progress.clan_rank = copy
            self._progress.save(mech, progress)
        members = [ClanMember(each.name, each.rank, each.is_online) for each in clan.members]
        members.sort(key=lambda each: (-each.rank, each.name.casefold()))
        self._outbox.notify(mech.account, Clan(clan.name, clan.tag, clan.colour, members))
