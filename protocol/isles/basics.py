"""The limits, and the types that requests and notices share."""

from enum import IntEnum
from typing import Annotated, Literal

import msgpack
from pydantic import BaseModel, ConfigDict, Field

from protocol.open_enums import MAY_GROW

NAME = "isles"
REQUEST = 1
QUEUED_COMMANDS = 6

MIN_SEATS, MAX_SEATS = 2, 8
MIN_TURN_S, MAX_TURN_S = 10, 24 * 3600
# Of one seat in one turn. The largest empire has use for about a hundred.
MAX_ORDERS = 400
# Of one seat. Computer players, who seldom merge, reach about 45.
MAX_ARMIES = 64
MAX_CHAT_CHARACTERS = 200
# A match keeps this many lines.
KEPT_CHAT = 100
# That one account sits in, and that have not ended.
MAX_MATCHES = 50

Sphere = Literal["blue", "green", "white", "red"]
Goods = dict[str, int]
"""Amounts of "gold" and of each sphere's mana."""

Key = Annotated[str, Field(max_length=31)]
Number = Annotated[int, Field(ge=0, lt=2**31)]
TurnLength = Annotated[int, Field(ge=MIN_TURN_S, le=MAX_TURN_S)]
MatchId = Annotated[str, Field(pattern=r"^[a-z2-7]{16}$")]


class Outcome(IntEnum):
    """A refusal comes after a `Refusal` notice that gives its reason in words."""

    DONE = 32
    MALFORMED = 64
    ILLEGAL = 65
    LATE = 66
    FOREIGN = 67
    TOO_OFTEN = 68
    MUTED = 69
    FAILED = 70


class Shown(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Asked(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", defer_build=True)


class Settings(Asked):
    seats: int = Field(default=2, ge=MIN_SEATS, le=MAX_SEATS)
    size: Annotated[Literal["small", "medium", "large"], MAY_GROW] = "medium"
    seed: Number | None = None
    """Left out, the server picks one and keeps it secret."""
    height: Annotated[Literal["low", "medium", "high", "random"], MAY_GROW] = "random"
    resources: Annotated[Literal["low", "medium", "high"], MAY_GROW] = "medium"
    recruit_delay: int = Field(default=2, ge=1, le=10)
    undead: bool = True
    fog: bool = True
    seasons: bool = True
    season_delay: int = Field(default=6, ge=1, le=50)
    dice: bool = True
    turn_s: TurnLength = 300
    turn_limit: int = Field(default=150, ge=5, le=1000)
    listed: bool = False
    """Whether the lobby shows it to everyone. Otherwise it takes the link."""


OrderKind = Literal["move", "merge", "heal", "explore", "power", "recruit", "upgrade", "harvest", "spell"]


class Order(Asked):
    """Castles go by their region's id."""

    kind: Annotated[OrderKind, MAY_GROW]
    army: Number | None = None
    """Who acts, in the first five kinds."""
    castle: Number | None = None
    """Where to recruit, upgrade or harvest; where to move to; or the target of a power or a spell."""
    target: Number | None = None
    """The army to merge with, or the target of a power or a spell."""
    spell: Key | None = None


def encode(message: Asked | Shown) -> bytes:
    return msgpack.packb(message.model_dump())
