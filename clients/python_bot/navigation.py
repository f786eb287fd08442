"""The client's copy of the step rule, and every bot's path search. The server is authoritative."""

import heapq
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol, Self, TypeVar

from clients.python_bot.actions import DirectionName
from clients.python_bot.limits import MAX_UNKNOWN_DEPTH
from clients.python_bot.view import Entity, View
from protocol.greed import Kind
from protocol.greed.notices import Thing
from protocol.view import OFFSETS as OFFSETS

DIRECTIONS: tuple[DirectionName, ...] = ("north", "east", "south", "west")

# What the search expects a step to cost. Cheaper steps make it greedy: quicker, but its paths are longer.
STEP_COST = 3
_BEFORE_ALL = -1e6

Place = tuple[int, int]


class Terrain(Protocol):
    @property
    def surface(self) -> str: ...

    @property
    def height(self) -> int: ...


T = TypeVar("T", bound=Terrain)


def effects_of(view: View, unit: Entity | Thing) -> dict[str, int]:
    """Those of its powerup, and of a rare base or turret. It may be the catalog's own, so change nothing."""
    effects: dict[str, int] = view.content("items", unit.powerup)["effects"] if unit.powerup else {}
    for table, key in ("bases", unit.base), ("turrets", unit.turret):
        if key and (rare := view.content(table, key).get("rare")):
            effects = effects | {name: effects.get(name, 0) + more for name, more in rare["effects"].items()}
    return effects


@dataclass(slots=True)
class Mobility:
    """The terrain that a unit can cross, by its base and its powerup. It mirrors the core's `can_step`."""

    surfaces: list[str]
    climb: int

    @classmethod
    def of(cls, view: View, unit: Entity | Thing) -> Self:
        base = view.content("bases", unit.base)
        effects = effects_of(view, unit)
        surfaces = [*base["crosses"], "water"] if effects.get("amphibious") else base["crosses"]
        return cls(surfaces, base["climb"] + effects.get("climb", 0))

    def can_step(self, start: Terrain | None, end: Terrain) -> bool:
        """An unknown `start` is taken to be level with the `end`."""
        if start is None:
            return end.surface in self.surfaces
        # A unit whose pontoons have run out can wade ashore.
        is_crossable = end.surface in self.surfaces or end.surface == start.surface == "water"
        return is_crossable and abs(end.height - start.height) <= self.climb


def find_path(
    start: Place,
    goal: Place,
    mobility: Mobility,
    terrain_at: Callable[[int, int], T | None],
    enter: Callable[[Place, T | None], tuple[float, Place] | None],
    *,
    limit: int,
    slack: int = 0,
    bumps_goal: bool = False,
    or_nearest: bool = False,
    exact: int = 0,
) -> list[Place] | None:
    """A*: the tiles to move into, to get within `slack` steps of a goal. It expands up to `limit` tiles.

    `enter` is asked about each tile that the terrain allows or that is unknown. It returns the step's cost
    and where the unit lands, or None if it may not go there. With `bumps_goal`, something stands on the goal,
    and the last move is into that. With `or_nearest`, a failed search leads as near as it got. The search
    is greedy, except within `exact` tiles of the start, where it finds every cheap detour.
    """
    goal_x, goal_y = goal
    queue: list[tuple[float, float, Place, int]] = [(0, 0, start, 0)]
    costs: dict[Place, float] = {start: 0}
    parents: dict[Place, tuple[Place, Place]] = {}
    closed: set[Place] = set()
    while queue and len(closed) < limit:
        _, cost, place, depth = heapq.heappop(queue)
        if place in closed:
            continue
        closed.add(place)
        x, y = place
        if abs(goal_x - x) + abs(goal_y - y) <= slack or depth >= MAX_UNKNOWN_DEPTH:
            break
        here = terrain_at(x, y)
        for entered in (x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y):
            if entered in closed:
                continue
            there = terrain_at(entered[0], entered[1])
            if bumps_goal and entered == goal:
                total, landing = cost + STEP_COST, goal
            elif (there is None or mobility.can_step(here, there)) and (step := enter(entered, there)):
                total, landing = cost + step[0], step[1]
            else:
                continue
            if landing not in costs or total < costs[landing]:
                costs[landing], parents[landing] = total, (place, entered)
                across, down = abs(goal_x - landing[0]), abs(goal_y - landing[1])
                # The last term keeps a path near the diagonal, where most detours are free.
                estimate = STEP_COST * (across + down) + 0.3 * (across if across > down else down)
                if exact and max(abs(landing[0] - start[0]), abs(landing[1] - start[1])) < exact:
                    estimate = _BEFORE_ALL
                heapq.heappush(queue, (total + estimate, total, landing, depth + 1 if there is None else 0))
    else:
        if not or_nearest:
            return None
        place = min(costs, key=partial(steps, goal))
    path = []
    while place != start:
        place, entered = parents[place]
        path.append(entered)
    return path[::-1]


def open_directions(view: View) -> list[DirectionName]:
    """Where the mech can step now."""
    start, mobility, taken = place_of(view.me), Mobility.of(view, view.me), occupied(view)
    here = view.tile(*start)
    return [
        direction_of(start, place)
        for place in _neighbours(start)
        if place not in taken and (there := view.tile(*place)) and mobility.can_step(here, there)
    ]


@dataclass
class Wanderer:
    """Keeps a heading for a while, which gets it much further than random steps would."""

    rng: random.Random
    turn_chance: float
    heading: DirectionName | None = None

    def choose(self, view: View) -> DirectionName | None:
        if not (directions := open_directions(view)):
            return None
        if self.heading not in directions or self.rng.random() < self.turn_chance:
            self.heading = self.rng.choice(directions)
        return self.heading


def step_towards(view: View, goal: Place) -> DirectionName | None:
    """The first step of a shortest path within the view, to bump into or step on a goal."""
    start, radius, taken = place_of(view.me), view.catalog["view_radius"], occupied(view)

    def enter(place: Place, tile: Terrain | None) -> tuple[float, Place] | None:
        is_in_view = max(abs(place[0] - start[0]), abs(place[1] - start[1])) <= radius
        return (STEP_COST + 1, place) if tile and is_in_view and place not in taken else None

    mobility, limit = Mobility.of(view, view.me), (2 * radius + 1) ** 2
    path = find_path(start, goal, mobility, view.tile, enter, limit=limit, bumps_goal=goal in taken)
    return direction_of(start, path[0]) if path else None


def occupied(view: View) -> dict[Place, Entity]:
    """All that stands in the way. Loot does not."""
    loot = Kind.LOOT
    return {(each.x, each.y): each for each in view.entities.values() if each.kind != loot}


def place_of(entity: Entity) -> Place:
    return entity.x, entity.y


def direction_of(start: Place, neighbour: Place) -> DirectionName:
    return DIRECTIONS[OFFSETS.index((neighbour[0] - start[0], neighbour[1] - start[1]))]


def steps(first: Place, second: Place) -> int:
    return abs(first[0] - second[0]) + abs(first[1] - second[1])


def places_in_reach(view: View, start: Place) -> list[Place]:
    """Where the mech could deploy from `start`, nearest first, were the tiles free and fit."""
    barriers = {
        (each.x, each.y)
        for each in view.entities.values()
        if each.kind == Kind.TRIGGER
        or (each.kind == Kind.HOSTILE and not each.turret and view.content("bases", each.base)["fixed"])
    }
    reached, edge = [start], [start]
    for _ in range(view.me.reach):
        beyond = dict.fromkeys(place for here in edge for place in _neighbours(here))
        edge = [
            place
            for place in beyond
            if place not in reached and (tile := view.tile(*place)) and tile.surface != "solid"
        ]
        reached += edge
        edge = [place for place in edge if place not in barriers]
    return reached[1:]


def _neighbours(place: Place) -> list[Place]:
    return [(place[0] + dx, place[1] + dy) for dx, dy in OFFSETS]
