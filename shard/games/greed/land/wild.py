"""The real world: nature, then roads, then the village, then enemies."""

import numpy as np

from shard.games.greed.content import Content
from shard.games.greed.land.enemies import Enemies
from shard.games.greed.land.grid import area_of, tile_positions
from shard.games.greed.land.nature import Nature
from shard.games.greed.land.plan import CHUNK_SIDE, ZONE_SIDE, ChunkPlan
from shard.games.greed.land.roads import RoadMap
from shard.games.greed.land.streets import Streets
from shard.games.greed.land.terrain import Terrain
from shard.games.greed.land.villages import VillageMap


class WildLand:
    def __init__(self, seed: int, size: int, content: Content) -> None:
        self._villages = VillageMap(seed, size, content)
        self._roads = RoadMap(seed, self._villages, content)
        self._nature = Nature(seed)
        self._terrain = Terrain(content)
        self._streets = Streets(seed, content)
        self._enemies = Enemies(seed, self._villages, content)
        self._newcomers_together = content.land.villages.newcomers_together
        edge = tile_positions(content)[content.land.tiles.world_edge]
        self._outside = ChunkPlan(bytes([edge]) * CHUNK_SIDE**2, bytes(CHUNK_SIDE**2), (), ())

    def chunk(self, chunk_x: int, chunk_y: int) -> ChunkPlan:
        area = area_of(chunk_x, chunk_y)
        zone = (area.left // ZONE_SIDE, area.top // ZONE_SIDE)
        if not self._villages.has_zone(zone):
            return self._outside
        village = self._villages.in_zone(zone)
        from_village = village.tiles_outside(area.xs, area.ys)
        fields = self._nature.fields(area, village)
        tiles, heights = self._terrain.shape(fields, self._roads.distance(zone, area), from_village)
        if from_village.min() <= 0:
            tiles = np.where(from_village <= 0, self._streets.tiles(village, area), tiles)
        pad = self._streets.repair_pad(village)
        triggers = (pad,) if (pad.x // CHUNK_SIDE, pad.y // CHUNK_SIDE) == (chunk_x, chunk_y) else ()
        units = tuple(self._enemies.place(area, tiles, from_village))
        return ChunkPlan(tiles.tobytes(), heights.tobytes(), units, triggers)

    def start_for(self, account: int) -> tuple[int, int]:
        group, member = divmod(account - 1, self._newcomers_together)
        earlier_groups, village = divmod(group, len(self._villages.starting))
        spots = self._streets.starting_spots(self._villages.starting[village])
        return spots[(earlier_groups * self._newcomers_together + member) % len(spots)]

    def nearest_village(self, x: int, y: int) -> tuple[int, int]:
        village = self._villages.nearest(x, y)
        return village.x, village.y

    def locate(self, subject: str, x: int, y: int) -> tuple[int, int] | None:
        pad = self._streets.repair_pad(self._villages.nearest(x, y))
        return (pad.x, pad.y) if subject == pad.trigger else None

    def place_name(self, x: int, y: int) -> str:
        return "the village"
