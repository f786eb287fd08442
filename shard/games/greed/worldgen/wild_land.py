"""The world of the game: terrain, then roads, sites and the village, then the wastes, then the spawns."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from core_ext.engine.engine import CHUNK_SIDE, ZONE_SIDE
from protocol.limits import MAX_NAME_CHARACTERS
from shard.games.greed.content import Content
from shard.games.greed.worldgen.carrier_routes import CarrierRoutes, Route
from shard.games.greed.worldgen.enemies import Enemies
from shard.games.greed.worldgen.flags import FLAG, Flags
from shard.games.greed.worldgen.geometry import CHUNK_SHAPE, Area, Box, Bytes, area_of, tile_positions
from shard.games.greed.worldgen.highway import Highway
from shard.games.greed.worldgen.land import (
    CacheSpawn,
    ChunkPlan,
    HoldingSite,
    ScatteredSite,
    Spawn,
    TriggerSpawn,
    UnitSpawn,
    VillageInfo,
)
from shard.games.greed.worldgen.noise_fields import NoiseFields
from shard.games.greed.worldgen.regions import Regions
from shard.games.greed.worldgen.residents import Residents, monument_offsets
from shard.games.greed.worldgen.road_events import RoadEvents
from shard.games.greed.worldgen.roads import DISTANCE_CAP, RoadMap
from shard.games.greed.worldgen.site_placer import BORDER_GAP
from shard.games.greed.worldgen.sites import SiteMap
from shard.games.greed.worldgen.streets import Streets
from shard.games.greed.worldgen.terrain import CLEARING, Distances, TerrainShaper
from shard.games.greed.worldgen.villages import CACHED_VILLAGES, VillageMap, Zone
from shard.games.greed.worldgen.wastes import Wastes


class Landmark(NamedTuple):
    name: str
    box: Box
    kind: str
    """Either "village", or how the site is placed."""


class WildLand:
    def __init__(self, seed: int, size: int, content: Content) -> None:
        self._villages = villages = VillageMap(seed, size, content)
        self._wastes = Wastes(size, villages, content)
        highway = Highway(seed, villages, self._wastes.width, content)
        self._roads = RoadMap(seed, villages, content)
        self._carrier_routes = CarrierRoutes(seed, content, villages, self._roads, self._wastes)
        self._noise = NoiseFields(seed)
        self._regions = Regions(content)
        self._terrain = TerrainShaper(self._regions, content)
        self._sites = SiteMap(seed, content, villages, self._roads, highway, self._noise, self._wastes)
        self._residents = Residents(seed, villages, highway, content)
        self._streets = Streets(seed, self._residents, content)
        self._enemies = Enemies(seed, villages, content)
        self._road_events = RoadEvents(seed, villages, self._roads, self._enemies, content)
        self._monuments = content.additions.monuments if content.additions else {}
        self._village_info = lru_cache(CACHED_VILLAGES)(self._describe_village)
        self._flags = Flags(content, villages, self._sites, self._terrain_of)
        self._quest_places = _places(self._quest_spawns())
        self._newcomers_together = content.land.villages.newcomers_together
        edge = tile_positions(content)[content.land.tiles.world_edge]
        self._outside = ChunkPlan(bytes([edge]) * CHUNK_SIDE**2, bytes(CHUNK_SIDE**2), (), ())

    def chunk(self, chunk_x: int, chunk_y: int) -> ChunkPlan:
        area = area_of(chunk_x, chunk_y)
        zone = (area.left // ZONE_SIDE, area.top // ZONE_SIDE)
        if not self._villages.has_zone(zone):
            return self._outside
        tiles, heights, distances = self._shape(area, zone)
        in_sites = (each for site in self._sites.in_zone(zone).sites for each in site.spawns)
        spawns = _within(area, (*self._residents.in_zone(zone), *in_sites))
        added = _within(area, self._additions(zone))
        taken = {(each.x, each.y) for each in added}
        spawns += (
            each for each in self._enemies.place(area, tiles, distances) if (each.x, each.y) not in taken
        )
        return ChunkPlan(
            tiles.tobytes(),
            heights.tobytes(),
            tuple(each for each in spawns + added if isinstance(each, UnitSpawn)),
            tuple(each for each in spawns if isinstance(each, TriggerSpawn)),
            tuple(each for each in spawns if isinstance(each, CacheSpawn)),
            tuple(each for each in added if isinstance(each, TriggerSpawn)),
        )

    def _additions(self, zone: Zone) -> Iterator[Spawn]:
        yield from (TriggerSpawn(site.x, site.y, FLAG, site.level) for site in self._flags.in_zone(zone))
        yield from self._road_events.in_zone(zone)
        name, x, y, level, region = self._village_info(zone)
        if trigger := self._monuments.get(region):
            for east, south in monument_offsets(self._villages.in_zone(zone).radius):
                yield TriggerSpawn(
                    x + east, y + south, trigger, level, (x, y), name=name[:MAX_NAME_CHARACTERS]
                )

    def _shape(self, area: Area, zone: Zone) -> tuple[Bytes, Bytes, Distances]:
        """A chunk's tiles and heights."""
        box = Box(area.left, area.top, area.left + CHUNK_SIDE - 1, area.top + CHUNK_SIDE - 1)
        village, layout = self._villages.in_zone(zone), self._sites.in_zone(zone)
        sites = [site for site in layout.sites if site.box.meets(box.grown(BORDER_GAP))]
        terraces = [(site.box.distance(area), site.elevation) for site in sites]
        tracks = [
            track.distance(area) for bounds, track in layout.tracks if bounds.meets(box.grown(CLEARING))
        ]
        far = np.full(CHUNK_SHAPE, DISTANCE_CAP, dtype=np.int64)
        distances = Distances(
            road=reduce(np.minimum, (road.distance(area) for road in self._roads.in_zone(zone)), far),
            track=reduce(np.minimum, tracks, far),
            village=village.tiles_outside(area.xs, area.ys),
            site=reduce(np.minimum, (distance for distance, _ in terraces), far),
        )
        fields = self._noise.fields(area, village)
        tiles, heights = self._terrain.shape(fields, distances, terraces)
        tiles = self._streets.build(village, area, distances, tiles)
        for site in sites:
            site.build(area, tiles, heights)
        return self._wastes.apply(area, fields, tiles), heights, distances

    def _terrain_of(self, zone: Zone) -> tuple[Bytes, Bytes]:
        tiles, heights = np.empty((2, ZONE_SIDE, ZONE_SIDE), dtype=np.uint8)
        for x, y in product(range(0, ZONE_SIDE, CHUNK_SIDE), repeat=2):
            area = area_of((zone[0] * ZONE_SIDE + x) // CHUNK_SIDE, (zone[1] * ZONE_SIDE + y) // CHUNK_SIDE)
            part = np.s_[y : y + CHUNK_SIDE, x : x + CHUNK_SIDE]
            tiles[part], heights[part], _ = self._shape(area, zone)
        return tiles, heights

    def start_for(self, account: int) -> tuple[int, int]:
        group, member = divmod(account - 1, self._newcomers_together)
        earlier_groups, village = divmod(group, len(self._villages.starting))
        spots = self._streets.starting_spots(self._villages.starting[village])
        return spots[(earlier_groups * self._newcomers_together + member) % len(spots)]

    def nearest_village(self, x: int, y: int) -> tuple[int, int]:
        village = self._villages.nearest(x, y)
        return village.x, village.y

    def locate(self, subject: str, x: int, y: int) -> tuple[int, int] | None:
        """What only scattered sites have is looked for in the zones round about, which is slower."""
        if subject == FLAG:
            return self._flags.nearest(x, y)
        places = self._quest_places.get(subject, [])
        if subject in self._residents.widespread:
            villages = map(self._residents.in_zone, self._villages.zones_around(x, y))
            places = places + [
                (each.x, each.y) for found in villages for each in found if each.trigger == subject
            ]
        elif not places and subject in self._sites.scattered_subjects:
            zones = map(self._sites.in_zone, self._villages.zones_around(x, y))
            places = _places(each for zone in zones for site in zone.sites for each in site.spawns)[subject]
        return min(places, key=lambda place: (place[0] - x) ** 2 + (place[1] - y) ** 2, default=None)

    def _quest_spawns(self) -> Iterator[Spawn]:
        for zone in self._residents.quest_zones:
            yield from self._residents.in_zone(zone)
        for layout in self._sites.with_quests.values():
            yield from (
                each for site in layout.sites if site.site.placed != "scattered" for each in site.spawns
            )

    def village_at(self, x: int, y: int) -> VillageInfo | None:
        zone = x // ZONE_SIDE, y // ZONE_SIDE
        return self._village_info(zone) if self._villages.has_zone(zone) else None

    def _describe_village(self, zone: Zone) -> VillageInfo:
        x, y, _ = village = self._villages.in_zone(zone)
        regions = self._regions.locate(self._noise.fields(area_of(x // CHUNK_SIDE, y // CHUNK_SIDE), village))
        region = self._regions.keys[regions[y % CHUNK_SIDE, x % CHUNK_SIDE]]
        return VillageInfo(self._villages.name(zone), x, y, self._villages.level_at(x, y), region)

    def holding_sites(self, x: int, y: int) -> list[HoldingSite]:
        return self._flags.in_zone((x // ZONE_SIDE, y // ZONE_SIDE))

    def scattered_sites(self, x: int, y: int) -> list[ScatteredSite]:
        return [
            ScatteredSite(each.site.name, each.box, each.level)
            for each in self._sites.in_zone((x // ZONE_SIDE, y // ZONE_SIDE)).sites
            if each.site.placed == "scattered"
        ]

    def carrier_route(self, number: int) -> Route | None:
        return self._carrier_routes.draw(number)

    def place_name(self, x: int, y: int) -> str:
        return self._villages.name(self._villages.nearest(x, y).zone)

    def landmarks(self, zone: Zone) -> Iterator[Landmark]:
        x, y, radius = self._villages.in_zone(zone)
        yield Landmark(self._villages.name(zone), Box(x, y, x, y).grown(radius), "village")
        for placed in self._sites.in_zone(zone).sites:
            yield Landmark(placed.site.name, placed.box, placed.site.placed)


def _within(area: Area, spawns: Iterable[Spawn]) -> list[Spawn]:
    return [
        each
        for each in spawns
        if 0 <= each.x - area.left < CHUNK_SIDE and 0 <= each.y - area.top < CHUNK_SIDE
    ]


def _places(spawns: Iterable[Spawn]) -> dict[str, list[tuple[int, int]]]:
    places = defaultdict(list)
    for spawn in spawns:
        if not isinstance(spawn, CacheSpawn):
            places[spawn.enemy if isinstance(spawn, UnitSpawn) else spawn.trigger].append((spawn.x, spawn.y))
    return places
