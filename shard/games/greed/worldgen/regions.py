"""The regions of land.toml as arrays, for looking up a whole chunk at once."""

import numpy as np

from shard.games.greed.content import Content
from shard.games.greed.content.schema.land import Region
from shard.games.greed.worldgen.geometry import Bytes, Ints, tile_positions
from shard.games.greed.worldgen.noise import LEVEL
from shard.games.greed.worldgen.noise_fields import ChunkFields

FULL_SCALE = 100


class Regions:
    def __init__(self, content: Content) -> None:
        regions, positions = content.land.regions.values(), tile_positions(content)
        self.keys = list(content.land.regions)
        self.ground = np.array([positions[region.ground] for region in regions], dtype=np.uint8)
        self.shore = np.array([positions[region.shore] for region in regions], dtype=np.uint8)
        self.water = np.array([positions[region.water] for region in regions], dtype=np.uint8)
        self.cliffs_above = LEVEL * np.array([region.cliffs_above for region in regions], dtype=np.int64)
        self._climates = LEVEL * np.array(
            [(region.warmth, region.moisture, region.elevation) for region in regions], dtype=np.int64
        )
        self._by_cover = np.array(
            [[positions[tile] for tile in _tiles_by_cover(region)] for region in regions], dtype=np.uint8
        )

    def locate(self, fields: ChunkFields) -> Ints:
        """Each tile's region, by position in the table."""
        climate = np.stack((fields.warmth, fields.moisture, fields.elevation), axis=-1)
        # The squared distance, less the part that is the same for all regions.
        distance = (self._climates**2).sum(axis=1) - climate @ (2 * self._climates.T)
        nearest: Ints = distance.argmin(axis=-1)
        return nearest

    def dry_tiles(self, region: Ints, cover: Ints) -> Bytes:
        return self._by_cover[region, np.clip(cover // LEVEL, -FULL_SCALE, FULL_SCALE) + FULL_SCALE]


def _tiles_by_cover(region: Region) -> list[str]:
    tiles = [region.ground] * (2 * FULL_SCALE + 1)
    for patch in sorted(region.patches, key=lambda patch: patch.above):
        tiles[FULL_SCALE + patch.above + 1 :] = [patch.tile] * (FULL_SCALE - patch.above)
    return tiles
