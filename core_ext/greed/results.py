"""What the core and its APIs return. Its calls are declared in protocol/greed/calls.py."""

from enum import IntEnum
from typing import Any, NamedTuple


class EntityInfo(NamedTuple):
    """A mech or a trigger on this shard's own land."""

    id: int
    x: int
    y: int
    account: int
    name: str
    trigger: str | None
    level: int
    xp: int
    credits: int
    party: int
    goal: int
    stamp: int
    is_safe: bool
    clan: int
    hp: int
    max_hp: int


class HostileInfo(NamedTuple):
    id: int
    x: int
    y: int
    level: int
    hp: int
    max_hp: int
    is_ghost: bool


class PendingCommand(NamedTuple):
    verb: int
    arguments: list[int]
    text: bytes


class BlowResult(NamedTuple):
    has_landed: bool
    victim_at: tuple[int, int] | None = None
    """Set if the victim has become a ghost."""


class Relation(IntEnum):
    """Of a mech towards a held flag. state.pxd has the same numbers."""

    ENEMY = 0
    STRANGER = 1
    """An enemy, while the holding is safe."""
    PARTY = 2
    CLAN = 3
    OWNER = 4


class Visitor(NamedTuple):
    account: int
    relation: int
    attachment: int
    """It changes when the player connects again."""


class GarrisonUnit(NamedTuple):
    thing: dict[str, Any]
    price: int
    is_deployed: bool
    is_fallen: bool
    is_whole: bool
    """Unhurt and loaded."""
    is_wall: bool
    is_defender: bool
