from itertools import product
from math import dist

import pytest

from protocol.greed.limits import HOLDING_RADIUS
from shard.games.greed.content.checks.sites import flag_cell
from shard.games.greed.worldgen.generator import make_land
from shard.games.greed.worldgen.geometry import Box
from tests.support.greed.stitched_land import CONTENT, WALKABLE, FloodFill, stitched

pytestmark = pytest.mark.slow

TWO_MINUTES = 120_000 // CONTENT.rules.turn_ms
FLAGS = CONTENT.additions.flags


def holding_sites(land, size):
    return [site for x, y in product(range(0, size, 256), repeat=2) for site in land.holding_sites(x, y)]


def starting_villages(land):
    return {land.nearest_village(*land.start_for(account)) for account in range(1, 9 * 48, 48)}


def test_each_claimable_site_has_one_flag_that_a_mech_without_keys_can_walk_up_to():
    world = stitched(1, 1280)
    sites = holding_sites(world.land, 1280)
    flags = [each for each in world.triggers if each.trigger == "flag"]
    assert sorted((each.x, each.y, each.level) for each in flags) == sorted(site[2:5] for site in sites)
    assert not any(each.rebuild_s for each in flags)
    names = {CONTENT.sites[key].name for key in FLAGS.sites}
    assert {each.box for each in world.landmarks if each.name in names} <= {site.box for site in sites}
    walk = FloodFill(world, WALKABLE[world.tiles])
    walk.use_triggers()
    assert all(walk.touches(site.x, site.y) for site in sites)


def test_holdings_fit_round_their_flags_in_one_zone_and_cover_every_level():
    sites = holding_sites(make_land("wild", 2, 4096, CONTENT), 4096)
    assert set(FLAGS.sites) <= {site.key for site in sites} <= {*FLAGS.sites, *FLAGS.stand_ins}
    assert sorted({site.level for site in sites})[:41] == list(range(5, 46))
    for site in sites:
        square = Box(site.x, site.y, site.x, site.y).grown(HOLDING_RADIUS)
        assert (square.left // 256, square.top // 256) == (square.right // 256, square.bottom // 256)
        assert square[:2] == tuple(map(min, square[:2], site.box[:2]))
        assert square[2:] == tuple(map(max, square[2:], site.box[2:]))


@pytest.mark.parametrize(("seed", "size"), [(0, 512), (136, 512), (7, 768)])
def test_the_first_flag_is_within_two_minutes_of_each_starting_village(seed, size):
    world = stitched(seed, size)
    for x, y in starting_villages(world.land):
        site = world.land.holding_sites(x, y)[0]
        walk = FloodFill(world, WALKABLE[world.tiles], (x, y), steps=TWO_MINUTES - 2 * HOLDING_RADIUS)
        assert walk.touches(site.box.left, site.box.top)


def test_a_starting_village_without_a_keep_has_a_stand_in():
    keys = set()
    for seed in range(10, 16):
        land = make_land("wild", seed, 768, CONTENT)
        for village in starting_villages(land):
            [site] = land.holding_sites(*village)
            keys.add(site.key)
            assert dist(village, land.locate("flag", *village)) <= dist(village, (site.x, site.y))
    assert keys == {"old_keep", *FLAGS.stand_ins}


def test_a_quest_site_or_one_too_large_has_no_flag():
    wide = CONTENT.sites["old_keep"].model_copy(update={"map": "\n".join(["_" * 31] * 5)})
    quest = CONTENT.sites["outpost"].model_copy(update={"placed": "highway"})
    content = CONTENT.model_copy(update={"sites": CONTENT.sites | {"old_keep": wide, "outpost": quest}})
    assert [key for key in FLAGS.sites if flag_cell(key, content)] == ["factory", "war_plant"]


def test_land_without_holdings_has_no_flags():
    land = make_land("wild", 1, 512, CONTENT.model_copy(update={"holdings": None}))
    assert holding_sites(land, 512) == []
    assert land.locate("flag", 256, 256) is None
