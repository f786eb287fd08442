"""The content, as a client is told it."""

from typing import Annotated, Literal

from protocol.isles.basics import NAME, Goods, Sphere
from protocol.isles.limits import QUEUED_COMMANDS
from protocol.open_enums import MAY_GROW
from protocol.rooms import FromServer


class RaceEntry(FromServer):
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


class SpellEntry(FromServer):
    key: str
    name: str
    sphere: Sphere
    on: Annotated[Literal["castle", "army"], MAY_GROW]
    text: str
    mana: int
    cooldown: int


class ArtifactEntry(FromServer):
    key: str
    name: str
    text: str


class Catalog(FromServer):
    game: str = NAME
    queued_commands: int = QUEUED_COMMANDS
    races: list[RaceEntry]
    spells: list[SpellEntry]
    artifacts: list[ArtifactEntry]
    rules: list[tuple[str, list[str]]]
    """The rules in words: headings, each with its paragraphs."""
