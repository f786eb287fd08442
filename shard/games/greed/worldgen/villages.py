"""Where the villages are: one in each zone, and the starting ones in a square of zones at the centre."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count, product
from math import gcd, isqrt
from typing import NamedTuple

import numpy as np

from core_ext.engine.engine import ZONE_SIDE
from shard.games.greed.content import Content
from shard.games.greed.worldgen.dice import Dice, Purpose
from shard.games.greed.worldgen.geometry import Ints

# A centre stays 72 tiles from its zone's border. Nothing about a village reaches that far, so a chunk
# needs to know only its own zone's.
CENTRE_JITTER = 56
CACHED_VILLAGES = 1024

Zone = tuple[int, int]


class Village(NamedTuple):
    x: int
    y: int
    radius: int

    @property
    def zone(self) -> Zone:
        return self.x // ZONE_SIDE, self.y // ZONE_SIDE

    def tiles_outside(self, xs: Ints, ys: Ints) -> Ints:
        """Distance from the village's octagon, negative inside. One step changes it by at most 1."""
        across, down = abs(xs - self.x), abs(ys - self.y)
        distance: Ints = np.maximum(np.maximum(across, down), (across + down) * 5 // 7)
        return distance - self.radius

    def squared_distance(self, x: int, y: int) -> int:
        return (x - self.x) ** 2 + (y - self.y) ** 2


class VillageMap:
    def __init__(self, seed: int, size: int, content: Content) -> None:
        self._seed = seed
        self._settings = content.land.villages
        self._tiles_per_level = content.land.danger.tiles_per_level
        self._max_level = content.rules.max_level
        self.in_zone = lru_cache(CACHED_VILLAGES)(self._place_village)
        self.zones = range(size // ZONE_SIDE)
        middle = len(self.zones) // 2
        self.home_zone = (middle, middle)
        side = min(self._settings.starting_per_side, len(self.zones))
        self.starting_zones = range(middle - side // 2, middle - side // 2 + side)
        home = self.in_zone(self.home_zone)
        self.starting = sorted(
            (self.in_zone((x, y)) for x, y in product(self.starting_zones, repeat=2)),
            key=lambda village: village.squared_distance(home.x, home.y),
        )

    def has_zone(self, zone: Zone) -> bool:
        return zone[0] in self.zones and zone[1] in self.zones

    def is_starting(self, zone: Zone) -> bool:
        return zone[0] in self.starting_zones and zone[1] in self.starting_zones

    def _place_village(self, zone: Zone) -> Village:
        dice = Dice(self._seed, Purpose.VILLAGE_SITE, *zone)
        x, y = (index * ZONE_SIDE + ZONE_SIDE // 2 + dice.within(CENTRE_JITTER) for index in zone)
        return Village(
            x, y, self._settings.starting_radius if self.is_starting(zone) else self._settings.radius
        )

    def name(self, zone: Zone) -> str:
        """Zones step through all the names by a stride, so none repeats until all are used."""
        starts, ends = self._settings.name_starts, self._settings.name_ends
        names = len(starts) * len(ends)
        stride = next(stride for stride in count(names * 5 // 13) if gcd(stride, names) == 1)
        number = Dice(self._seed, Purpose.NAME).below(names) + stride * (zone[1] * len(self.zones) + zone[0])
        end, start = divmod(number % names, len(starts))
        return starts[start] + ends[end]

    def zones_around(self, x: int, y: int) -> Iterator[Zone]:
        return product(self._lines_around(x), self._lines_around(y))

    def nearest(self, x: int, y: int) -> Village:
        # The own zone's village is at most 261 tiles away, and one two zones off at least 328.
        villages = map(self.in_zone, self.zones_around(x, y))
        return min(villages, key=lambda village: village.squared_distance(x, y))

    def level_at(self, x: int, y: int) -> int:
        return self.level_at_distance(self.distance_from_start(x, y))

    def level_at_distance(self, distance: int) -> int:
        return min(1 + distance // self._tiles_per_level, self._max_level)

    def distance_from_start(self, x: int, y: int) -> int:
        return isqrt(min([(x - start_x) ** 2 + (y - start_y) ** 2 for start_x, start_y, _ in self.starting]))

    def _lines_around(self, position: int) -> range:
        zone = min(max(position // ZONE_SIDE, 0), self.zones[-1])
        return self.zones[max(zone - 1, 0) : zone + 2]
