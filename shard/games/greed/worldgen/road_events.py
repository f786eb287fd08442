"""Ambushes, wrecks and travellers at even steps along each road. They stand on it, so they are in reach."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from shard.games.greed.content import Content
from shard.games.greed.content.schema.additions import RoadEvent
from shard.games.greed.worldgen.dice import Dice, Purpose
from shard.games.greed.worldgen.enemies import Enemies
from shard.games.greed.worldgen.geometry import tile_positions
from shard.games.greed.worldgen.land import Spawn, TriggerSpawn
from shard.games.greed.worldgen.roads import CACHED_ZONES, Road, RoadMap
from shard.games.greed.worldgen.villages import VillageMap, Zone

# Each enemy's tiles along the road from the event, on each edge in turn. They attack a few at a time.
POSTS = (1, -2, 11, -12, -10, 9, 3, -4)


class RoadEvents:
    def __init__(
        self, seed: int, villages: VillageMap, roads: RoadMap, enemies: Enemies, content: Content
    ) -> None:
        self._seed = seed
        self._villages = villages
        self._roads = roads
        self._enemies = enemies
        self._settings = content.additions and content.additions.roads
        self._road_tile = tile_positions(content)[content.land.tiles.road]
        self.in_zone = lru_cache(CACHED_ZONES)(self._find)

    def _find(self, zone: Zone) -> list[Spawn]:
        """All that is on the zone's roads, which run on into its neighbours."""
        if not self._settings:
            return []
        return [
            spawn
            for road in self._roads.in_zone(zone)
            for index in _even_steps(road, self._settings.spacing)
            for spawn in self._stage(road, index, list(self._settings.events.values()))
        ]

    def _stage(self, road: Road, index: int, events: list[RoadEvent]) -> Iterator[Spawn]:
        x, y = road.edge(index, is_high=False)
        distance = self._villages.distance_from_start(x, y)
        events = [
            each for each in events if each.weight and each.min_distance <= distance <= each.max_distance
        ]
        if not events:
            return
        event = events[Dice(self._seed, Purpose.ROAD_EVENT, x, y).weighted([each.weight for each in events])]
        if event.trigger:
            yield TriggerSpawn(x, y, event.trigger, self._villages.level_at_distance(distance))
        for number, fixed in enumerate([*event.posts, *[None] * event.enemies]):
            post = road.edge(index + POSTS[number], is_high=number % 2 == 0)
            dice = Dice(self._seed, Purpose.ROAD_ENEMY, x, y)  # One kind, so that it has one counter.
            if kind := fixed or self._enemies.pick_kind(dice, self._road_tile, distance, is_alone=False):
                yield self._enemies.spawn(*post, kind, distance, event.extra_levels)


def _even_steps(road: Road, spacing: int) -> list[int]:
    """The places along a road that part the walk between its villages into stretches of about `spacing`."""
    walked = np.cumsum(abs(np.diff(road.middles(), axis=0)).sum(axis=1))
    stretches = max(1, (int(walked[-1]) + spacing // 2) // spacing)
    places: list[int] = np.searchsorted(walked, walked[-1] * np.arange(1, stretches) // stretches).tolist()
    return places
