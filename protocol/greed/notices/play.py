"""Notices of things, people, shops, quests and fights."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from protocol.greed import Kind

Id = Annotated[int, "id"]
"""It may need all 64 bits, which in some languages takes a type of its own."""


@dataclass(slots=True)
class Thing:
    """A carried unit or item. A unit's `cargo` is what it carries in turn."""

    id: Id
    kind: int = Kind.ITEM
    item: str | None = None
    base: str | None = None
    turret: str | None = None
    level: int = 0
    hp: int = 0
    max_hp: int = 0
    shots: int = 0
    xp: int = 0
    credits: int = 0
    powerup: str | None = None
    slot: int = 0
    """From 1, or 0 in the inventory."""
    cargo: list["Thing"] = field(default_factory=list)


@dataclass(frozen=True)
class Dialogue:
    """What a person, sign or teleporter says. With no choices, it is the end."""

    speaker: Id
    name: str
    text: str
    choices: list[str]
    quests: list[str | None]
    """For each choice, the key of the quest that it takes further."""
    places: list[tuple[int, int] | None]
    """For each choice, where it teleports to."""
    type: Literal["dialogue"] = "dialogue"


@dataclass(frozen=True)
class Ware:
    thing: Thing
    price: int


@dataclass(frozen=True)
class Shop:
    id: Id
    name: str
    wares: list[Ware]
    bids: list[tuple[Id, int]]
    """The id of each thing in your slots and inventory, and what the shop would pay for it."""
    full: bool
    type: Literal["shop"] = "shop"


@dataclass(frozen=True)
class Task:
    """The next step of a quest. Until it is `taken`, that is to talk to whoever gives it."""

    quest: str
    title: str
    text: str
    taken: bool
    action: str
    """One of talk, open, defeat, deploy, collect, use, buy, sell, merge, swap_turrets, claim and station."""
    subject: str | None
    """The key of the trigger to bump or of the enemy to defeat."""
    done: int
    count: int
    level: int
    """The level that the quest is meant for."""
    goal: tuple[int, int] | None


@dataclass(frozen=True)
class QuestLog:
    tasks: list[Task] = field(default_factory=list)
    finished: list[str] = field(default_factory=list)
    """Titles."""
    total: int = 0
    keys: list[str] = field(default_factory=list)
    opened: list[tuple[int, int]] = field(default_factory=list)
    """The chests that this player has emptied."""
    type: Literal["quests"] = "quests"


@dataclass(frozen=True)
class Info:
    """A line from the game itself, such as what a chest held."""

    text: str
    type: Literal["info"] = "info"


@dataclass(frozen=True)
class Offer:
    things: list[Thing]
    credits: int
    confirmed: bool


@dataclass(frozen=True)
class Trade:
    state: Literal["asking", "asked", "open", "done", "cancelled"]
    """You are `asking` until the partner, who is `asked`, names you in turn."""
    partner: Id
    name: str
    revision: int
    mine: Offer
    theirs: Offer
    type: Literal["trade"] = "trade"


@dataclass(frozen=True)
class Standing:
    rank: int
    name: str
    level: int
    xp: int


@dataclass(frozen=True)
class Leaderboard:
    top: list[Standing]
    mine: Standing | None
    type: Literal["leaderboard"] = "leaderboard"


@dataclass(frozen=True)
class Forecast:
    """The damage of one blow each way between an inspected unit and one of yours, as things stand."""

    unit: Id
    deals: int
    takes: int
    volley_deals: int = 0
    volley_takes: int = 0
    """The same for all the blows that are struck at once."""


@dataclass(frozen=True)
class Inspection:
    """A unit's stats with its level and powerup worked in."""

    thing: Thing
    speed: int
    moves_at_once: int
    strength: int
    min_range: int
    max_range: int
    vision: int
    carried: int
    target: Id
    intent: int
    forecasts: list[Forecast]
    """For a unit that is not yours: your mech, your units in view, and those in your slots."""
    type: Literal["inspection"] = "inspection"


@dataclass(frozen=True)
class Banner:
    """Something to show large, for a moment. An `Info` says the same, for clients that know no banners."""

    kind: str
    """Such as quest, contract, ending, holding, season or carrier."""
    title: str
    text: str = ""
    type: Literal["banner"] = "banner"


@dataclass(frozen=True)
class Death:
    """What destroyed your mech, and what that cost."""

    cause: str
    """A sentence."""
    credits: int = 0
    things: list[str] = field(default_factory=list)
    type: Literal["death"] = "death"


@dataclass(frozen=True)
class Voice:
    """A boss speaks, as its fight begins and at each new phase."""

    unit: Id
    name: str
    text: str
    phase: int
    """From 1, or 0 for its last words."""
    type: Literal["voice"] = "voice"
