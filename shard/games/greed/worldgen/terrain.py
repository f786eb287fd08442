"""Turns a chunk's fields into tiles and heights.

Height has two parts. The rolling part differs by at most 1 between dry neighbours. Plateaus add cliffs
to it, but never on a road, a track, a village or a site, so any base that climbs 1 can follow every road.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from protocol.limits import MAX_HEIGHT
from shard.games.greed.content import Content
from shard.games.greed.worldgen.geometry import Bytes, Ints, tile_positions
from shard.games.greed.worldgen.noise import LEVEL
from shard.games.greed.worldgen.noise_fields import ChunkFields
from shard.games.greed.worldgen.regions import FULL_SCALE, Regions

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
APRON = 2  # Tiles of bare ground that lead round a site.


class Distances(NamedTuple):
    """From each tile of a chunk to the nearest of each."""

    road: Ints
    track: Ints
    village: Ints
    site: Ints


class TerrainShaper:
    def __init__(self, regions: Regions, content: Content) -> None:
        self._regions = regions
        self._lake_level = content.land.water.lakes_below * LEVEL
        self._river_reach = content.land.water.river_width * LEVEL // 2
        positions, roles = tile_positions(content), content.land.tiles
        self._deep_water = positions[roles.deep_water]
        self._road = positions[roles.road]
        self._track = positions[roles.track]
        self._ford = positions[roles.ford]
        self._fords_below = content.land.water.fords_below * LEVEL
        self._is_water = np.array([tile.surface == "water" for tile in content.tiles.values()])
        self._bridge = positions[roles.bridge]

    def shape(
        self, fields: ChunkFields, distances: Distances, terraces: list[tuple[Ints, int]]
    ) -> tuple[Bytes, Bytes]:
        """A chunk before anything is built on it. `terraces` has each site's distances and elevation."""
        region = self._regions.locate(fields)
        from_way = np.minimum(distances.road, distances.track)
        from_people = np.minimum(from_way, np.minimum(distances.village, distances.site - APRON))
        above_lake = self._above_lake(fields, distances)
        from_river = fields.river_distance - self._river_reach
        on_way, cleared = from_way == 0, distances.site <= APRON
        wet = ((above_lake < 0) | (from_river < 0)) & ~cleared

        tiles = self._regions.dry_tiles(region, fields.cover - _falloff(from_people) // 2)
        shore = (above_lake < SHORE_RISE) | (from_river < min(BANK_WIDTH, self._river_reach))
        tiles = np.where(shore, self._regions.shore[region], tiles)
        tiles = np.where(wet, self._regions.water[region], tiles)
        ford = wet & (above_lake >= 0) & (fields.cover < self._fords_below) & (from_way >= CLEARING)
        tiles[ford & self._is_water[tiles]] = self._ford
        tiles[above_lake < DEEP_BELOW] = self._deep_water
        tiles[cleared] = self._regions.ground[region[cleared]]
        tiles[distances.track == 0] = self._track
        tiles[distances.road == 0] = self._road
        tiles[on_way & wet] = self._bridge

        clearance = np.minimum(from_people, np.minimum(from_river, above_lake) // LEVEL)
        heights = self._rolling_heights(fields, in_valley=wet & ~on_way & ~ford)
        # Villages and sites are level, and the land round them may depart from that step by step.
        heights = self._levelled(heights, fields.village_elevation, distances.village // 3)
        for from_site, elevation in terraces:
            heights = self._levelled(heights, elevation, from_site // 2)
        heights += self._plateaus(fields, region, clearance)
        return tiles, heights.astype(np.uint8)

    def _above_lake(self, fields: ChunkFields, distances: Distances) -> Ints:
        """Lakes draw back from roads, which leaves few long bridges. A village or a site gets an island."""
        causeway = np.maximum(0, 28 - distances.road) ** 2 * LEVEL // 48
        mainland = fields.elevation - self._lake_level + causeway + fields.cover // 24
        island = np.maximum(12 - distances.village, 3 * (6 - distances.site)) * LEVEL + fields.crags // 8
        above_lake: Ints = np.maximum(mainland, island)
        return above_lake

    def _rolling_heights(self, fields: ChunkFields, in_valley: NDArray[np.bool_]) -> Ints:
        ground = fields.elevation - self._lake_level
        # Knolls shrink towards lakes, and rivers cut through them.
        knolls = np.maximum(np.minimum(fields.crags * 2 // 5, ground), 0)
        knolls[in_valley] = 0
        heights: Ints = np.clip((ground + knolls) // HEIGHT_STEP, 0, MAX_ROLLING_HEIGHT)
        return heights

    def _levelled(self, heights: Ints, elevation: int, leeway: Ints) -> Ints:
        level = min(max((elevation - self._lake_level) // HEIGHT_STEP, 0), MAX_ROLLING_HEIGHT)
        leeway = np.maximum(leeway, 0)
        levelled: Ints = np.minimum(np.maximum(heights, level - leeway), level + leeway)
        return levelled

    def _plateaus(self, fields: ChunkFields, region: Ints, clearance: Ints) -> Ints:
        crags = np.minimum(fields.crags, FULL_SCALE * LEVEL)
        rise = crags - _falloff(clearance) - self._regions.cliffs_above[region]
        on_ramp = (rise < RAMP_DEPTH) & (fields.cover < RAMPS_BELOW_COVER)
        return np.where((rise > 0) & (clearance > 0), CLIFF_HEIGHT - on_ramp, 0)


def _falloff(distance: Ints) -> Ints:
    """A whole field's worth at distance 0, and nothing from the edge of the clearing on."""
    nearness: Ints = np.maximum(0, CLEARING - distance)
    return nearness**2 * (FULL_SCALE * LEVEL // CLEARING**2)
