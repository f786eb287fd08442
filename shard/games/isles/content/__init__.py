"""Every number, name and sentence of Isles of Drought, from validated TOML."""

from shard.games.isles.content.catalog import catalog_of
from shard.games.isles.content.loader import load_content
from shard.games.isles.content.schema import Content

__all__ = ["Content", "catalog_of", "load_content"]
