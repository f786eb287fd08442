"""What a player has achieved and chosen. It is saved in their mech's notes, and so handed off with it."""

import hashlib
from dataclasses import dataclass, field
from functools import lru_cache

import msgpack
from pydantic import BaseModel, Field, NonNegativeInt

from core_ext.greed.results import EntitySnapshot
from core_ext.greed.script_api import ScriptApi
from protocol.names import key_of_name
from shard.games.greed.content import Content
from shard.games.greed.limits import (
    NOTES_BYTES_PER_UNIT,
)
from shard.games.greed.rules.services.entities import Entities
from shard.games.greed.rules.services.meters import WorkMeter
from shard.grid.zone_ids import zone_at
from shard.tick_output import TickOutput
from store.accounts.admin_actions import FOR_EVER_S
from store.world.quarantine import Quarantined

CACHED_NAMES = 4096
CACHED_PLAYERS = 8192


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
    ignored: list[str] = Field(default_factory=list)
    ignored_digests: list[int] = Field(default_factory=list)
    """One for each name, since folding a hundred of them for each use would be slow."""
    reported_s: list[int] = Field(default_factory=list)
    """When they sent their latest reports."""
    muted_until_s: int = Field(default=0, le=FOR_EVER_S)
    mute_number: int = 0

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


@dataclass
class _CacheEntry:
    notes: bytes = b""
    progress: Progress = field(default_factory=Progress)


@dataclass
class ProgressStore:
    _api: ScriptApi
    _entities: Entities
    _output: TickOutput
    _work: WorkMeter

    def __post_init__(self) -> None:
        self._cache = lru_cache(CACHED_PLAYERS)(lambda _account: _CacheEntry())

    def load(self, mech: EntitySnapshot) -> Progress:
        notes = self._api.notes(mech.account)
        self._work.units += len(notes) // NOTES_BYTES_PER_UNIT
        try:
            progress = Progress.decode(notes)
        except ValueError:
            zone, what = zone_at(mech.x, mech.y), f"the notes of account {mech.account}"
            self._output.changes.quarantined.append(Quarantined(zone, what, "unreadable", [notes]))
            self.save(mech, Progress())
            return Progress()
        if len(progress.ignored_digests) != len(progress.ignored):
            progress.ignored_digests = [digest_of_name(name) for name in progress.ignored]
            self.save(mech, progress)
        return progress

    def save(self, mech: EntitySnapshot, progress: Progress) -> None:
        self._api.set_notes(mech.account, progress.encode())

    def cached(self, account: int) -> Progress:
        """Never change it. Each kill asks for it, and each line of chat for that of all who hear it."""
        entry = self._cache(account)
        if entry.notes != self._api.notes(account) and (mech := self._entities.mech(account)):
            units = self._work.units  # Whoever changed the notes has paid for them.
            entry.progress = self.load(mech)
            entry.notes, self._work.units = self._api.notes(account), units
        return entry.progress

    def ignores(self, account: int, name: str) -> bool:
        digests = self.cached(account).ignored_digests
        return bool(digests) and digest_of_name(name) in digests
