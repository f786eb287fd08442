from itertools import combinations, product
from math import dist

import numpy as np
import pytest

from shard.games.greed.worldgen.generator import make_land
from tests.support.greed.stitched_land import (
    CONTENT,
    KEYS,
    SAFE,
    TILES,
    WALKABLE,
    FloodFill,
    StitchedLand,
    square,
    stitched,
)

pytestmark = pytest.mark.slow

WORLDS = [(0, 512), (136, 512), (7, 768), (1, 1280)]
SUBJECTS = {step.subject for quest in CONTENT.quests.values() for step in quest.steps} - {None, "flag"}


@pytest.fixture(params=WORLDS, ids=str)
def world(request):
    return stitched(*request.param)


def walk_by_road(world):
    """Off roads and tracks, it treads only in villages and sites."""
    allowed = (np.isin(KEYS, ["road", "track", "bridge", "ash_road", "ash_bridge"]) | SAFE)[world.tiles]
    for _, (left, top, right, bottom), _ in world.landmarks:
        part = np.s_[top : bottom + 1, left : right + 1]
        allowed[part] = WALKABLE[world.tiles[part]]
    return FloodFill(world, allowed)


def test_roads_and_tracks_lead_to_every_quest(world):
    # A flag's site need not have a track.
    assert set(walk_by_road(world).follow_quests()) <= {"flag"}


def test_every_starting_village_has_its_own_early_sites(world):
    walk = walk_by_road(world)
    walk.keys = {"brass key"}
    walk.use_triggers()
    early = {step.subject for quest in CONTENT.quests.values() if quest.level <= 5 for step in quest.steps}
    for account, subject in product(range(1, 9 * 48, 48), early & SUBJECTS):
        start = world.land.start_for(account)
        place = world.land.locate(subject, *start)
        assert dist(start, place) < 130
        assert walk.touches(*place)


def test_in_the_default_world_the_quests_follow_one_road_into_stronger_land():
    land = make_land("wild", 2, 4096, CONTENT)
    start = land.start_for(1)
    end = land.locate("foreclosure", *start)
    spans = (range(min(a, b) // 256, max(a, b) // 256 + 1) for a, b in zip(start, end, strict=True))
    zones = list(product(*spans))
    assert len(zones) == 6
    world = StitchedLand(2, 4096, zones=zones)
    assert set(walk_by_road(world).follow_quests()) <= {"flag"}
    assert 1000 < min(dist(land.start_for(account), end) for account in range(1, 9 * 48, 48)) < 1200
    for quest in CONTENT.quests.values():
        place = land.locate(next(step.subject for step in quest.steps if step.subject), *start)
        near = [unit.level for unit in world.units if dist(place, (unit.x, unit.y)) < 50]
        assert abs(np.median(near) - quest.level) <= 4, quest.title


def test_gates_keep_out_a_mech_without_the_key():
    world = stitched(0, 512)
    walk = FloodFill(world, WALKABLE[world.tiles])
    locked = [world.land.locate(key, *walk.start) for key in ("strongbox", "mint_chest", "foreclosure")]
    behind_triggers = [world.land.locate(key, *walk.start) for key in ("pump_locker", "archive_chest")]
    assert not any(walk.touches(*place) for place in behind_triggers)
    walk.use_triggers()
    assert all(walk.touches(*place) for place in behind_triggers)
    assert not any(walk.touches(*place) for place in locked)


def test_the_smallest_worlds_have_room_for_every_quest():
    for seed in range(152, 160):
        land = make_land("wild", seed, 512, CONTENT)
        assert [subject for subject in SUBJECTS if not land.locate(subject, 0, 0)] == []


@pytest.mark.parametrize("size", [512, 1280, 2560])
def test_no_quest_leads_into_the_wastes(size):
    land = make_land("wild", 4, size, CONTENT)
    for x, y in (land.locate(subject, size // 2, size // 2) for subject in SUBJECTS):
        assert not TILES[square(land.chunk(x // 32, y // 32).tiles)[y % 32, x % 32]].wild


def test_locate_gives_the_nearest_place_where_the_subject_stands(world):
    spawns = [(each.enemy, each.x, each.y) for each in world.units]
    spawns += [(each.trigger, each.x, each.y) for each in world.triggers]
    for subject, here in product((*SUBJECTS, "teleporter"), [(0, 0), (300, 411)]):
        places = [(x, y) for key, x, y in spawns if key == subject]
        found = world.land.locate(subject, *here)
        assert found in places
        assert dist(here, found) == min(dist(here, place) for place in places)
    chest = next(each for each in world.triggers if each.trigger == "traveller_chest")
    assert world.land.locate(chest.trigger, chest.x + 1, chest.y) == (chest.x, chest.y)
    assert world.land.locate("unicorn", 0, 0) is None


def test_sites_lie_apart_and_well_inside_one_zone(world):
    boxes = [each.box for each in world.landmarks]
    assert not any(one.grown(2).meets(other) for one, other in combinations(boxes, 2))
    for left, top, right, bottom in (box.grown(16) for box in boxes):
        assert (left // 256, top // 256) == (right // 256, bottom // 256)


def test_enemies_and_caches_are_respawned_and_quests_soonest():
    world = stitched(1, 1280)
    assert all(each.rebuild_s > 0 for each in world.units + world.caches)
    assert max(unit.rebuild_s for unit in world.units if unit.enemy in SUBJECTS) <= 60
    factories = [each.box for each in world.landmarks if each.name == "Factory"]
    assert factories
    for left, top, right, bottom in factories:
        for spawns in (world.units, world.caches):
            assert sum(left <= each.x <= right and top <= each.y <= bottom for each in spawns) >= 3
    for spawn in world.triggers:
        assert (spawn.rebuild_s > 0) == (CONTENT.triggers[spawn.trigger].effect == "door")


def test_a_world_with_no_room_for_its_quests_is_refused():
    sites = CONTENT.sites | {f"fort_{number}": CONTENT.sites["fortress"] for number in range(100)}
    with pytest.raises(ValueError, match="no room for"):
        make_land("wild", 1, 512, CONTENT.model_copy(update={"sites": sites}))
