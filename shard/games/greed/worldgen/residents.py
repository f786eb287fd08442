"""Who and what stands in each village: on its square first, then along its streets."""

from functools import lru_cache
from itertools import product

from shard.games.greed.content import Content
from shard.games.greed.worldgen.dice import Dice, Purpose
from shard.games.greed.worldgen.highway import Highway
from shard.games.greed.worldgen.land import TriggerSpawn
from shard.games.greed.worldgen.roads import CACHED_ZONES
from shard.games.greed.worldgen.villages import VillageMap, Zone

_QUARTERS = ((1, -1), (-1, -1), (1, 1), (-1, 1))
# No two touch, and none is on a street, so they never close a way.
RESIDENT_OFFSETS = [
    (east * across, south * down)
    for (across, down), (east, south) in product(
        ((3, 3), (6, 2), (2, 6), (9, 2), (2, 9), (12, 2), (2, 12)), _QUARTERS
    )
]


def monument_offsets(radius: int) -> list[tuple[int, int]]:
    """On the square, and beside the end of each street, where no resident or house can be."""
    return [(-2, -4), (radius, 2), (-2, radius), (-radius, -2), (2, -radius)]


class Residents:
    def __init__(self, seed: int, villages: VillageMap, highway: Highway, content: Content) -> None:
        self._seed = seed
        self._villages = villages
        self._highway = highway
        self._settings = content.land.villages
        residents = self._settings.residents
        self.widespread = {each.trigger for each in residents if each.placed in ("everywhere", "scattered")}
        on_highway = [highway.zone_at(each.distance) for each in residents if each.placed == "highway"]
        self.quest_zones = dict.fromkeys((*(village.zone for village in villages.starting), *on_highway))
        self.in_zone = lru_cache(CACHED_ZONES)(self._populate)

    def _populate(self, zone: Zone) -> list[TriggerSpawn]:
        village = self._villages.in_zone(zone)
        distance = self._villages.distance_from_start(village.x, village.y)
        triggers = [
            each.trigger
            for each in self._settings.residents
            if each.placed == "everywhere"
            or (each.placed == "start" and self._villages.is_starting(zone))
            or (each.placed == "highway" and self._highway.zone_at(each.distance) == zone)
        ]
        scattered = [
            each.trigger
            for each in self._settings.residents
            if each.placed == "scattered" and each.distance <= distance
        ]
        dice = Dice(self._seed, Purpose.RESIDENT, *zone)
        for _ in range(min(self._settings.scattered_residents, len(scattered))):
            triggers.append(scattered.pop(dice.below(len(scattered))))
        level = self._villages.level_at(village.x, village.y)
        return [
            TriggerSpawn(village.x + east, village.y + south, trigger, level)
            for trigger, (east, south) in zip(triggers, RESIDENT_OFFSETS, strict=False)
        ]
