import hashlib
import random
from collections import Counter
from itertools import pairwise, product
from math import dist
from statistics import mean

import numpy as np
import pytest

from shard.games.greed.worldgen.generator import SMALLEST_SIZES, make_land
from shard.games.greed.worldgen.version import GENERATOR_VERSION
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

LAST_SEED = 2**63 - 1
WORLDS = [(LAST_SEED, 512), (7, 768), (1, 1280)]


@pytest.fixture(params=WORLDS, ids=str)
def world(request):
    return stitched(*request.param)


def test_a_chunk_does_not_depend_on_what_was_asked_before():
    places = list(product(range(60, 72), repeat=2))
    first, second = (make_land("wild", 5, 4096, CONTENT) for _ in range(2))
    plans = {place: first.chunk(*place) for place in places}
    random.Random(5).shuffle(places)
    second.start_for(1)
    assert {place: second.chunk(*place) for place in places} == plans
    assert make_land("wild", 6, 4096, CONTENT).chunk(*places[0]) != plans[places[0]]


def test_the_generator_version_is_raised_when_the_land_changes():
    """Shipped content counts too: a change to where anything stands needs a new digest."""
    digest, without_additions = hashlib.sha256(), CONTENT.model_copy(update={"additions": None})
    for seed, size in [(1, 4096), (LAST_SEED, 65536)]:
        land = make_land("wild", seed, size, without_additions)
        places = [land.start_for(account) for account in (1, 100, 5000)]
        places += [land.nearest_village(0, size), *((x, x) for x in range(0, size, size // 50))]
        for x, y in places:
            plan = land.chunk(x // 32, y // 32)
            spots = [(each.x, each.y) for each in (*plan.units, *plan.triggers, *plan.caches)]
            digest.update(plan.tiles + plan.heights + repr((x, y, spots)).encode())
    assert (GENERATOR_VERSION, digest.hexdigest()[:16]) == (1, "6694ee8d37d4ff07")


@pytest.mark.parametrize("axis", [0, 1])
def test_borders_look_like_any_other_line(axis):
    world = stitched(1, 1280)
    for layer in (world.tiles, world.heights):
        changes = (np.diff(layer, axis=axis) != 0).mean(axis=1 - axis)
        assert changes[31::32].mean() < 1.15 * changes.mean()
        assert changes[255::256].mean() < 1.4 * changes.mean()


def test_roads_alone_join_every_village(world):
    walk = FloodFill(
        world, np.isin(KEYS, ["road", "bridge", "ash_road", "ash_bridge"])[world.tiles] | SAFE[world.tiles]
    )
    assert all(walk.reached[y, x] for x, y in world.villages)
    assert all(walk.touches(each.x, each.y) for each in world.triggers if SAFE[world.tiles[each.y, each.x]])


@pytest.mark.parametrize("lakes_below", [-100, 100])
def test_villages_and_quests_stay_joined_in_the_harshest_settings(lakes_below):
    settings = CONTENT.model_dump()
    land = settings["land"]
    land["water"] = {"lakes_below": lakes_below, "river_width": 12, "fords_below": -100}
    land["villages"] |= {"radius": 20, "starting_per_side": 1, "house_percent": 100, "extra_road_percent": 0}
    for region in land["regions"].values():
        region |= {"shore": "rock", "patches": [{"tile": "rock", "above": -100}], "cliffs_above": -100}
    world = StitchedLand(3, 768, CONTENT.model_validate(settings))
    walk = FloodFill(world, WALKABLE[world.tiles])
    assert [walk.reached[y, x] for x, y in world.villages] == [True] * 9
    assert walk.follow_quests() == []
    assert world.heights.max() <= 7


def test_each_zone_holds_one_whole_village_with_a_name_and_services(world):
    safe = SAFE[world.tiles]
    assert not safe[::256].any()
    assert not safe[:, ::256].any()
    assert {(x // 256, y // 256) for x, y in world.villages} == set(
        product(range(world.size // 256), repeat=2)
    )
    for village in world.villages:
        here = [
            each for each in world.triggers if safe[each.y, each.x] and dist(village, (each.x, each.y)) < 30
        ]
        triggers = [CONTENT.triggers[each.trigger] for each in here]
        assert {each.effect for each in triggers} == {"repair", "teleporter", "sign", "person", "shop"}
        goods = {find.item for each in triggers if each.shop for find in CONTENT.shops[each.shop].goods}
        assert goods >= {"ammunition", "repair_kit"}
        assert all(each.goal == (village if each.name else None) for each in here)


def test_no_two_villages_of_the_default_world_share_a_name():
    land = make_land("wild", 3, 4096, CONTENT)
    assert (
        len(
            {
                land.place_name(*land.nearest_village(x, y))
                for x, y in product(range(128, 4096, 256), repeat=2)
            }
        )
        == 256
    )


def test_the_dead_respawn_in_the_nearest_village(world):
    rng = random.Random(1)
    for _ in range(200):
        place = rng.randrange(world.size), rng.randrange(world.size)
        x, y = world.land.nearest_village(*place)
        assert dist(place, (x, y)) == min(dist(place, village) for village in world.villages)
        assert SAFE[world.tiles[y, x]]
    assert not {(each.x, each.y) for each in world.triggers} & set(world.villages)


def test_thousands_of_newcomers_get_a_safe_tile_each(world):
    starts = [world.land.start_for(account) for account in range(1, 3001)]
    assert len(set(starts) - {(each.x, each.y) for each in world.triggers}) == 3000
    assert all(SAFE[world.tiles[y, x]] for x, y in starts)
    assert all(dist(start, starts[0]) <= 12 for start in starts[:48])
    assert len({world.land.nearest_village(*start) for start in starts}) >= 4


def test_each_starting_village_has_a_first_find_and_fight_close_by(world):
    [first] = [quest for quest in CONTENT.quests.values() if not quest.after]
    chest = CONTENT.triggers[first.steps[0].subject]
    assert (first.giver, chest.effect, bool(chest.ambush)) == (None, "chest", True)
    assert any(find.base and find.percent == 100 for find in CONTENT.loot[chest.loot].finds)
    starts = {world.land.nearest_village(*world.land.start_for(account)) for account in range(1, 1000, 48)}
    for village in starts:
        walk = FloodFill(world, WALKABLE[world.tiles], village, steps=36)
        assert walk.touches(*world.land.locate(first.steps[0].subject, *village))
        near = [unit for unit in world.units if dist(village, (unit.x, unit.y)) <= 40]
        assert {CONTENT.enemies[unit.enemy].turret for unit in near} == {"rivet_gun"}
        assert max(unit.level for unit in near) <= 2


def test_spawns_stand_alone_on_tiles_that_suit_them(world):
    places = [(spawn.x, spawn.y) for spawn in world.units + world.triggers + world.caches]
    assert len(set(places)) == len(places)
    for unit in world.units:
        tile = TILES[world.tiles[unit.y, unit.x]]
        assert tile.surface in CONTENT.bases[CONTENT.enemies[unit.enemy].base].crosses
        assert not tile.safe
    assert all(WALKABLE[world.tiles[each.y, each.x]] for each in world.triggers + world.caches)
    assert 3.5 <= len(world.units) * 25**2 / world.size**2 <= 5.5


def test_the_outer_band_is_wild_but_for_its_villages():
    world = stitched(1, 1280)
    wild = np.array([tile.wild for tile in TILES])[world.tiles]
    tame = np.array([tile.safe or tile.surface == "solid" for tile in TILES])[world.tiles]
    band = np.ones_like(wild)
    band[64:-64, 64:-64] = False
    assert (wild | tame)[band].all()
    assert not wild[256:-256, 256:-256].any()
    assert (SAFE[world.tiles] & np.roll(wild, 1, axis=0)).any()


def test_enemies_grow_stronger_with_distance():
    land = make_land("wild", 2, 65536, CONTENT)
    home_x, home_y = land.start_for(1)
    levels, might = [], []
    for distance in (40, 700, 1200, 2000, 30000):
        places = [((home_x + distance) // 32, home_y // 32 + row) for row in range(-3, 4)]
        units = [unit for place in places for unit in land.chunk(*place).units]
        levels.append(mean(unit.level for unit in units))
        kinds = [CONTENT.enemies[unit.enemy] for unit in units if CONTENT.enemies[unit.enemy].weight]
        might.append(mean(CONTENT.bases[u.base].max_hp * CONTENT.turrets[u.turret].strength for u in kinds))
    assert all(near < far for near, far in pairwise(levels))
    assert all(near < far for near, far in pairwise(might[:-1]))
    assert round(levels[-1]) == CONTENT.rules.max_level


def test_packs_keep_to_the_roads():
    world = stitched(1, 1280)
    leaders = [unit for unit in world.units if CONTENT.enemies[unit.enemy].road_radius]
    paved = np.isin(world.tiles, [KEYS.index(key) for key in ("road", "bridge", "ash_road")])
    ys, xs = np.nonzero(paved | SAFE[world.tiles])  # A road runs on into its village.
    assert len(leaders) > 100
    for unit in leaders:
        assert (
            np.maximum(abs(xs - unit.x), abs(ys - unit.y)).min()
            <= CONTENT.enemies[unit.enemy].road_radius + 3
        )


def test_the_land_is_varied_and_still_packs_into_long_runs():
    world = stitched(1, 1280)
    assert {KEYS[tile] for tile in np.unique(world.tiles)} >= set(KEYS) - {"void", "ash_bridge"}
    assert world.heights.max() <= 7
    steps = abs(np.diff(world.heights))
    assert (steps == 1).sum() > (steps > 1).sum() > 1000
    patch_rows = (world.tiles.astype(int) * 8 + world.heights).reshape(-1, 16)
    assert 16 * (1 + (np.diff(patch_rows) != 0).sum(axis=1).mean()) < 50


@pytest.mark.parametrize("terrain", SMALLEST_SIZES)
@pytest.mark.parametrize("place", [(-1, 0), (0, -1), (16, 3), (3, 16)])
def test_beyond_the_world_is_solid_and_empty(terrain, place):
    plan = make_land(terrain, 1, 512, CONTENT).chunk(*place)
    assert [TILES[tile].surface for tile in plan.tiles] == ["solid"] * 1024
    assert (plan.heights, plan.units, plan.triggers) == (bytes(1024), (), ())


def test_open_land_is_flat_and_may_end_inside_a_chunk():
    land = make_land("open", 1, 41, CONTENT)
    plan = land.chunk(1, 0)
    assert WALKABLE[square(plan.tiles)].tolist() == [[True] * 9 + [False] * 23] * 32
    assert (plan.heights, plan.units, plan.triggers) == (bytes(1024), (), ())
    assert land.nearest_village(3, 40) == (20, 20)
    assert land.locate("repair_pad", 3, 40) is None


def test_open_land_spreads_accounts_evenly():
    land = make_land("open", 1, 100, CONTENT)
    squares = Counter((x // 25, y // 25) for x, y in map(land.start_for, range(1, 3201)))
    assert set(squares) == set(product(range(4), repeat=2))
    assert all(150 < count < 250 for count in squares.values())


@pytest.mark.parametrize(
    ("terrain", "seed", "size", "cause"),
    [
        ("wild", 1, 256, "from 512 to 65536"),
        ("wild", 1, 600, "multiple of 256"),
        ("open", 1, 15, "from 16 to 65536"),
        ("open", 1, 65537, "from 16 to 65536"),
        ("wild", -1, 512, "seed"),
        ("wild", 2**63, 512, "seed"),
        ("flat", 1, 512, "wild or open"),
    ],
)
def test_impossible_worlds_are_refused(terrain, seed, size, cause):
    with pytest.raises(ValueError, match=cause):
        make_land(terrain, seed, size, CONTENT)
