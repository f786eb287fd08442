"""Notices of holdings: the sites that players claim, garrison and raid."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from protocol.greed.notices.play import Id, Thing
from protocol.open_enums import MAY_GROW


@dataclass(frozen=True)
class Improvement:
    key: str
    name: str
    text: str
    tier: int
    price: int | None
    """Of the next tier, if there is one."""


@dataclass(frozen=True)
class Defender:
    """A unit of a garrison, at the level that it fights at."""

    thing: Thing
    post: tuple[int, int] | None
    """None in the reserve."""
    is_fallen: bool = False
    """It is rebuilt in time, unless the flag is taken first."""
    is_yours: bool = False
    """Whether you may relieve it."""


@dataclass(frozen=True)
class Management:
    """What the owner of a holding, their party and their clan are told of it."""

    garrison: list[Defender]
    tiles: list[tuple[int, int]]
    """Where a unit may be posted."""
    max_posted: int
    max_reserve: int
    max_level: int
    """A unit above this level fights at this one."""
    worth: int
    """The price of the garrison and its reserve, which may not pass the `budget`."""
    budget: int
    store_units: list[Thing]
    credits_per_day: int
    store_full_s: int
    improvements: list[Improvement]
    upkeep_per_day: int
    paid_until_s: int
    wild_s: int
    """When it goes wild, unless someone looks after it. That is the season's end at the latest."""
    may_collect: bool
    """The owner and their clan may."""


@dataclass(frozen=True)
class Holding:
    """A site with a flag. It is sent to all who come near one that is held, and when it changes."""

    flag: Id
    """The flag's id, which is also the `owner` of each unit of the garrison."""
    place: tuple[int, int]
    name: str
    level: int
    stance: Annotated[Literal["wild", "own", "friendly", "safe", "enemy"], MAY_GROW]
    """Towards you. Only an enemy garrison fights you, and can be fought."""
    now_s: int
    """The server's clock."""
    owner: str | None = None
    clan: str | None = None
    """Its tag."""
    colour: int = 0
    safe_until_s: int = 0
    is_raided: bool = False
    defenders: int = 0
    """Those that must still fall before the flag can be taken, the reserve included."""
    reserve: int = 0
    store_credits: int = 0
    points_per_day: int = 0
    is_bumped: bool = False
    """Whether this answers a move into the flag."""
    management: Management | None = None
    """Only in the answer to your own command, or to your move into the flag."""
    type: Literal["holding"] = "holding"


@dataclass(frozen=True)
class Report:
    """What became of one of your holdings."""

    kind: Annotated[Literal["repelled", "looted", "captured", "wild", "season"], MAY_GROW]
    at_s: int
    name: str
    place: tuple[int, int]
    text: str
    """All of it in words."""
    raider: str | None = None
    fallen: list[str] = field(default_factory=list)
    returned: list[str] = field(default_factory=list)
    """The units that you have back."""
    lost_credits: int = 0
    earned_credits: int = 0
    """All that the holding has yielded since you took it."""


@dataclass(frozen=True)
class Estate:
    """Your holdings, and the latest reports of them. It is sent when either changes, and at login if any."""

    places: list[tuple[int, int]] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)
    """The newest first."""
    unread: int = 0
    type: Literal["estate"] = "estate"
