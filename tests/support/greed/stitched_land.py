"""Generated chunks joined into one map, and a flood fill that walks it as the starter mech would."""

from functools import cache
from graphlib import TopologicalSorter
from itertools import product

import numpy as np

from shard.games.greed.content import load_content
from shard.games.greed.worldgen.generator import make_land

CONTENT = load_content()
TILES = list(CONTENT.tiles.values())
KEYS = list(CONTENT.tiles)
STARTER = CONTENT.bases[CONTENT.rules.starter_base]
WALKABLE = np.array([tile.surface in STARTER.crosses for tile in TILES])
SAFE = np.array([tile.safe for tile in TILES])
STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def square(raw):
    return np.frombuffer(raw, np.uint8).reshape(32, 32)


class StitchedLand:
    """A wild world, or some of its zones with the rest left solid."""

    def __init__(self, seed, size, content=CONTENT, zones=None):
        self.size = size
        self.land = make_land("wild", seed, size, content)
        zones = zones or list(product(range(size // 256), repeat=2))
        self.tiles = np.full((size, size), KEYS.index("void"), np.uint8)
        self.heights = np.zeros((size, size), np.int8)
        self.units, self.triggers, self.caches = [], [], []
        for (zone_x, zone_y), column, row in product(zones, range(8), range(8)):
            x, y = zone_x * 8 + column, zone_y * 8 + row
            plan, part = self.land.chunk(x, y), np.s_[y * 32 : y * 32 + 32, x * 32 : x * 32 + 32]
            self.tiles[part], self.heights[part] = square(plan.tiles), square(plan.heights)
            self.units += plan.units
            self.triggers += plan.triggers + plan.added
            self.caches += plan.caches
        self.landmarks = [each for zone in zones for each in self.land.landmarks(zone)]
        villages = [each.box for each in self.landmarks if each.kind == "village"]
        self.villages = [self.land.nearest_village(box.left, box.top) for box in villages]


stitched = cache(StitchedLand)


class FloodFill:
    """Keeps to the allowed tiles, and goes round every trigger, wall, mine and fixed gun."""

    def __init__(self, world, allowed, start=None, steps=None):
        self.world = world
        self.start = start or world.land.start_for(1)
        self.keys = set()
        self._free = np.pad(allowed, 1)
        self._heights = np.pad(world.heights, 1).ravel()
        self._seen = np.zeros_like(self._free)
        self.reached = self._seen[1:-1, 1:-1]
        fixed = [unit for unit in world.units if CONTENT.bases[CONTENT.enemies[unit.enemy].base].fixed]
        for each in world.triggers + fixed:
            self._free[each.y + 1, each.x + 1] = False
        self._spread(*self.start, steps)

    def touches(self, x, y):
        return any(self.reached[y + south, x + east] for east, south in STEPS)

    def follow_quests(self):
        """What the quests point at and the mech cannot reach, with only the keys of the quests before."""
        missed, keys_after = [], {}
        order = TopologicalSorter({key: quest.after for key, quest in CONTENT.quests.items()}).static_order()
        for key in order:
            quest = CONTENT.quests[key]
            self.keys = set().union(*(keys_after[earlier] for earlier in quest.after))
            self.use_triggers()
            subjects = list(filter(None, (quest.giver, *(step.subject for step in quest.steps))))
            missed += [
                each for each in subjects if not self.touches(*self.world.land.locate(each, *self.start))
            ]
            found = {CONTENT.triggers[each].key for each in subjects if each in CONTENT.triggers}
            keys_after[key] = self.keys | found | {quest.key}
        return missed

    def use_triggers(self):
        while ways := [(x, y) for x, y in self._ways_on() if not self.reached[y, x]]:
            for place in ways:
                self._spread(*place)

    def _ways_on(self):
        for spawn in self.world.triggers:
            trigger, x, y = CONTENT.triggers[spawn.trigger], spawn.x, spawn.y
            if trigger.effect == "gate" and trigger.key in self.keys:
                beyond = ((x + east, y + south) for east, south in STEPS if self.reached[y - south, x - east])
                yield from ((x, y) for x, y in beyond if self._free[y + 1, x + 1])
            elif trigger.effect == "teleporter" and spawn.goal and self.touches(x, y):
                yield spawn.goal
            elif (
                trigger.effect == "door"
                and self.touches(x, y)
                and any(map(self._is_thrown, self._twins(spawn)))
            ):
                yield x, y

    def _twins(self, door):
        return (each for each in self.world.triggers if each.goal == door.goal)

    def _is_thrown(self, spawn):
        return CONTENT.triggers[spawn.trigger].effect == "switch" and self.touches(spawn.x, spawn.y)

    def _spread(self, x, y, steps=None):
        stride, free, seen = self.world.size + 2, self._free.ravel(), self._seen.ravel()
        front = np.array([(y + 1) * stride + x + 1])
        for _ in range(seen.size if steps is None else steps + 1):
            seen[front] = True
            ahead = front[:, None] + [-1, 1, -stride, stride]
            gentle = abs(self._heights[ahead] - self._heights[front, None]) <= STARTER.climb
            front = np.unique(ahead[free[ahead] & ~seen[ahead] & gentle])
            if not front.size:
                break
