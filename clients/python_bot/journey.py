"""Travel to a far place, step by step and without I/O, over land that may not have been seen yet."""

from collections import deque
from functools import partial
from itertools import pairwise
from typing import Literal

from clients.python_bot.actions import DirectionName
from clients.python_bot.fights import close_enemies, is_attacking
from clients.python_bot.limits import MAX_FAR_SEARCH, MAX_POCKET_SEARCH, MAX_STEPS_ASTRAY
from clients.python_bot.navigation import (
    STEP_COST,
    Mobility,
    Place,
    direction_of,
    find_path,
    occupied,
    place_of,
    steps,
)
from clients.python_bot.pilots.known_map import ROAD_COST, KnownMap, KnownTile
from clients.python_bot.view import View
from protocol.greed import Kind

Stop = Literal["arrived", "enemy", "no_way", "destroyed", "cancelled"]

# A road is also the safer way, so it is prized above the time that it saves.
PRIZED_ROAD_COST = 1
# What passing something adds to a path's cost. The path ends at a door, a gate or an enemy.
UNIT_PENALTY, OBSTACLE_PENALTY = 8, 60
# It plans again after so many steps, as the land that has come into view may have a road.
STEPS_PER_PLAN = 8


class Traveller:
    """Keep one for a session, since it remembers the land. It attacks, bumps and opens nothing."""

    def __init__(self, view: View) -> None:
        self.goal: Place | None = None
        """None unless it is on its way."""
        self.stopped: Stop | None = None
        """Why the last journey ended."""
        self._view = view
        self._known_map = KnownMap()
        self._path: deque[Place] = deque()
        self._met: dict[int, bool] = {}
        """The enemies that were close at the start, with their packs, and whether any was attacking."""
        self._deaths = self._nearest = self._steps_astray = self._steps_planned = 0

    @property
    def path(self) -> list[Place]:
        """The tiles that it means to walk, as far as it has planned."""
        return list(self._path)

    def look(self) -> None:
        """Remember the land in view. Travel does so by itself."""
        triggers = [each for each in self._view.entities.values() if each.kind == Kind.TRIGGER]
        self._known_map.update(self._view, triggers)

    def start(self, goal: Place) -> None:
        """Enemies that are close already, and those beside them, stop it only if they begin to attack."""
        view = self._view
        self.goal, self.stopped, self._path = goal, None, deque()
        close = close_enemies(view)
        is_attacked = any(is_attacking(view, each) for each in close)
        self._met = {each.id: is_attacked for one in close for each in close_enemies(view, place_of(one))}
        self._deaths, self._nearest, self._steps_astray = view.me.deaths, steps(place_of(view.me), goal), 0

    def cancel(self) -> None:
        if self.goal:
            self._stop("cancelled")

    def next_step(self, place: Place | None = None) -> DirectionName | None:
        """The move to send, or None once it has `stopped`. `place` is where unconfirmed moves should lead."""
        if self.goal is None:
            return None
        here = place or place_of(self._view.me)
        if reason := self._reason_to_stop(here, self.goal):
            self._stop(reason)
            return None
        self._steps_planned -= 1
        return direction_of(here, self._path.popleft())

    def _stop(self, reason: Stop) -> None:
        self.goal, self.stopped, self._path = None, reason, deque()

    def _reason_to_stop(self, here: Place, goal: Place) -> Stop | None:
        """If there is none, the path begins with a step that can be taken."""
        view, away = self._view, steps(here, goal)
        if view.me.deaths != self._deaths or not view.me.hp:
            return "destroyed"
        if away == 0 or (away == 1 and goal in occupied(view) and goal != place_of(view.me)):
            return "arrived"
        if any(
            each.id not in self._met or is_attacking(view, each) > self._met[each.id]
            for each in close_enemies(view, here)
        ):
            return "enemy"
        self._steps_astray = self._steps_astray + 1 if away >= self._nearest else 0
        self._nearest = min(self._nearest, away)
        self.look()
        penalties = self._penalties()
        if not self._is_clear(here, penalties):
            self._path, self._steps_planned = deque(self._plan(here, goal, penalties)), STEPS_PER_PLAN
        is_stuck = not self._path or penalties.get(self._path[0]) == OBSTACLE_PENALTY
        return "no_way" if is_stuck or self._steps_astray > MAX_STEPS_ASTRAY else None

    def _penalties(self) -> dict[Place, int]:
        view = self._view
        return {
            place: OBSTACLE_PENALTY if each.kind == Kind.TRIGGER or view.is_hostile(each) else UNIT_PENALTY
            for place, each in occupied(view).items()
            if each is not view.me
        }

    def _is_clear(self, here: Place, penalties: dict[Place, int]) -> bool:
        if self._steps_planned <= 0 or not self._path or steps(here, self._path[0]) != 1:
            return False
        mobility = Mobility.of(self._view, self._view.me)
        tiles = [self._known_map.tile(*place) for place in (here, *self._path)[:STEPS_PER_PLAN]]
        return self._path[0] not in penalties and all(
            end is None or mobility.can_step(start, end) for start, end in pairwise(tiles)
        )

    def _plan(self, here: Place, goal: Place, penalties: dict[Place, int]) -> list[Place]:
        view, known_map = self._view, self._known_map
        size, radius, mobility = view.catalog["size"], view.catalog["view_radius"], Mobility.of(view, view.me)

        def enter(place: Place, tile: KnownTile | None) -> tuple[float, Place] | None:
            if tile is None:
                return (STEP_COST, place) if 0 <= min(place) <= max(place) < size else None
            if (landmark := known_map.landmarks.get(place)) and landmark.effect not in ("door", "gate"):
                return None
            cost = PRIZED_ROAD_COST if tile.cost == ROAD_COST else STEP_COST
            return cost + (OBSTACLE_PENALTY if landmark else penalties.get(place, 0)), place

        search = partial(find_path, mobility=mobility, terrain_at=known_map.tile, enter=enter)
        is_taken = goal in penalties or goal in known_map.landmarks
        is_shut_off = (tile := known_map.tile(*goal)) is not None and not (
            (is_taken or tile.surface in mobility.surfaces) and search(goal, here, limit=MAX_POCKET_SEARCH)
        )
        if is_shut_off and steps(here, goal) <= 2 * radius:
            known_only = partial(search, enter=lambda place, tile: tile and enter(place, tile))
            return known_only(here, goal, limit=MAX_POCKET_SEARCH, or_nearest=True) or []
        slack = 2 * radius * is_shut_off
        return search(here, goal, limit=MAX_FAR_SEARCH, slack=slack, bumps_goal=is_taken, exact=radius) or []
