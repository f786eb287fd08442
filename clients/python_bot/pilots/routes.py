"""Finding a path over remembered land, and on into the unknown, which is assumed to be open."""

import random
from collections import deque
from collections.abc import Sequence
from itertools import islice, product

from clients.python_bot.limits import MAX_FAR_SEARCH, MAX_NEAR_SEARCH
from clients.python_bot.navigation import (
    DIRECTIONS,
    STEP_COST,
    Mobility,
    Place,
    Wanderer,
    direction_of,
    find_path,
    open_directions,
    place_of,
    steps,
)
from clients.python_bot.pilots.commands import Candidates, Command, do
from clients.python_bot.pilots.context import Context
from clients.python_bot.pilots.known_map import KnownTile
from protocol.view import OFFSETS

# What passing something adds to a path's cost.
ALLY_PENALTY, UNIT_PENALTY, MINE_PENALTY, DOOR_PENALTY, WALL_PENALTY = 8, 24, 40, 30, 120
GARRISON_PENALTY = 30
STEPS_CHECKED = 14
SWITCH_STEPS = 24
TURN_CHANCE = 0.04


def search(
    ctx: Context, goal: Place, slack: int, limit: int, *, opens_doors: bool = True
) -> list[Place] | None:
    """The tiles to move into, to get within `slack` steps of a goal. The goal itself may be a trigger."""
    known_map, penalties, size = ctx.memory.known_map, _penalties(ctx), ctx.view.catalog["size"]
    landmarks, mobility = known_map.landmarks, Mobility.of(ctx.view, ctx.me)

    def enter(place: Place, tile: KnownTile | None) -> tuple[float, Place] | None:
        if tile is None and not (0 <= place[0] < size and 0 <= place[1] < size):
            return None
        cost = STEP_COST if tile is None else tile.cost + penalties.get(place, 0)
        if place not in landmarks:
            return cost, place
        landing = _landing_of(ctx, place, opens_doors)
        return (cost + DOOR_PENALTY, landing) if landing else None

    bumps = goal in landmarks or goal in ctx.occupants
    return find_path(
        ctx.here, goal, mobility, known_map.tile, enter, limit=limit, slack=slack, bumps_goal=bumps
    )


def _landing_of(ctx: Context, place: Place, opens_doors: bool) -> Place | None:
    effect = ctx.memory.known_map.landmarks[place].effect
    if ctx.memory.avoids(("passage", place)):
        return None
    if effect == "teleporter":
        return ctx.memory.known_map.twin_of(place)
    return place if effect == "gate" or (effect == "door" and opens_doors) else None


def _penalties(ctx: Context) -> dict[Place, int]:
    penalties = dict.fromkeys(_watched_by_garrisons(ctx), GARRISON_PENALTY)
    penalties |= {place_of(each): WALL_PENALTY for each in ctx.garrisons}
    penalties |= {place_of(each): ALLY_PENALTY for each in ctx.allies}
    penalties |= {place_of(each): UNIT_PENALTY for each in ctx.strangers}
    for hostile in ctx.hostiles:
        penalties[place_of(hostile)] = UNIT_PENALTY if hostile.turret else WALL_PENALTY
        if hostile.turret and ctx.appraiser.turret(hostile)["explodes"]:
            penalties |= {(hostile.x + dx, hostile.y + dy): MINE_PENALTY for dx, dy in OFFSETS}
    return penalties


def _watched_by_garrisons(ctx: Context) -> set[Place]:
    """Where a garrison would see the mech, or the mech would fire on it in passing."""
    watched = set()
    for guard in ctx.garrisons:
        radius = max(ctx.appraiser.base(guard)["vision"], ctx.appraiser.reach(ctx.me))
        square = product(range(-radius, radius + 1), repeat=2)
        watched |= {(guard.x + dx, guard.y + dy) for dx, dy in square if abs(dx) + abs(dy) <= radius}
    return watched


def step_into(ctx: Context, place: Place) -> Command:
    return do.move(direction_of(ctx.here, place))


def approach(ctx: Context, goal: Place, slack: int = 0) -> Command | None:
    """A step towards something close by, if there is a short path to it with no door to open."""
    path = search(ctx, goal, slack, MAX_NEAR_SEARCH, opens_doors=False)
    if not path or len(path) > 2 * steps(ctx.here, goal) + 10:
        return None
    return step_into(ctx, path[0])


def step_away(ctx: Context, threat: Place) -> Candidates:
    for direction in open_directions(ctx.view):
        dx, dy = OFFSETS[DIRECTIONS.index(direction)]
        if steps((ctx.me.x + dx, ctx.me.y + dy), threat) > steps(ctx.here, threat):
            yield do.move(direction)


def is_behind_gate(ctx: Context, place: Place) -> bool:
    """Whether the way there is through a gate or a teleporter, where units cannot follow the mech."""
    landmarks = ctx.memory.known_map.landmarks
    if not any(landmarks[place_of(each)].effect in ("gate", "teleporter") for each in ctx.triggers):
        return False
    return any(each in landmarks for each in search(ctx, place, 0, MAX_NEAR_SEARCH, opens_doors=False) or ())


class Router:
    """Keeps its path from turn to turn, until the goal changes or something is seen to block it."""

    def __init__(self, rng: random.Random) -> None:
        self._goal: Place | None = None
        self._path: deque[Place] = deque()
        self._wanderer = Wanderer(rng, TURN_CHANCE, "north")

    @property
    def path(self) -> Sequence[Place]:
        return self._path

    def walk(self, ctx: Context, goal: Place, slack: int = 0) -> Candidates:
        """Yields nothing once it is there, or if there is no path."""
        memory = ctx.memory
        if steps(ctx.here, goal) <= slack or memory.avoids(("goal", goal)):
            return
        if self._path and self._path[0] == ctx.here:
            self._path.popleft()
        if goal != self._goal or not self._is_clear(ctx):
            self._goal, self._path = goal, deque(search(ctx, goal, slack, MAX_FAR_SEARCH) or ())
        if not self._path:
            memory.avoid(("goal", goal), 30)
            return
        for place in islice(self._path, STEPS_CHECKED):
            if (landmark := memory.known_map.landmarks.get(place)) and landmark.effect == "door":
                yield from self._open(ctx, place)
                break
        ahead = self._path[0]
        if ahead != goal and ahead in memory.known_map.landmarks:
            memory.keeps_trying(("passage", ahead), patience=8, cooldown=60)
        yield step_into(ctx, ahead)

    def roam(self, ctx: Context) -> Candidates:
        if ctx.garrisons:
            yield from step_away(ctx, place_of(ctx.garrisons[0]))
        direction = self._wanderer.choose(ctx.view)
        yield do.move(direction) if direction else do.wait()

    def _open(self, ctx: Context, door: Place) -> Candidates:
        for switch in ctx.memory.known_map.find("switch", door):
            if steps(switch, door) > SWITCH_STEPS:
                break
            if (step := approach(ctx, switch)) and ctx.memory.keeps_trying(("switch", switch), 40, 40):
                yield step

    def _is_clear(self, ctx: Context) -> bool:
        if not self._path or steps(ctx.here, self._path[0]) != 1:
            return False
        known_map, mobility = ctx.memory.known_map, Mobility.of(ctx.view, ctx.me)
        if self._path[0] in ctx.occupants and self._path[0] != self._goal:
            return False
        if any(ctx.steps_to(each) <= 3 for each in ctx.hostiles[:1]):
            return False
        if not _watched_by_garrisons(ctx).isdisjoint(islice(self._path, STEPS_CHECKED)):
            return False
        last = known_map.tile(*ctx.here)
        for place in islice(self._path, STEPS_CHECKED):
            if (tile := known_map.tile(*place)) is None or place == self._goal:
                break
            if not mobility.can_step(last, tile):
                return False
            if place in known_map.landmarks:
                return _landing_of(ctx, place, True) is not None
            last = tile
        return True
