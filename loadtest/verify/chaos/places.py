"""Where a fault run's bots play: corners between four zones with enemies near, and detours to get things."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import product

from clients.python_bot.navigation import Place
from core_ext.engine.engine import CHUNK_SIDE, ZONE_SIDE
from loadtest.limits import MAX_ENEMY_LEVEL
from shard.games.greed.content import Content
from shard.games.greed.worldgen.generator import make_land
from shard.games.greed.worldgen.land import Land
from shard.games.greed.worldgen.world_plan import WorldPlan

WALK_RADIUS = 4
LEAST_WALKABLE_SHARE = 0.8
ENEMY_RADIUS = 8
# Of each kind of trigger, bots visit this many of those nearest to a starting village.
VISITED = {"chest": 3, "shop": 2, "person": 1}


def find_corners(plan: WorldPlan, content: Content, rng: random.Random) -> list[Place]:
    land = make_land(plan.terrain, plan.seed, plan.size, content)
    borders = range(ZONE_SIDE, plan.size, ZONE_SIDE)
    corners = [corner for corner in product(borders, borders) if _is_good_corner(land, content, corner)]
    rng.shuffle(corners)
    return corners


def find_detours(plan: WorldPlan, content: Content) -> list[Place]:
    land = make_land(plan.terrain, plan.seed, plan.size, content)
    x, y = land.start_for(1)
    detours: list[Place] = []
    for effect, count in VISITED.items():
        found = [land.locate(key, x, y) for key, each in content.triggers.items() if each.effect == effect]
        detours += sorted(filter(None, found), key=lambda at: abs(at[0] - x) + abs(at[1] - y))[:count]
    return detours


def _is_good_corner(land: Land, content: Content, corner: Place) -> bool:
    chunk = cache(land.chunk)
    mech, tiles = content.bases[content.rules.starter_base], list(content.tiles.values())
    heights = []
    for x, y in _square(corner, WALK_RADIUS):
        plan, index = chunk(x // CHUNK_SIDE, y // CHUNK_SIDE), y % CHUNK_SIDE * CHUNK_SIDE + x % CHUNK_SIDE
        if tiles[plan.tiles[index]].surface in mech.crosses:
            heights.append(plan.heights[index])
    if len(heights) < LEAST_WALKABLE_SHARE * (2 * WALK_RADIUS) ** 2:
        return False
    return max(heights) - min(heights) <= mech.climb and any(
        unit.level <= MAX_ENEMY_LEVEL
        and max(abs(unit.x - corner[0]), abs(unit.y - corner[1])) <= ENEMY_RADIUS
        for place in _square((corner[0] // CHUNK_SIDE, corner[1] // CHUNK_SIDE), 1)
        for unit in chunk(*place).units
    )


def _square(corner: Place, radius: int) -> Iterator[Place]:
    x, y = corner
    return product(range(x - radius, x + radius), range(y - radius, y + radius))
