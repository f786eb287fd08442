"""What a player has achieved and chosen. It is saved in their mech's notes, and so handed off with it."""

import hashlib
from functools import lru_cache

import msgpack
from pydantic import BaseModel, Field, NonNegativeInt

from core_ext.greed.core import GreedCore
from protocol.greed.notices import Report
from protocol.names import key_of_name
from shard.games.greed import messages
from shard.games.greed.content import Content
from shard.games.greed.limits import MAX_IDLE_COMMANDS
from shard.games.greed.rules.contract_offers import Contract, OfferId
from shard.grid.messages import Arrive
from store.accounts.admin_actions import FOR_EVER_S

CACHED_NAMES = 4096


class Progress(BaseModel):
    """These keys are stored. A quest that the content no longer has is kept, and passed over."""

    active: dict[str, tuple[NonNegativeInt, NonNegativeInt]] = Field(default_factory=dict)
    """The id of each quest's step, and how many times that has been done."""
    finished: list[str] = Field(default_factory=list)
    keys: list[str] = Field(default_factory=list)
    """Only in notes of format 1, which named keys. Those that `keys_earned` would find anyway are dropped."""
    chests: list[str] = Field(default_factory=list)
    """The kinds of chest that they have opened, and below, the places of those chests."""
    opened: list[int] = Field(default_factory=list)
    teleporters: list[int] = Field(default_factory=list)
    contracts: list[Contract] = Field(default_factory=list)
    taken: list[OfferId] = Field(default_factory=list)
    """The contracts that they have lately taken, which no board offers them again."""
    trophies: list[str] = Field(default_factory=list)
    """The bosses whose rare they have been given."""
    ignored: list[str] = Field(default_factory=list)
    ignored_digests: list[int] = Field(default_factory=list)
    """One for each name, since folding a hundred of them for each use would be slow."""
    reported_s: list[int] = Field(default_factory=list)
    """When they sent their latest reports."""
    muted_until_s: int = Field(default=0, le=FOR_EVER_S)
    mute_number: int = 0
    holdings: list[tuple[int, int]] = Field(default_factory=list)
    """The place of each flag, and the id of the tenure."""
    reports: list[Report] = Field(default_factory=list)
    """Of holdings, the newest first."""
    unread_reports: int = 0
    clan_name: str = ""
    """This and the next two are copies of what the store has."""
    clan_tag: str = ""
    clan_rank: int = 0
    was_invited: bool = False
    """Whether an invitation code has taken them to a friend, as it does only once."""
    remembered: dict[str, str] = Field(default_factory=dict)
    """For their clients."""

    def keys_earned(self, content: Content) -> list[str]:
        """By their present names, which are no part of progress since a reload may change them."""
        keys = [content.triggers[chest].key for chest in self.chests if chest in content.triggers]
        keys += [content.quests[quest].key for quest in self.finished if quest in content.quests]
        return [key for key in dict.fromkeys(keys) if key]

    def keys_held(self, content: Content) -> list[str]:
        gated = {row.key for row in content.triggers.values()} if self.keys else ()
        return list(dict.fromkeys([*self.keys_earned(content), *(key for key in self.keys if key in gated)]))

    def encode(self) -> bytes:
        return msgpack.packb(self.model_dump(exclude_defaults=True))

    @classmethod
    def decode(cls, notes: bytes) -> "Progress":
        """Raises ValueError if the notes are damaged."""
        return cls.model_validate(msgpack.unpackb(notes) if notes else {})


@lru_cache(CACHED_NAMES)
def digest_of_name(name: str) -> int:
    """Equal for two ways of writing one player's name. It is stored."""
    return int.from_bytes(hashlib.blake2b(key_of_name(name).encode(), digest_size=8).digest())


def has_progress(scratch: GreedCore, content: Content, record: bytes) -> bool:
    """Whether an offline mech has anything that a new one lacks. Raises ValueError if it cannot be read."""
    if not isinstance(arrival := messages.decode(record), Arrive):
        raise ValueError("it holds no mech")
    mech, rules = scratch.describe_record(arrival.record), content.rules
    notes = Progress.decode(mech["notes"])
    return bool(
        mech["xp"]
        or mech["level"] > 1
        or mech["inventory"]
        or mech["credits"] > rules.starter_credits
        or (mech["base"], mech["turret"]) != (rules.starter_base, rules.starter_turret)
        or mech["last_command"] > MAX_IDLE_COMMANDS
        or notes.finished
        or notes.holdings
        or notes.opened
        or notes.teleporters
    )
