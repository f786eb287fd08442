"""Randomness without state: each roll is a hash of the seed, a purpose and a place."""

from bisect import bisect_right
from enum import IntEnum
from itertools import accumulate

MASK_64 = 2**64 - 1


class Purpose(IntEnum):
    """Keeps rolls at the same place independent. The values are part of the generator's version."""

    NOISE = 1
    VILLAGE_SITE = 2
    HOUSE = 3
    ROAD_HOME = 4
    EXTRA_ROAD = 5
    ROAD_BEND = 6
    ENEMY = 7
    START = 8
    HIGHWAY = 9
    SITE = 10
    RESIDENT = 11
    NAME = 12
    FIELD = 13
    ROAD_EVENT = 14
    ROAD_ENEMY = 15
    CONTRACT = 20
    CARRIER = 21


class Dice:
    """Small rolls cut from one 64-bit hash: keep the product of their sides far below 2**64."""

    def __init__(self, seed: int, purpose: Purpose, *place: int) -> None:
        self._bits = 0
        for part in (seed, purpose, *place):
            self._bits = _splitmix64(self._bits ^ part)

    def below(self, sides: int) -> int:
        self._bits, roll = divmod(self._bits, sides)
        return roll

    def within(self, reach: int) -> int:
        return self.below(2 * reach + 1) - reach

    def chance(self, percent: int) -> bool:
        return self.below(100) < percent

    def weighted(self, weights: list[int]) -> int:
        """A position in the list."""
        totals = list(accumulate(weights))
        return bisect_right(totals, self.below(totals[-1]))


def _splitmix64(bits: int) -> int:
    bits = (bits + 0x9E3779B97F4A7C15) & MASK_64
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & MASK_64
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & MASK_64
    return bits ^ bits >> 31
