from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest

from shard.games.greed.content.checks.sites import post_problems
from shard.games.greed.worldgen.generator import make_land
from shard.games.greed.worldgen.roads import RoadMap
from shard.games.greed.worldgen.villages import VillageMap
from tests.support.greed.stitched_land import CONTENT, KEYS, WALKABLE, FloodFill, StitchedLand, stitched

pytestmark = pytest.mark.slow

WITHOUT = CONTENT.model_copy(update={"additions": None})
ROADS = np.isin(KEYS, ["road", "bridge", "ash_road", "ash_bridge"])


def added_in(zones, seed=1, size=1280):
    new, old = (make_land("wild", seed, size, content) for content in (CONTENT, WITHOUT))
    for (zone_x, zone_y), column, row in product(zones, range(8), range(8)):
        after, before = (land.chunk(8 * zone_x + column, 8 * zone_y + row) for land in (new, old))
        assert (after.tiles, after.heights, after.triggers) == (before.tiles, before.heights, before.triggers)
        yield from (*after.added, *set(after.units).difference(before.units))


def test_something_of_the_local_level_happens_on_a_road_every_60_to_80_tiles():
    world, villages = stitched(1, 1280), VillageMap(1, 1280, CONTENT)
    zones = [(2, 2), (3, 2), (4, 2), (4, 3), (4, 1), (3, 1), (3, 3)]
    on_roads = [each for each in added_in(zones) if ROADS[world.tiles[each.y, each.x]]]
    assert all(-4 <= each.level - villages.level_at(each.x, each.y) <= 1 for each in on_roads)
    places, gaps = np.array([(each.x, each.y) for each in on_roads]), []
    roads = RoadMap(1, villages, CONTENT)
    for road in (*roads.in_zone((3, 2)), *roads.in_zone((4, 2))):
        middles = road.middles()
        walked = np.concatenate(([0], np.cumsum(abs(np.diff(middles, axis=0)).sum(axis=1))))
        beside = walked[abs(middles[:, None] - places).max(axis=2).min(axis=1) <= 2]
        events = np.split(beside, np.flatnonzero(np.diff(beside) > 15) + 1)
        gaps += [far - near for near, far in pairwise([0, *(each.mean() for each in events), walked[-1]])]
    assert 60 <= np.mean(gaps) <= 80
    assert all(50 <= gap <= 90 for gap in gaps)


def test_each_village_has_the_monuments_of_its_region_and_its_name():
    world = stitched(1, 1280)
    villages = [world.land.village_at(*place) for place in world.villages]
    assert [(each.x, each.y) for each in villages] == world.villages
    assert [each.name for each in villages] == [world.land.place_name(*place) for place in world.villages]
    assert len({each.region for each in villages}) >= 4
    monuments = Counter((each.name, each.trigger) for each in world.triggers if each.name)
    assert monuments == {(each.name, f"monument_{each.region}"): 5 for each in villages}
    assert world.land.village_at(1280, 0) is None


def test_posts_in_pits_are_found_and_in_a_world_that_has_them_they_are_moved():
    assert list(post_problems(CONTENT)) == []
    hill = CONTENT.sites["battery_hill"]
    with_pits = hill.model_copy(
        update={"marks": {key: mark for key, mark in hill.marks.items() if key != "t"}}
    )
    content = CONTENT.model_copy(update={"sites": CONTENT.sites | {"battery_hill": with_pits}})
    assert [each.cause[:16] for each in post_problems(content)] == ["row 4, column 7:", "row 4, column 13"]

    x, y = make_land("wild", 1, 512, content).locate("hill_gun", 0, 0)
    world = StitchedLand(1, 512, content, zones=[(x // 256, y // 256)])
    walk = FloodFill(world, WALKABLE[world.tiles], world.land.village_at(x, y)[1:3])
    tanks = [
        each for each in world.units if each.enemy == "bandit_tank" and abs(each.x - x) + abs(each.y - y) < 15
    ]
    assert [walk.reached[each.y, each.x] for each in tanks] == [True, True]
