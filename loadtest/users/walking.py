"""Cheap legs: short ways, searched once and then followed.

The SDK's pilots find better ways, but think for far longer than one user in thousands may.
"""

import heapq
import math
import random

from clients.python_bot.actions import DirectionName
from clients.python_bot.navigation import DIRECTIONS, Place, steps
from clients.python_bot.view import View
from protocol.greed import Kind
from protocol.view import OFFSETS

# Enough to get round a house or a pond.
SEARCHED_TILES = 60
STRIDE_TILES = 10
CROWD_TOLL = 2

_DIRECTION_OF = dict(zip(OFFSETS, DIRECTIONS, strict=True))


def find_way(view: View, goal: Place) -> list[Place]:
    """The tiles to move into, last first. It leads to the goal, or as near as a short search gets."""
    me, tile_at = view.me, view.tile
    base = view.content("bases", me.base)
    crosses, climb = base["crosses"], base["climb"]
    kinds = {(each.x, each.y): each.kind for each in view.entities.values()}
    start = best = me.x, me.y
    if (ground := tile_at(*start)) is None:
        return []
    nearest = steps(start, goal)
    came = {start: start}
    queue = [(0, 0, start, ground.height)]
    for _ in range(SEARCHED_TILES):
        if not queue or best == goal:
            break
        _, cost, here, height = heapq.heappop(queue)
        for dx, dy in OFFSETS:
            if (place := (here[0] + dx, here[1] + dy)) in came:
                continue
            kind = kinds.get(place, Kind.LOOT)
            if place == goal and kind != Kind.LOOT:
                came[goal], best = here, goal
                break
            tile = tile_at(*place)
            if (
                not tile
                or kind == Kind.TRIGGER
                or tile.surface not in crosses
                or abs(tile.height - height) > climb
            ):
                continue
            came[place] = here
            total, left = cost + (1 if kind == Kind.LOOT else 1 + CROWD_TOLL), steps(place, goal)
            if left < nearest:
                best, nearest = place, left
            heapq.heappush(queue, (total + 2 * left, total, place, tile.height))
    way = []
    while best != start:
        way.append(best)
        best = came[best]
    return way


class Legs:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._bearing = rng.uniform(0, math.tau)
        self._goal: Place | None = None
        self._way: list[Place] = []
        self._is_roaming = False

    def towards(self, view: View, goal: Place) -> DirectionName | None:
        """None if no step brings it nearer."""
        if goal != self._goal or not self._is_on_way(view):
            self._goal, self._way, self._is_roaming = goal, find_way(view, goal), False
        return self._next(view)

    def roam(self, view: View) -> DirectionName | None:
        """Keep a bearing until the land forbids it, so that a crowd fans out."""
        if not (self._is_roaming and self._is_on_way(view)):
            x = view.me.x + round(STRIDE_TILES * math.cos(self._bearing))
            y = view.me.y + round(STRIDE_TILES * math.sin(self._bearing))
            self._goal, self._way, self._is_roaming = None, find_way(view, (x, y)), True
            if not self._way or steps(self._way[0], (x, y)) > STRIDE_TILES // 2:
                self.veer()
        return self._next(view)

    def veer(self) -> None:
        self._bearing += self._rng.uniform(-2, 2)

    def head_for(self, view: View, place: Place) -> None:
        self._bearing = math.atan2(place[1] - view.me.y, place[0] - view.me.x)

    def _is_on_way(self, view: View) -> bool:
        """Not after a step that was blocked, or that slipped past someone."""
        here = view.me.x, view.me.y
        return bool(self._way) and self._way.pop() == here and bool(self._way)

    def _next(self, view: View) -> DirectionName | None:
        if not self._way:
            return None
        return _DIRECTION_OF[self._way[-1][0] - view.me.x, self._way[-1][1] - view.me.y]
