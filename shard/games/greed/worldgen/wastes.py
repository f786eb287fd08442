"""The outer band of the world, where players may fight. It changes what tiles are, not where one can walk."""

import numpy as np

from core_ext.engine.engine import ZONE_SIDE
from shard.games.greed.content import Content
from shard.games.greed.worldgen.geometry import Area, Bytes, Ints, tile_positions
from shard.games.greed.worldgen.noise import LEVEL
from shard.games.greed.worldgen.noise_fields import ChunkFields
from shard.games.greed.worldgen.villages import VillageMap

INTO_STARTING_ZONES = 16
EDGE_JITTER = 200  # Tiles by which the band's inner edge may draw back.


class Wastes:
    def __init__(self, size: int, villages: VillageMap, content: Content) -> None:
        settings, positions = content.land.wastes, tile_positions(content)
        self._size = size
        spare_zones = villages.zones[-1] - villages.starting_zones[-1]
        self.width = min(size * settings.width_percent // 100, spare_zones * ZONE_SIDE + INTO_STARTING_ZONES)
        usual = {"ground": settings.ground, "rough": settings.rough, "water": settings.water}
        swapped = [
            key if tile.safe or tile.wild else settings.swaps.get(key, usual.get(tile.surface, key))
            for key, tile in content.tiles.items()
        ]
        self._swapped = np.array([positions[key] for key in swapped], dtype=np.uint8)

    def depth(self, area: Area) -> Ints:
        """How far each tile lies inside the band at its widest."""
        across, down = (np.minimum(line, self._size - 1 - line) for line in (area.xs, area.ys))
        from_edge: Ints = np.minimum(np.minimum(across, down), (across + down) * 3 // 10)
        return self.width - from_edge

    def apply(self, area: Area, fields: ChunkFields, tiles: Bytes) -> Bytes:
        depth = self.depth(area)
        if depth.max() <= 0:
            return tiles
        dampness = np.clip(45 * LEVEL + fields.moisture + fields.crags // 6, 0, 100 * LEVEL)
        jitter = dampness * min(self.width // 2, EDGE_JITTER) // (100 * LEVEL)
        return np.where(depth > jitter, self._swapped[tiles], tiles)
