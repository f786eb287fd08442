"""Where the villages are: one in each zone, and the starting ones in a square of zones at the centre."""

from itertools import product
from math import isqrt
from typing import NamedTuple

import numpy as np

from shard.games.greed.content import Content
from shard.games.greed.land.dice import Dice, Purpose
from shard.games.greed.land.grid import Ints
from shard.games.greed.land.plan import ZONE_SIDE

# A centre stays 72 tiles from its zone's border. Nothing about a village reaches that far, so a chunk
# needs to know only its own zone's.
MAX_OFFSET = 56

Zone = tuple[int, int]


class Village(NamedTuple):
    x: int
    y: int
    radius: int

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
        self._zones = range(size // ZONE_SIDE)
        middle = len(self._zones) // 2
        self.home_zone = (middle, middle)
        side = min(self._settings.starting_per_side, len(self._zones))
        self._starting_zones = range(middle - side // 2, middle - side // 2 + side)
        home = self.in_zone(self.home_zone)
        self.starting = sorted(
            (self.in_zone((x, y)) for x, y in product(self._starting_zones, repeat=2)),
            key=lambda village: village.squared_distance(home.x, home.y),
        )

    def has_zone(self, zone: Zone) -> bool:
        return zone[0] in self._zones and zone[1] in self._zones

    def is_starting(self, zone: Zone) -> bool:
        return zone[0] in self._starting_zones and zone[1] in self._starting_zones

    def in_zone(self, zone: Zone) -> Village:
        dice = Dice(self._seed, Purpose.VILLAGE_SITE, *zone)
        x, y = (index * ZONE_SIDE + ZONE_SIDE // 2 + dice.within(MAX_OFFSET) for index in zone)
        return Village(
            x, y, self._settings.starting_radius if self.is_starting(zone) else self._settings.radius
        )

    def nearest(self, x: int, y: int) -> Village:
        # The own zone's village is at most 261 tiles away, and one two zones off at least 328.
        columns, rows = (self._zones_around(position) for position in (x, y))
        villages = (self.in_zone(zone) for zone in product(columns, rows))
        return min(villages, key=lambda village: village.squared_distance(x, y))

    def distance_from_start(self, x: int, y: int) -> int:
        return isqrt(min([(x - start_x) ** 2 + (y - start_y) ** 2 for start_x, start_y, _ in self.starting]))

    def _zones_around(self, position: int) -> range:
        zone = min(max(position // ZONE_SIDE, 0), self._zones[-1])
        return self._zones[max(zone - 1, 0) : zone + 2]
