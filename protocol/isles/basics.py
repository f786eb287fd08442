"""The types that requests and notices share."""

from typing import Annotated, Literal

from pydantic import Field

from protocol.isles.limits import MAX_SEATS, MAX_TURN_S, MIN_SEATS, MIN_TURN_S
from protocol.open_enums import MAY_GROW
from protocol.rooms import FromClient

NAME = "isles"

Sphere = Literal["blue", "green", "white", "red"]
Goods = dict[str, int]
"""Amounts of "gold" and of each sphere's mana."""

Key = Annotated[str, Field(max_length=31)]
Number = Annotated[int, Field(ge=0, lt=2**31)]
TurnLength = Annotated[int, Field(ge=MIN_TURN_S, le=MAX_TURN_S)]
MatchId = Annotated[str, Field(pattern=r"^[a-z2-7]{16}$")]


class Settings(FromClient):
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


class Order(FromClient):
    """Castles go by their region's id."""

    kind: Annotated[OrderKind, MAY_GROW]
    army: Number | None = None
    """Who acts, in the first five kinds."""
    castle: Number | None = None
    """Where to recruit, upgrade or harvest; where to move to; or the target of a power or a spell."""
    target: Number | None = None
    """The army to merge with, or the target of a power or a spell."""
    spell: Key | None = None
