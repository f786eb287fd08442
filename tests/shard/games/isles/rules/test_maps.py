from collections import Counter
from itertools import combinations

import pytest

from protocol.isles import Settings
from shard.games.isles.rules import new_world
from shard.games.isles.rules.goods import LAND_OF
from shard.games.isles.rules.map_layout import around, point_of
from shard.games.isles.rules.state import NEUTRAL
from tests.shard.games.isles.scenario import CONTENT

SHAPES = [(size, seats) for size in ("small", "medium", "large") for seats in range(2, 9)]


def world_of(seed=1, seats=2, **settings):
    return new_world(CONTENT, Settings(seats=seats, **settings), seed, CONTENT.playable[-seats:])


def reached(start, neighbours):
    found, queue = {start}, [start]
    for place in queue:
        new = set(neighbours(place)) - found
        found |= new
        queue += new
    return found


def cross(a, b, c, d):
    def side(start, end, point):
        return ((point - start) / (end - start)).imag

    return side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0


def check_geography(world):
    hexes = {r.id: [(r.q, r.r), *((tile.q, tile.r) for tile in r.tiles)] for r in world.regions}
    isle_at = {place: region.isle for region in world.regions for place in hexes[region.id]}
    assert len(isle_at) == sum(map(len, hexes.values())), "regions overlap"
    assert all(7 <= len(places) <= 18 for places in hexes.values())
    for isle in set(isle_at.values()):
        land = {place for place in isle_at if isle_at[place] == isle}
        assert reached(min(land), lambda place: isle_at.keys() & around(place)) == land
    assert reached(0, world.roads.get) == set(hexes)
    spans = [(a, b, point_of(hexes[a][0]), point_of(hexes[b][0])) for a, b, _ in world.bridges]
    for one, other in combinations(spans, 2):
        assert {*one[:2]} & {*other[:2]} or not cross(*one[2:], *other[2:])


@pytest.mark.parametrize(("size", "seats"), SHAPES)
def test_isles_are_whole_and_apart_and_bridges_join_them_without_crossing(size, seats):
    for seed in range(3):
        check_geography(world_of(seed, seats, size=size))


@pytest.mark.parametrize(("size", "seats"), SHAPES)
def test_every_seat_starts_alike(size, seats):
    world = world_of(2**127 + seats, seats, size=size)
    starts = set()
    for seat, player in enumerate(world.players):
        (home,) = world.castles_of(seat)
        (army,) = [army for army in world.armies.values() if army.side == seat]
        assert (army.race, army.at, home.race) == (player.race, home.id, player.race)
        assert +Counter(player.purse) == CONTENT.races[player.race].price
        isle = [region for region in world.regions if region.isle == home.isle]
        land = [[(tile.height, tile.feature in LAND_OF or tile.feature) for tile in r.tiles] for r in isle]
        roads = [sorted(world.roads[region.id].values()) for region in isle]
        starts.add(tuple(sorted(map(repr, zip(land, roads, strict=True)))))
    assert len(starts) == 1


def test_region_ids_do_not_follow_the_seats():
    worlds = [world_of(seed, size="small") for seed in range(8)]
    assert {world.castles_of(0)[0].id < world.castles_of(1)[0].id for world in worlds} == {True, False}


@pytest.mark.parametrize("height", ["low", "random"])
def test_a_first_harvest_on_a_home_isle_drops_no_tile(height):
    for world in (world_of(seed, size="small", height=height) for seed in range(4)):
        home = [region for region in world.regions if region.isle == world.castles_of(0)[0].isle]
        assert min(tile.height for region in home for tile in region.tiles) > 1


def test_other_regions_have_guarded_castles_of_many_races_and_some_artifacts():
    world = world_of(seats=4, size="large")
    neutral = [region for region in world.regions if region.side == NEUTRAL]
    assert all([guard.race for guard in world.armies_at(region.id)] == [region.race] for region in neutral)
    assert all(region.land == LAND_OF[CONTENT.races[region.race].sphere] for region in world.regions)
    assert len({region.race for region in neutral}) > 8
    wild = {region.isle for region in neutral} - {r.isle for r in world.regions if r.side != NEUTRAL}
    assert sorted(region.isle for region in neutral if region.artifacts) == sorted(wild)


def test_the_seed_decides_the_map():
    assert world_of(5) == world_of(5)
    assert world_of(5).regions != world_of(5 + 2**100).regions


def test_size_height_and_resources_change_the_map():
    def tiles(**settings):
        return [tile for seed in range(3) for r in world_of(seed, **settings).regions for tile in r.tiles]

    assert len(tiles(size="small")) < len(tiles(size="medium")) < len(tiles(size="large"))
    heights = [
        {tile.height for tile in tiles(height=height)} for height in ("low", "medium", "high", "random")
    ]
    assert heights == [{1, 2}, {2, 3, 4}, {4, 5}, {1, 2, 3, 4, 5}]
    rich = [[bool(tile.feature) for tile in tiles(resources=amount)] for amount in ("low", "medium", "high")]
    assert sum(rich[0]) < sum(rich[1]) < sum(rich[2]) < len(rich[2]) / 2


@pytest.mark.parametrize("races", [["human"], ["human", "zombie"]])
def test_a_match_needs_a_playable_race_for_each_seat(races):
    with pytest.raises(ValueError, match="playable races"):
        new_world(CONTENT, Settings(), 1, races)
