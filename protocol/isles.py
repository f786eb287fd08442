"""Isles of Drought's requests and notices. Each is a msgpack map, and these keys never change.

A command has the one verb REQUEST, followed by a request. SNAPSHOT and VIEW frames hold only NOTICE and
RESULT operations. A seat is a number from 0, and places are axial coordinates of pointy-topped hexes.
"""

from enum import IntEnum
from typing import Annotated, Literal, get_args

import msgpack
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from protocol.words import FROM_SERVER, MAY_GROW

NAME = "isles"
REQUEST = 1
QUEUED_COMMANDS = 6

MIN_SEATS, MAX_SEATS = 2, 8
MIN_TURN_S, MAX_TURN_S = 10, 24 * 3600
# Of one seat in one turn. The largest empire has use for about a hundred.
MAX_ORDERS = 400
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


class Shown(BaseModel):
    model_config = ConfigDict(frozen=True)


class Asked(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, extra="forbid")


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


# Requests


class Host(Asked):
    """Create a match, sit in its seat 0, and open it."""

    do: Literal["host"] = "host"
    title: str = Field(min_length=1, max_length=40)
    race: Key
    settings: Settings = Settings()


class Open(Asked):
    """Go to a match, or with None to the lobby. A snapshot follows."""

    do: Literal["open"] = "open"
    match: MatchId | None = None


class Sit(Asked):
    """Before the start: take the first free seat, or change your race."""

    do: Literal["sit"] = "sit"
    race: Key


class SetComputer(Asked):
    """The host, before the start: put a computer player in a free seat, or take it out."""

    do: Literal["computer"] = "computer"
    seat: Number
    seated: bool = True
    race: Key | None = None


class Start(Asked):
    """The host starts the match. Computer players take any free seats."""

    do: Literal["start"] = "start"


class Give(Asked):
    """Add an order. It replaces any that it cannot stand beside, such as the same army's other move."""

    do: Literal["order"] = "order"
    turn: Number
    order: Order


class Undo(Asked):
    do: Literal["undo"] = "undo"
    turn: Number
    order: Order


class Ready(Asked):
    do: Literal["ready"] = "ready"
    turn: Number
    ready: bool = True


class Vote(Asked):
    """For another turn length. None takes a vote back."""

    do: Literal["vote"] = "vote"
    turn_s: TurnLength | None = None


class Say(Asked):
    do: Literal["say"] = "say"
    text: str = Field(min_length=1, max_length=MAX_CHAT_CHARACTERS)


class Resign(Asked):
    """Before the start this frees your seat, or calls the match off if you are its host."""

    do: Literal["resign"] = "resign"


Request = Host | Open | Sit | SetComputer | Start | Give | Undo | Ready | Vote | Say | Resign


# The board, as one seat may see it


class Tile(Shown):
    q: int
    r: int
    height: int
    """From 1 to 5. A tile that has fallen is not listed."""
    feature: Annotated[Literal["mine", "ruins", "blue", "green", "white", "red"], MAY_GROW] | None = None
    """A colour is a mana rift."""


class Effect(Shown):
    name: str
    text: str
    turns: int
    """0 for one that lasts until the army moves."""
    is_ill: bool
    key: str = ""


class Region(Shown):
    """One that is not `in_sight` is as it was last seen."""

    id: int
    name: str
    isle: int
    q: int
    r: int
    in_sight: bool
    land: Annotated[Literal["grass", "forest", "snow", "lava", "waste"], MAY_GROW]
    tiles: list[Tile]
    """Those around the castle. Its own hex, at q and r, is not listed and never falls."""
    node: Annotated[Literal["castle", "tomb", "empty"], MAY_GROW]
    race: str | None
    owner: int | None
    level: int
    defence: int
    """In percent."""
    works: int = 0
    """Levels of fortification that dwarves have built."""
    artifact: str | None = None
    effects: list[Effect] = []
    # Of your own:
    income: Goods = {}
    recruit_in: int = 0
    upgrade_in: int = 0


class Frontier(Shown):
    """An unexplored region at the far end of a known bridge."""

    id: int
    q: int
    r: int


class Bridge(Shown):
    ends: tuple[int, int]
    length: int
    """Turns to cross at normal speed."""


class Strength(Shown):
    health: int
    max_health: int
    attack: int
    initiative: int
    level: int
    xp: int


class Army(Shown):
    id: int
    owner: int | None
    """None for neutrals and the undead."""
    race: str | None
    """None if it is only sensed."""
    at: int
    """Its region, or the one that it has left."""
    to: int | None = None
    progress: int = 0
    """How far over the bridge it is, in percent."""
    strength: Strength | None = None
    """None if that is hidden."""
    artifacts: list[str] = []
    effects: list[Effect] = []
    # Of your own:
    power_in: int = 0


class Fighter(Shown):
    owner: int | None
    race: str
    initiative: int
    """With its dice and bonuses."""
    health_before: int
    health_after: int
    damage: int
    """Of each of its blows."""


class Battle(Shown):
    first: Fighter
    """The one who struck first."""
    second: Fighter
    exchanges: int


HappeningKind = Literal[
    "income", "harvest", "crumble", "spell", "power", "recruit", "upgrade", "explore", "artifact",
    "level", "battle", "capture", "undead", "season", "defeat", "failed",
]  # fmt: skip


class Happening(Shown):
    kind: Annotated[HappeningKind, MAY_GROW]
    text: str
    """A seat is written as {0} to {7}, for the client to put its name in."""
    region: int | None = None
    battle: Battle | None = None


class Standing(Shown):
    seat: int
    castles: int
    levels: int
    health: int


class Ending(Shown):
    winner: int | None
    """None for a draw."""
    reason: str
    standings: list[Standing]


class Board(Shown):
    """Sent with a snapshot and after each turn. Once the match is over it hides nothing."""

    type: Literal["board"] = "board"
    turn: int
    seat: int | None
    is_winter: bool
    purse: Goods
    income: Goods
    cooldowns: dict[str, int]
    """Turns until each of your spells can be cast."""
    regions: list[Region]
    frontier: list[Frontier]
    bridges: list[Bridge]
    armies: list[Army]
    report: list[Happening]
    """What this seat saw of the last turn."""
    ending: Ending | None = None


class Forecast(Shown):
    """Of a move, against what can be seen there now."""

    win_percent: int
    health_left: int
    """On average, if it wins."""
    is_certain: bool
    """False if a defender's strength is hidden."""


class Offer(Shown):
    order: Order
    text: str
    cost: Goods = {}
    """After conversion of other colours."""
    turns: int = 0
    forecast: Forecast | None = None
    obstacle: str | None = None
    """Why it cannot be given just now, such as its price or a cooldown."""


class Plan(Shown):
    """Sent after `Board`, and whenever your orders change."""

    type: Literal["plan"] = "plan"
    turn: int
    given: list[Offer]
    offers: list[Offer]
    """Every other order that you could give."""
    left: Goods
    """What the given orders leave to spend."""


# Around the board


class Seat(Shown):
    name: str | None
    """None while it is free."""
    race: str | None
    is_computer: bool
    has_stand_in: bool
    is_ready: bool
    is_out: bool
    vote_s: int | None


State = Literal["waiting", "playing", "over"]


class Match(Shown):
    """Sent with a snapshot in a match, before all else, and on any change."""

    type: Literal["match"] = "match"
    id: str
    title: str
    state: State
    settings: Settings
    seats: list[Seat]
    """Seat 0 is the host's."""
    seat: int | None
    turn: int
    turn_s: int
    next_turn_s: int
    seconds_left: int


class Line(Shown):
    name: str
    text: str


class Chat(Shown):
    """With a snapshot, all the lines that the match keeps. Later, only new ones."""

    type: Literal["chat"] = "chat"
    lines: list[Line]


class Card(Shown):
    id: str
    title: str
    state: State
    names: list[str]
    free_seats: int
    turn: int
    turn_s: int
    seconds_left: int
    waiting_for: list[str]
    is_your_turn: bool
    result: Literal["won", "lost", "draw"] | None


class Lobby(Shown):
    """Sent soon after a snapshot, and when one of your matches moves on, wherever you are."""

    type: Literal["lobby"] = "lobby"
    mine: list[Card]
    listed: list[Card]


class Hall(Shown):
    """Sent with a snapshot in the lobby, where a match would send `Match`."""

    type: Literal["hall"] = "hall"
    message: str | None = None
    """Why you were sent back, as from a match that does not exist."""


class Refusal(Shown):
    type: Literal["refusal"] = "refusal"
    number: int
    reason: str


class Info(Shown):
    """A line from the operators: an announcement, or word of a mute."""

    type: Literal["info"] = "info"
    text: str


Notice = Board | Plan | Match | Chat | Lobby | Hall | Refusal | Info

_REQUEST: TypeAdapter[Request] = TypeAdapter(Annotated[Request, Field(discriminator="do")])
_NOTICES: dict[str, type[Notice]] = {kind.model_fields["type"].default: kind for kind in get_args(Notice)}


def encode(message: Request | Notice) -> bytes:
    return msgpack.packb(message.model_dump())


def decode_request(payload: bytes) -> Request:
    """Raises ValueError, with a reason that can be shown."""
    try:
        return _REQUEST.validate_python(msgpack.unpackb(payload))
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(str(part) for part in problem["loc"][1:]) or "do"
        raise ValueError(f"{key[:60]!r}: {problem['msg'][:200]}") from None
    except ValueError:
        raise ValueError("a request is one msgpack map") from None


def decode_notice(payload: bytes) -> Notice | None:
    """None for a type from a newer server."""
    entries = msgpack.unpackb(payload)
    if not isinstance(entries, dict) or not isinstance(entries.get("type"), str):
        raise ValueError("a notice is a map with a type")
    kind = _NOTICES.get(entries["type"])
    return kind.model_validate(entries, extra="ignore", context=FROM_SERVER) if kind else None


# The catalog


class RaceEntry(Shown):
    key: str
    name: str
    sphere: Sphere | None
    """None for the undead, who cannot be played."""
    lore: str
    cost: Goods
    health: int
    attack: int
    initiative: int
    trait: str
    power_name: str
    power: str
    castle: str


class SpellEntry(Shown):
    key: str
    name: str
    sphere: Sphere
    on: Annotated[Literal["castle", "army"], MAY_GROW]
    text: str
    mana: int
    cooldown: int


class ArtifactEntry(Shown):
    key: str
    name: str
    text: str


class Catalog(Shown):
    game: str = NAME
    queued_commands: int = QUEUED_COMMANDS
    races: list[RaceEntry]
    spells: list[SpellEntry]
    artifacts: list[ArtifactEntry]
    rules: list[tuple[str, list[str]]]
    """The rules in words: headings, each with its paragraphs."""
