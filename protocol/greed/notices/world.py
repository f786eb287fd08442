"""Notices of the world as a whole: its map, its seasons and its great carrier."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class MapVillage:
    name: str
    place: tuple[int, int]
    level: int
    region: str = ""


@dataclass(frozen=True)
class MapHolding:
    name: str
    place: tuple[int, int]
    level: int
    owner: str | None = None
    clan: str | None = None
    """Its tag."""
    colour: int = 0
    is_bot: bool = False
    safe_until_s: int = 0


@dataclass(frozen=True)
class WorldMap:
    """What this account knows of the world."""

    now_s: int
    cell: int
    """The side, in tiles, of each square of `explored`."""
    explored: list[tuple[int, int, int]]
    """A square's column and row, and its colour as 0xRRGGBB."""
    villages: list[MapVillage]
    holdings: list[MapHolding]
    type: Literal["map"] = "map"


@dataclass(frozen=True)
class Score:
    rank: int
    name: str
    points: int


@dataclass(frozen=True)
class PastSeason:
    """Who was last standing."""

    number: int
    ended_s: int
    mech: Score | None = None
    clan: Score | None = None


@dataclass(frozen=True)
class Season:
    number: int
    now_s: int
    ends_s: int
    mechs: list[Score]
    clans: list[Score]
    hall_of_fame: list[PastSeason]
    """The latest first."""
    mine: Score | None = None
    type: Literal["season"] = "season"


@dataclass(frozen=True)
class Remembered:
    """What your clients have asked the world to keep with the account. It is sent at login."""

    values: dict[str, str] = field(default_factory=dict)
    type: Literal["remembered"] = "remembered"


@dataclass(frozen=True)
class GreatCarrier:
    """Where it was a moment ago. With no place, it is gone."""

    name: str
    place: tuple[int, int] | None = None
    level: int = 0
    hp: int = 0
    max_hp: int = 0
    type: Literal["great_carrier"] = "great_carrier"
