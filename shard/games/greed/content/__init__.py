"""GREED's numbers and catalogues, read from the TOML files in this folder."""

from shard.games.greed.content.adventure import (
    Choice,
    Enemy,
    Find,
    Loot,
    Quest,
    QuestStep,
    Shop,
    Speech,
    Trigger,
)
from shard.games.greed.content.basics import SURFACES, Surface
from shard.games.greed.content.landscape import LandSettings, Region
from shard.games.greed.content.loader import ContentError, load_content
from shard.games.greed.content.mechanics import Base, Item, Rules, Tile, Turret
from shard.games.greed.content.schema import Content
from shard.games.greed.content.sites import Site

__all__ = [
    "SURFACES",
    "Base",
    "Choice",
    "Content",
    "ContentError",
    "Enemy",
    "Find",
    "Item",
    "LandSettings",
    "Loot",
    "Quest",
    "QuestStep",
    "Region",
    "Rules",
    "Shop",
    "Site",
    "Speech",
    "Surface",
    "Tile",
    "Trigger",
    "Turret",
    "load_content",
]
