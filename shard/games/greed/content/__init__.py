"""GREED's numbers and catalogues, read from the TOML files in this folder."""

from shard.games.greed.content.loader import ContentError, load_content
from shard.games.greed.content.schema import (
    SURFACES,
    Base,
    Content,
    Enemy,
    LandSettings,
    Region,
    Rules,
    Surface,
    Tile,
    Trigger,
    Turret,
)

__all__ = [
    "SURFACES",
    "Base",
    "Content",
    "ContentError",
    "Enemy",
    "LandSettings",
    "Region",
    "Rules",
    "Surface",
    "Tile",
    "Trigger",
    "Turret",
    "load_content",
]
