"""What a player has achieved and chosen. It is saved in their mech's notes, so it travels with the mech."""

from functools import lru_cache

import msgpack
from pydantic import BaseModel, Field, NonNegativeInt

from protocol.names import key_of_name
from store.orders import FOR_EVER_S

CACHED_NOTES = 8192


class Progress(BaseModel):
    """These keys are stored. A quest that the content no longer has is kept, and passed over."""

    active: dict[str, tuple[NonNegativeInt, NonNegativeInt]] = Field(default_factory=dict)
    """Each quest's step, and how many times that has been done."""
    finished: list[str] = Field(default_factory=list)
    keys: list[str] = Field(default_factory=list)
    chests: list[str] = Field(default_factory=list)
    """The kinds of chest that they have opened, and below, the places of those chests."""
    opened: list[int] = Field(default_factory=list)
    teleporters: list[int] = Field(default_factory=list)
    ignored: list[str] = Field(default_factory=list)
    muted_until_s: int = Field(default=0, le=FOR_EVER_S)
    mute_number: int = 0

    def encode(self) -> bytes:
        return msgpack.packb(self.model_dump(exclude_defaults=True))

    @classmethod
    def decode(cls, notes: bytes) -> "Progress":
        """Raises ValueError if the notes are damaged."""
        return cls.model_validate(msgpack.unpackb(notes) if notes else {})


@lru_cache(CACHED_NOTES)
def ignored_in(notes: bytes) -> frozenset[str]:
    """The keys of the names. Each line of chat asks this of all who hear it."""
    try:
        return frozenset(map(key_of_name, Progress.decode(notes).ignored))
    except ValueError:
        return frozenset()
