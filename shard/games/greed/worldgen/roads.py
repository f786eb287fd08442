"""Roads between the villages of neighbouring zones.

Each village has a road that leads one zone closer to the centre, so all are joined; others add loops.
A road never turns back and never leaves its two zones.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from shard.games.greed.content import Content
from shard.games.greed.worldgen.dice import Dice, Purpose
from shard.games.greed.worldgen.geometry import Area, Box, Ints
from shard.games.greed.worldgen.noise import FRACTION_BITS, ONE, ease
from shard.games.greed.worldgen.villages import VillageMap, Zone

HALF_WIDTH = 1
STRAIGHT_END = 22  # Longer than any village's radius, so a road arrives on its street.
BEND_LENGTH = 44
BEND_REACH = 11
DISTANCE_CAP = 48  # Distances are cut off here, closer than any road comes to a third zone.
CACHED_ZONES = 256
STRETCH = 8


class Road(NamedTuple):
    """For each tile along its direction from `start`, the span that the road covers across it."""

    southward: bool
    start: int
    low: Ints
    high: Ints

    def distance(self, area: Area) -> Ints:
        """Roughly how far each tile is from it, and exactly 0 on it."""
        along, across = (area.ys, area.xs) if self.southward else (area.xs, area.ys)
        index = np.minimum(np.maximum(along - self.start, 0), len(self.low) - 1)
        beside: Ints = np.maximum(self.low[index] - across, across - self.high[index])
        return np.maximum(beside, abs(along - self.start - index))

    def middles(self) -> Ints:
        """A row of x and y for each tile along it."""
        along, across = self.start + np.arange(len(self.low)), (self.low + self.high) // 2
        return np.stack((across, along) if self.southward else (along, across), axis=1)

    def edge(self, index: int, *, is_high: bool) -> tuple[int, int]:
        """The outermost tile on one side, so far along it."""
        along, across = self.start + index, (self.high if is_high else self.low).item(index)
        return (across, along) if self.southward else (along, across)

    def boxes(self) -> Ints:
        """A row like a `Box` for each short stretch."""
        firsts = np.arange(0, len(self.low), STRETCH)
        low, high = np.minimum.reduceat(self.low, firsts), np.maximum.reduceat(self.high, firsts)
        begin, end = self.start + firsts, self.start + np.minimum(firsts + STRETCH, len(self.low)) - 1
        return np.stack((low, begin, high, end) if self.southward else (begin, low, end, high), axis=1)

    def bounds(self) -> Box:
        low, high, end = int(self.low.min()), int(self.high.max()), self.start + len(self.low) - 1
        return Box(low, self.start, high, end) if self.southward else Box(self.start, low, end, high)


def trace_track(southward: bool, one_end: tuple[int, int], other_end: tuple[int, int]) -> Road:
    """Two tiles wide, and with one easy bend."""
    ends = sorted((y, x) if southward else (x, y) for x, y in (one_end, other_end))
    (start, start_across), (end, end_across) = ends
    progress = np.arange(end - start + 2, dtype=np.int64) * ONE // (end - start + 1)
    middle = start_across + ((end_across - start_across) * ease(progress) + ONE // 2 >> FRACTION_BITS)
    here, ahead = middle[:-1], middle[1:]
    return Road(southward, start, np.minimum(here, ahead), np.maximum(here, ahead) + 1)


class RoadMap:
    def __init__(self, seed: int, villages: VillageMap, content: Content) -> None:
        self._seed = seed
        self._villages = villages
        self._extra_percent = content.land.villages.extra_road_percent
        self.in_zone = lru_cache(CACHED_ZONES)(self._find_roads)

    def _find_roads(self, zone: Zone) -> list[Road]:
        x, y = zone
        pairs = (((x - 1, y), zone), ((x, y - 1), zone), (zone, (x + 1, y)), (zone, (x, y + 1)))
        return [self._trace(first, second) for first, second in pairs if self._are_joined(first, second)]

    def _are_joined(self, first: Zone, second: Zone) -> bool:
        return (self._villages.has_zone(first) and self._villages.has_zone(second)) and (
            self._towards_home(first) == second
            or self._towards_home(second) == first
            or (self._villages.is_starting(first) and self._villages.is_starting(second))
            or Dice(self._seed, Purpose.EXTRA_ROAD, *first, *second).chance(self._extra_percent)
        )

    def _towards_home(self, zone: Zone) -> Zone:
        (x, y), (home_x, home_y) = zone, self._villages.home_zone
        step_x, step_y = (home_x > x) - (home_x < x), (home_y > y) - (home_y < y)
        if step_x and (not step_y or Dice(self._seed, Purpose.ROAD_HOME, *zone).chance(50)):
            return x + step_x, y
        return x, y + step_y

    def _trace(self, first: Zone, second: Zone) -> Road:
        southward = first[0] == second[0]
        ends = [self._villages.in_zone(zone) for zone in (first, second)]
        (start, start_across), (end, end_across) = (
            (village.y, village.x) if southward else (village.x, village.y) for village in ends
        )
        winding = end - start - 2 * STRAIGHT_END
        progress = (
            np.clip(np.arange(end - start + 2, dtype=np.int64) - STRAIGHT_END, 0, winding) * ONE // winding
        )

        dice = Dice(self._seed, Purpose.ROAD_BEND, *first, *second)
        bends = winding // BEND_LENGTH
        swerves = np.array([0, *(dice.within(BEND_REACH) for _ in range(bends - 1)), 0, 0], dtype=np.int64)
        bend, fraction = np.divmod(progress * bends, ONE)
        swerve = swerves[bend] * ONE + (swerves[bend + 1] - swerves[bend]) * ease(fraction)
        middle = start_across + ((end_across - start_across) * ease(progress) + swerve >> FRACTION_BITS)
        # Each span reaches the next one's middle, so even a steep stretch has no diagonal gap.
        here, ahead = middle[:-1], middle[1:]
        return Road(
            southward, start, np.minimum(here, ahead) - HALF_WIDTH, np.maximum(here, ahead) + HALF_WIDTH
        )
