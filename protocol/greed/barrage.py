"""The tiles that a boss is about to shell. The core packs them into the `goal` of the mech in question."""

from itertools import product
from typing import NamedTuple, Self


class Barrage(NamedTuple):
    """It hits the mech, and its units, that stand on its tiles after that player's next `turns` moves."""

    x: int
    y: int
    turns: int
    radius: int
    is_cross: bool
    """If so it covers only the row and the column of its centre."""

    @classmethod
    def unpack(cls, goal: int) -> Self | None:
        """Between two barrages the goal only counts turns, and has no radius."""
        radius = goal >> 40 & 0xFF
        barrage = cls(goal & 0xFFFF, goal >> 16 & 0xFFFF, goal >> 32 & 0xFF, radius, bool(goal >> 48 & 1))
        return barrage if radius else None

    def tiles(self) -> set[tuple[int, int]]:
        return {
            (self.x + dx, self.y + dy)
            for dx, dy in product(range(-self.radius, self.radius + 1), repeat=2)
            if abs(dx) + abs(dy) <= self.radius and not (self.is_cross and dx and dy)
        }
