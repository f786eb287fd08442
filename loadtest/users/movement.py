"""Cheap pathfinding: short paths, searched once and then followed.

The SDK's pilots find better paths, but think for far longer than one user in thousands may.
"""

import math
import random

from clients.python_bot.actions import DirectionName
from clients.python_bot.navigation import (
    STEP_COST,
    Mobility,
    Place,
    Terrain,
    direction_of,
    find_path,
    occupied,
    place_of,
    steps,
)
from clients.python_bot.view import View
from protocol.greed import Kind

# Enough to get round a house or a pond.
SEARCHED_TILES = 60
STRIDE_TILES = 10
# Half of what the search expects, which makes it greedy. A tile with a unit on it costs three times that.
FREE_COST, CROWDED_COST = STEP_COST / 2, 3 * STEP_COST / 2


def find_short_path(view: View, goal: Place) -> list[Place]:
    """The tiles to move into, last first. It leads to the goal, or as near as a short search gets."""
    taken = occupied(view)

    def enter(place: Place, tile: Terrain | None) -> tuple[float, Place] | None:
        if tile is None:
            return None
        if place not in taken:
            return FREE_COST, place
        return None if taken[place].kind == Kind.TRIGGER else (CROWDED_COST, place)

    start, mobility, bumps = place_of(view.me), Mobility.of(view, view.me), goal in taken
    path = find_path(
        start, goal, mobility, view.tile, enter, limit=SEARCHED_TILES, bumps_goal=bumps, or_nearest=True
    )
    return (path or [])[::-1]


class Navigator:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._bearing = rng.uniform(0, math.tau)
        self._goal: Place | None = None
        self._path: list[Place] = []
        self._is_roaming = False

    def towards(self, view: View, goal: Place) -> DirectionName | None:
        """None if no step brings it nearer."""
        if goal != self._goal or not self._is_on_path(view):
            self._goal, self._path, self._is_roaming = goal, find_short_path(view, goal), False
        return self._next(view)

    def roam(self, view: View) -> DirectionName | None:
        """Keep a bearing until the land forbids it, so that a crowd fans out."""
        if not (self._is_roaming and self._is_on_path(view)):
            x = view.me.x + round(STRIDE_TILES * math.cos(self._bearing))
            y = view.me.y + round(STRIDE_TILES * math.sin(self._bearing))
            self._goal, self._path, self._is_roaming = None, find_short_path(view, (x, y)), True
            if not self._path or steps(self._path[0], (x, y)) > STRIDE_TILES // 2:
                self.veer()
        return self._next(view)

    def veer(self) -> None:
        self._bearing += self._rng.uniform(-2, 2)

    def head_for(self, view: View, place: Place) -> None:
        self._bearing = math.atan2(place[1] - view.me.y, place[0] - view.me.x)

    def _is_on_path(self, view: View) -> bool:
        """Not after a step that was blocked, or that slipped past someone."""
        here = view.me.x, view.me.y
        return bool(self._path) and self._path.pop() == here and bool(self._path)

    def _next(self, view: View) -> DirectionName | None:
        if not self._path:
            return None
        return direction_of(place_of(view.me), self._path[-1])
