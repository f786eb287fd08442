"""Turns a chunk's fields into tiles and heights.

Height has two parts. The rolling part differs by at most 1 between dry neighbours. Plateaus add cliffs
to it, but never on a road or in a village, which is why any base that climbs 1 can follow every road.
"""

import numpy as np
from numpy.typing import NDArray

from shard.games.greed.content import Content
from shard.games.greed.land.grid import Bytes, Ints, tile_positions
from shard.games.greed.land.nature import Fields
from shard.games.greed.land.noise import LEVEL
from shard.games.greed.land.plan import MAX_HEIGHT
from shard.games.greed.land.regions import MAX_LEVEL, Regions

CLIFF_HEIGHT = 2
MAX_ROLLING_HEIGHT = MAX_HEIGHT - CLIFF_HEIGHT
# An octave's slope is below 6 * amplitude / wavelength, so ground and knolls rise under 19 levels a tile.
HEIGHT_STEP = 19 * LEVEL
RAMP_DEPTH = 12 * LEVEL
RAMPS_BELOW_COVER = -18 * LEVEL
SHORE_RISE = 3 * LEVEL // 2
DEEP_BELOW = -7 * LEVEL
BANK_WIDTH = 1 * LEVEL
CLEARING = 5  # Tiles from a road, village or river over which cover and plateaus fade out.


class Terrain:
    def __init__(self, content: Content) -> None:
        self._regions = Regions(content)
        self._lake_level = content.land.water.lakes_below * LEVEL
        self._river_reach = content.land.water.river_width * LEVEL // 2
        positions, roles = tile_positions(content), content.land.tiles
        self._deep_water = positions[roles.deep_water]
        self._road = positions[roles.road]
        self._bridge = positions[roles.bridge]

    def shape(self, fields: Fields, from_road: Ints, from_village: Ints) -> tuple[Bytes, Bytes]:
        """The tiles and heights of a chunk, before its village is built on them."""
        region = self._regions.locate(fields)
        from_people = np.minimum(from_road, from_village)
        above_lake = self._above_lake(fields, from_road, from_village)
        from_river = fields.river_distance - self._river_reach
        wet = (above_lake < 0) | (from_river < 0)

        tiles = self._regions.dry_tiles(region, fields.cover - _fade(from_people) // 2)
        shore = (above_lake < SHORE_RISE) | (from_river < min(BANK_WIDTH, self._river_reach))
        tiles = np.where(shore, self._regions.shore[region], tiles)
        tiles = np.where(wet, self._regions.water[region], tiles)
        tiles[above_lake < DEEP_BELOW] = self._deep_water
        on_road = from_road == 0
        tiles[on_road] = np.where(wet[on_road], self._bridge, self._road)

        clearance = np.minimum(from_people, np.minimum(from_river, above_lake) // LEVEL)
        heights = self._rolling_heights(fields, from_village, in_valley=wet & ~on_road)
        heights += self._plateaus(fields, region, clearance)
        return tiles, heights.astype(np.uint8)

    def _above_lake(self, fields: Fields, from_road: Ints, from_village: Ints) -> Ints:
        """Lakes draw back from roads, which leaves few long bridges, and a village in one gets an island."""
        causeway = np.maximum(0, 28 - from_road) ** 2 * LEVEL // 48
        mainland = fields.elevation - self._lake_level + causeway + fields.cover // 24
        island = (12 - from_village) * LEVEL + fields.crags // 8
        above_lake: Ints = np.maximum(mainland, island)
        return above_lake

    def _rolling_heights(self, fields: Fields, from_village: Ints, in_valley: NDArray[np.bool_]) -> Ints:
        ground = fields.elevation - self._lake_level
        # Knolls shrink towards lakes, and rivers cut through them.
        knolls = np.maximum(np.minimum(fields.crags * 2 // 5, ground), 0)
        knolls[in_valley] = 0
        heights = np.clip((ground + knolls) // HEIGHT_STEP, 0, MAX_ROLLING_HEIGHT)
        # A village is level, and the land round it may depart from that by one step in three tiles.
        village = min(
            max((fields.village_elevation - self._lake_level) // HEIGHT_STEP, 0), MAX_ROLLING_HEIGHT
        )
        leeway = np.maximum(from_village, 0) // 3
        levelled: Ints = np.minimum(np.maximum(heights, village - leeway), village + leeway)
        return levelled

    def _plateaus(self, fields: Fields, region: Ints, clearance: Ints) -> Ints:
        crags = np.minimum(fields.crags, MAX_LEVEL * LEVEL)
        rise = crags - _fade(clearance) - self._regions.cliffs_above[region]
        on_ramp = (rise < RAMP_DEPTH) & (fields.cover < RAMPS_BELOW_COVER)
        return np.where((rise > 0) & (clearance > 0), CLIFF_HEIGHT - on_ramp, 0)


def _fade(distance: Ints) -> Ints:
    """A whole field's worth at distance 0, and nothing from the edge of the clearing on."""
    nearness: Ints = np.maximum(0, CLEARING - distance)
    return nearness**2 * (MAX_LEVEL * LEVEL // CLEARING**2)
