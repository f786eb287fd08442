"""The content, as a client is told it."""

from typing import Annotated, Literal

from protocol.isles.basics import NAME, QUEUED_COMMANDS, Goods, Shown, Sphere
from protocol.open_enums import MAY_GROW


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
