"""What GREED tells one player outside the view: each notice is a msgpack map with a `type`.

A key that has its default value is left out.
"""

from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Literal, get_args

import msgpack
from pydantic import TypeAdapter

from protocol.greed import Kind
from protocol.open_enums import FROM_SERVER, MAY_GROW


@dataclass(slots=True)
class Thing:
    """A carried unit or item. A unit's `cargo` is what it carries in turn."""

    id: int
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

    speaker: int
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
    id: int
    name: str
    wares: list[Ware]
    bids: list[tuple[int, int]]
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
    """One of talk, open, defeat, deploy, collect, use, buy, sell, merge and swap_turrets."""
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
class Chat:
    channel: Annotated[Literal["local", "party", "private"], MAY_GROW]
    name: str
    text: str
    to: str | None = None
    """Set on the sender's own copy of a private line."""
    type: Literal["chat"] = "chat"


@dataclass(frozen=True)
class Info:
    """A line from the game itself, such as what a chest held."""

    text: str
    type: Literal["info"] = "info"


@dataclass(frozen=True)
class Ignored:
    names: list[str]
    type: Literal["ignored"] = "ignored"


@dataclass(frozen=True)
class Invitation:
    name: str
    type: Literal["invitation"] = "invitation"


@dataclass(frozen=True)
class Party:
    members: list[str]
    type: Literal["party"] = "party"


@dataclass(frozen=True)
class Offer:
    things: list[Thing]
    credits: int
    confirmed: bool


@dataclass(frozen=True)
class Trade:
    state: Literal["asking", "asked", "open", "done", "cancelled"]
    """You are `asking` until the partner, who is `asked`, names you in turn."""
    partner: int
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

    unit: int
    deals: int
    takes: int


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
    target: int
    intent: int
    forecasts: list[Forecast]
    """For a unit that is not yours: your mech, your units in view, and those in your slots."""
    type: Literal["inspection"] = "inspection"


Notice = (
    Dialogue | Shop | QuestLog | Chat | Info | Ignored | Invitation | Party | Trade | Leaderboard | Inspection
)
_KINDS: dict[str, type[Notice]] = {kind.type: kind for kind in get_args(Notice)}


@cache
def _adapter(name: str) -> TypeAdapter[Notice]:
    return TypeAdapter(_KINDS[name])


def encode_notice(notice: Notice, **plain: object) -> bytes:
    """`plain` replaces fields by values that are lists and maps already, which is far quicker for many."""
    return msgpack.packb(
        {"type": notice.type, **_adapter(notice.type).dump_python(notice, exclude_defaults=True), **plain}
    )


def decode_notice(payload: bytes) -> Notice | None:
    """None for a type from a newer server. Raises ValueError for anything that is no notice."""
    entries = msgpack.unpackb(payload)
    if not isinstance(entries, dict) or not isinstance(entries.get("type"), str):
        raise ValueError("a notice is a map with a type")
    name = entries["type"]
    return _adapter(name).validate_python(entries, context=FROM_SERVER) if name in _KINDS else None
