"""Finding a way over remembered land, and on into the unknown, which is assumed to be open."""

from collections import deque
from itertools import islice

from clients.python_bot.navigation import (
    DIRECTIONS,
    STEP_COST,
    Mobility,
    Place,
    direction_of,
    find_path,
    open_directions,
    place_of,
    steps,
)
from clients.python_bot.pilots.chart import KnownTile
from clients.python_bot.pilots.commands import Command, Ideas, do
from clients.python_bot.pilots.scene import Scene
from protocol.view import OFFSETS

# What passing something adds to a way's cost.
ALLY_TOLL, UNIT_TOLL, MINE_TOLL, DOOR_TOLL, WALL_TOLL = 8, 24, 40, 30, 120
NEAR_SEARCH, FAR_SEARCH = 500, 40_000
STEPS_CHECKED = 14
SWITCH_STEPS = 24
TURN_CHANCE = 0.04


def search(
    scene: Scene, goal: Place, slack: int, limit: int, *, opens_doors: bool = True
) -> list[Place] | None:
    """The tiles to move into, to get within `slack` steps of a goal. The goal itself may be a trigger."""
    chart, tolls, size = scene.memory.chart, _tolls(scene), scene.view.catalog["size"]
    landmarks, mobility = chart.landmarks, Mobility.of(scene.view, scene.me)

    def enter(place: Place, tile: KnownTile | None) -> tuple[float, Place] | None:
        if tile is None and not (0 <= place[0] < size and 0 <= place[1] < size):
            return None
        cost = STEP_COST if tile is None else tile.cost + tolls.get(place, 0)
        if place not in landmarks:
            return cost, place
        landing = _way_through(scene, place, opens_doors)
        return (cost + DOOR_TOLL, landing) if landing else None

    bumps = goal in landmarks or goal in scene.occupants
    return find_path(
        scene.here, goal, mobility, chart.tile, enter, limit=limit, slack=slack, bumps_goal=bumps
    )


def _way_through(scene: Scene, place: Place, opens_doors: bool) -> Place | None:
    effect = scene.memory.chart.landmarks[place].effect
    if scene.memory.shuns(("way", place)):
        return None
    if effect == "teleporter":
        return scene.memory.chart.twin_of(place)
    return place if effect == "gate" or (effect == "door" and opens_doors) else None


def _tolls(scene: Scene) -> dict[Place, int]:
    tolls = {place_of(each): ALLY_TOLL for each in scene.allies}
    tolls |= {place_of(each): UNIT_TOLL for each in scene.strangers}
    for hostile in scene.hostiles:
        tolls[place_of(hostile)] = UNIT_TOLL if hostile.turret else WALL_TOLL
        if hostile.turret and scene.appraiser.turret(hostile)["explodes"]:
            tolls |= {(hostile.x + dx, hostile.y + dy): MINE_TOLL for dx, dy in OFFSETS}
    return tolls


def step_into(scene: Scene, place: Place) -> Command:
    return do.move(direction_of(scene.here, place))


def approach(scene: Scene, goal: Place, slack: int = 0) -> Command | None:
    """A step towards something close by, if there is a short way to it with no door to open."""
    way = search(scene, goal, slack, NEAR_SEARCH, opens_doors=False)
    if not way or len(way) > 2 * steps(scene.here, goal) + 10:
        return None
    return step_into(scene, way[0])


class Router:
    """Keeps its way from turn to turn, until the goal changes or something is seen to block it."""

    def __init__(self) -> None:
        self._goal: Place | None = None
        self._way: deque[Place] = deque()
        self._heading = 0

    def walk(self, scene: Scene, goal: Place, slack: int = 0) -> Ideas:
        """Yields nothing once it is there, or if there is no way."""
        memory = scene.memory
        if steps(scene.here, goal) <= slack or memory.shuns(("goal", goal)):
            return
        if self._way and self._way[0] == scene.here:
            self._way.popleft()
        if goal != self._goal or not self._is_clear(scene):
            self._goal, self._way = goal, deque(search(scene, goal, slack, FAR_SEARCH) or ())
        if not self._way:
            memory.shun(("goal", goal), 30)
            return
        for place in islice(self._way, STEPS_CHECKED):
            if (landmark := memory.chart.landmarks.get(place)) and landmark.effect == "door":
                yield from self._open(scene, place)
                break
        ahead = self._way[0]
        if ahead != goal and ahead in memory.chart.landmarks:
            memory.persists(("way", ahead), patience=8, rest=60)
        yield step_into(scene, ahead)

    def roam(self, scene: Scene) -> Ideas:
        ways = open_directions(scene.view)
        if ways and (DIRECTIONS[self._heading] not in ways or scene.memory.rng.random() < TURN_CHANCE):
            self._heading = DIRECTIONS.index(scene.memory.rng.choice(ways))
        yield do.move(DIRECTIONS[self._heading]) if ways else do.wait()

    def _open(self, scene: Scene, door: Place) -> Ideas:
        for switch in scene.memory.chart.find("switch", door):
            if steps(switch, door) > SWITCH_STEPS:
                break
            if (step := approach(scene, switch)) and scene.memory.persists(("switch", switch), 40, 40):
                yield step

    def _is_clear(self, scene: Scene) -> bool:
        if not self._way or steps(scene.here, self._way[0]) != 1:
            return False
        chart, mobility = scene.memory.chart, Mobility.of(scene.view, scene.me)
        if self._way[0] in scene.occupants and self._way[0] != self._goal:
            return False
        if any(scene.steps_to(each) <= 3 for each in scene.hostiles[:1]):
            return False
        last = chart.tile(*scene.here)
        for place in islice(self._way, STEPS_CHECKED):
            if (tile := chart.tile(*place)) is None or place == self._goal:
                break
            if not mobility.can_step(last, tile):
                return False
            if place in chart.landmarks:
                return _way_through(scene, place, True) is not None
            last = tile
        return True
