"""Forwards to the new homes, until every importer has moved."""

from shard.games.greed.worldgen.geometry import CHUNK_SHAPE as CHUNK_SHAPE
from shard.games.greed.worldgen.geometry import Area as Area
from shard.games.greed.worldgen.geometry import Box as Box
from shard.games.greed.worldgen.geometry import Bytes as Bytes
from shard.games.greed.worldgen.geometry import Ints as Ints
from shard.games.greed.worldgen.geometry import area_of as area_of
from shard.games.greed.worldgen.geometry import tile_positions as tile_positions

__all__ = ["CHUNK_SHAPE", "Area", "Box", "Bytes", "Ints", "area_of", "tile_positions"]
