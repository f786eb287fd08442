"""GREED's numbers and catalogues, read from the TOML files in this folder."""

from shard.games.greed.content.loader import ContentError, load_content
from shard.games.greed.content.schema import Content
from shard.games.greed.content.schema.encounters import Enemy, Find, Shop, Trigger
from shard.games.greed.content.schema.land import Region
from shard.games.greed.content.schema.mechanics import Base, Item, Rules, Tile, Turret
from shard.games.greed.content.schema.sites import Site
from shard.games.greed.content.schema.story import Quest, QuestStep

__all__ = [
    "Base",
    "Content",
    "ContentError",
    "Enemy",
    "Find",
    "Item",
    "Quest",
    "QuestStep",
    "Region",
    "Rules",
    "Shop",
    "Site",
    "Tile",
    "Trigger",
    "Turret",
    "load_content",
]
