import hashlib
import random
from collections import Counter
from dataclasses import astuple
from functools import cache
from itertools import pairwise, product
from math import dist
from statistics import mean

import numpy as np
import pytest

from shard.games.greed.content import load_content
from shard.games.greed.land import GENERATOR_VERSION, MIN_SIZE, make_land

CONTENT = load_content()
TILES = list(CONTENT.tiles.values())
KEYS = list(CONTENT.tiles)
STARTER = CONTENT.bases[CONTENT.rules.starter_base]
WALKABLE = np.array([tile.surface in STARTER.crosses for tile in TILES])
SAFE = np.array([tile.safe for tile in TILES])
LAST_SEED = 2**63 - 1
WORLDS = [(0, 512), (LAST_SEED, 512), (7, 768), (1, 1280)]


class World:
    """All of a small wild world, stitched together."""

    def __init__(self, seed, size, content=CONTENT):
        self.size = size
        self.land = make_land("wild", seed, size, content)
        rows = [[self.land.chunk(x, y) for x in range(size // 32)] for y in range(size // 32)]
        self.tiles = np.block([[square(plan.tiles) for plan in row] for row in rows])
        self.heights = np.block([[square(plan.heights) for plan in row] for row in rows]).astype(int)
        self.units = [unit for row in rows for plan in row for unit in plan.units]
        self.pads = [pad for row in rows for plan in row for pad in plan.triggers]
        self.villages = [self.land.nearest_village(pad.x, pad.y) for pad in self.pads]

    def flood(self, allowed):
        """The tiles that the starter mech reaches from the first start, over the allowed kinds of tile."""
        free = allowed[self.tiles]
        for pad in self.pads:
            free[pad.y, pad.x] = False
        stride = self.size + 2
        unseen, heights = np.pad(free, 1).ravel(), np.pad(self.heights, 1).ravel()
        x, y = self.land.start_for(1)
        front = np.array([(y + 1) * stride + x + 1])
        while front.size:
            unseen[front] = False
            steps = front[:, None] + [-1, 1, -stride, stride]
            possible = unseen[steps] & (abs(heights[steps] - heights[front, None]) <= STARTER.climb)
            front = np.unique(steps[possible])
        return free & ~unseen.reshape(stride, stride)[1:-1, 1:-1]


world_of = cache(World)


@pytest.fixture(params=WORLDS, ids=str)
def world(request):
    return world_of(*request.param)


def square(raw):
    return np.frombuffer(raw, np.uint8).reshape(32, 32)


def test_a_chunk_does_not_depend_on_what_was_asked_before():
    places = list(product(range(60, 72), repeat=2))
    first, second = (make_land("wild", 5, 4096, CONTENT) for _ in range(2))
    plans = {place: first.chunk(*place) for place in places}
    random.Random(5).shuffle(places)
    second.start_for(1)
    assert {place: second.chunk(*place) for place in places} == plans
    assert make_land("wild", 6, 4096, CONTENT).chunk(*places[0]) != plans[places[0]]


def test_the_generator_version_is_raised_when_the_land_changes():
    """Shipped content counts too: a change to tiles, enemies or land.toml needs a new digest."""
    digest = hashlib.sha256()
    for seed, size in [(1, 4096), (LAST_SEED, 65536)]:
        land = make_land("wild", seed, size, CONTENT)
        places = [land.start_for(account) for account in (1, 100, 5000)]
        places += [land.nearest_village(0, size), *((x, x) for x in range(0, size, size // 50))]
        for x, y in places:
            digest.update(repr((x, y, astuple(land.chunk(x // 32, y // 32)))).encode())
    assert (GENERATOR_VERSION, digest.hexdigest()[:16]) == (1, "37e6ffa0f39a633b")


@pytest.mark.parametrize("axis", [0, 1])
def test_g32_borders_look_like_any_other_line(axis):
    world = world_of(1, 1280)
    for layer in (world.tiles, world.heights):
        changes = (np.diff(layer, axis=axis) != 0).mean(axis=1 - axis)
        assert changes[31::32].mean() < 1.15 * changes.mean()
        assert changes[255::256].mean() < 1.4 * changes.mean()


def test_g34_roads_alone_join_every_village(world):
    built = np.isin(KEYS, ["road", "bridge"]) | SAFE
    reached = world.flood(built)
    assert all(reached[y, x] for x, y in world.villages)
    assert reached.sum() == built[world.tiles].sum() - len(world.pads)


@pytest.mark.parametrize("lakes_below", [-100, 100])
def test_g34_villages_stay_joined_in_the_harshest_settings(lakes_below):
    settings = CONTENT.model_dump()
    land = settings["land"]
    land["water"] = {"lakes_below": lakes_below, "river_width": 12}
    land["villages"] |= {"radius": 20, "starting_per_side": 1, "house_percent": 100, "extra_road_percent": 0}
    for region in land["regions"].values():
        region |= {"ground": "rock", "shore": "rock", "patches": [], "cliffs_above": -100}
    world = World(3, 768, CONTENT.model_validate(settings))
    reached = world.flood(WALKABLE)
    assert [reached[y, x] for x, y in world.villages] == [True] * 9
    assert world.heights.max() <= 7


def test_each_zone_holds_one_whole_village_with_a_pad(world):
    zones = Counter((pad.x // 256, pad.y // 256) for pad in world.pads)
    assert zones == Counter(product(range(world.size // 256), repeat=2))
    safe = SAFE[world.tiles]
    assert all(safe[pad.y, pad.x] and pad.trigger == "repair_pad" for pad in world.pads)
    assert not safe[::256].any()
    assert not safe[:, ::256].any()


def test_g38_the_dead_wake_in_the_nearest_village(world):
    rng = random.Random(1)
    for _ in range(200):
        place = rng.randrange(world.size), rng.randrange(world.size)
        x, y = world.land.nearest_village(*place)
        assert dist(place, (x, y)) == min(dist(place, village) for village in world.villages)
        assert SAFE[world.tiles[y, x]]
    assert not {(pad.x, pad.y) for pad in world.pads} & set(world.villages)


def test_g39_thousands_of_newcomers_get_a_safe_tile_each(world):
    starts = [world.land.start_for(account) for account in range(1, 3001)]
    assert len(set(starts) - {(pad.x, pad.y) for pad in world.pads}) == 3000
    assert all(SAFE[world.tiles[y, x]] for x, y in starts)
    assert all(dist(start, starts[0]) <= 12 for start in starts[:48])
    assert len({world.land.nearest_village(*start) for start in starts}) >= 4


def test_g39_each_starting_village_has_weak_enemies_within_reach(world):
    reached = world.flood(WALKABLE)
    radius = CONTENT.land.villages.starting_radius
    starts = {world.land.nearest_village(*world.land.start_for(account)) for account in range(1, 1000, 48)}
    for village in starts:
        near = [unit for unit in world.units if dist(village, (unit.x, unit.y)) <= radius + 30]
        assert sum(reached[unit.y, unit.x] for unit in near) >= 5
        assert {(unit.level, unit.turret) for unit in near} == {(1, "rivet_gun")}
        assert min(dist(village, (unit.x, unit.y)) for unit in near) > radius + 10


def test_spawns_stand_alone_on_unsafe_tiles_they_can_cross(world):
    places = [(spawn.x, spawn.y) for spawn in world.units + world.pads]
    assert len(set(places)) == len(places)
    for unit in world.units:
        tile = TILES[world.tiles[unit.y, unit.x]]
        assert tile.surface in CONTENT.bases[unit.base].crosses
        assert not tile.safe
    assert 4 <= len(world.units) * 25**2 / world.size**2 <= 5.5


def test_g34_enemies_grow_stronger_with_distance():
    land = make_land("wild", 2, 65536, CONTENT)
    home_x, home_y = land.start_for(1)
    levels, might = [], []
    for distance in (40, 700, 1200, 2000, 30000):
        places = [((home_x + distance) // 32, home_y // 32 + row) for row in range(-3, 4)]
        units = [unit for place in places for unit in land.chunk(*place).units]
        levels.append(mean(unit.level for unit in units))
        might.append(mean(CONTENT.bases[u.base].max_hp * CONTENT.turrets[u.turret].strength for u in units))
    assert all(near < far for near, far in pairwise(levels))
    assert all(near < far for near, far in pairwise(might[:-1]))
    assert levels[-1] == CONTENT.rules.max_level


def test_g31_the_land_is_varied_and_still_packs_into_long_runs():
    world = world_of(1, 1280)
    assert {KEYS[tile] for tile in np.unique(world.tiles)} == set(KEYS) - {"void"}
    assert world.heights.max() <= 7
    steps = abs(np.diff(world.heights))
    assert (steps == 1).sum() > (steps > 1).sum() > 1000
    patch_rows = (world.tiles.astype(int) * 8 + world.heights).reshape(-1, 16)
    assert 16 * (1 + (np.diff(patch_rows) != 0).sum(axis=1).mean()) < 50


@pytest.mark.parametrize("terrain", MIN_SIZE)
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
