"""GREED's numbers and catalogues, read from the TOML files in this folder."""

from shard.games.greed.content.loader import load_content
from shard.games.greed.content.schema import Content

__all__ = ["Content", "load_content"]
