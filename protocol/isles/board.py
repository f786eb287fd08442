"""The board and the plan, as one seat may see them. Places are axial coordinates of pointy-topped hexes."""

# ruff: noqa: RUF012 (these are pydantic models, which copy their defaults)

from typing import Annotated, Literal

from protocol.isles.basics import Goods, Order
from protocol.open_enums import MAY_GROW
from protocol.rooms import FromServer


class Tile(FromServer):
    q: int
    r: int
    height: int
    """From 1 to 5. A tile that has fallen is not listed."""
    feature: Annotated[Literal["mine", "ruins", "blue", "green", "white", "red"], MAY_GROW] | None = None
    """A colour is a mana rift."""


class Effect(FromServer):
    name: str
    text: str
    turns: int
    """0 for one that lasts until the army moves."""
    is_ill: bool
    key: str = ""


class Region(FromServer):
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
    artifacts: list[str] = []
    """They lie here until an army stands at the castle."""
    effects: list[Effect] = []
    # Of your own:
    income: Goods = {}
    recruit_in: int = 0
    upgrade_in: int = 0


class Frontier(FromServer):
    """An unexplored region at the far end of a known bridge."""

    id: int
    q: int
    r: int


class Bridge(FromServer):
    ends: tuple[int, int]
    length: int
    """Turns to cross at normal speed."""


class Strength(FromServer):
    health: int
    max_health: int
    attack: int
    initiative: int
    level: int
    xp: int


class Army(FromServer):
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


class Fighter(FromServer):
    owner: int | None
    race: str
    initiative: int
    """With its dice and bonuses."""
    health_before: int
    health_after: int
    damage: int
    """Of each of its blows."""


class Battle(FromServer):
    first: Fighter
    """The one who struck first."""
    second: Fighter
    exchanges: int


HappeningKind = Literal[
    "income", "harvest", "crumble", "spell", "power", "recruit", "upgrade", "explore", "artifact",
    "level", "battle", "capture", "undead", "season", "defeat", "failed",
]  # fmt: skip


class Happening(FromServer):
    kind: Annotated[HappeningKind, MAY_GROW]
    text: str
    """A seat is written as {0} to {7}, for the client to put its name in."""
    region: int | None = None
    battle: Battle | None = None


class Standing(FromServer):
    seat: int
    castles: int
    levels: int
    health: int


class Ending(FromServer):
    winner: int | None
    """None for a draw."""
    reason: str
    standings: list[Standing]


class Board(FromServer):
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


class Forecast(FromServer):
    """Of a move, against what can be seen there now."""

    win_percent: int
    health_left: int
    """On average, if it wins."""
    is_certain: bool
    """False if a defender's strength is hidden."""


class Offer(FromServer):
    order: Order
    text: str
    cost: Goods = {}
    """After conversion of other colours."""
    turns: int = 0
    forecast: Forecast | None = None
    obstacle: str | None = None
    """Why it cannot be given just now, such as its price or a cooldown."""


class Plan(FromServer):
    """Sent after `Board`, and whenever your orders change."""

    type: Literal["plan"] = "plan"
    turn: int
    given: list[Offer]
    offers: list[Offer]
    """Every other order that you could give."""
    left: Goods
    """What the given orders leave to spend."""
