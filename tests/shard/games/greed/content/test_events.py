"""The shipped contracts, rares and great carrier, on generated land."""

from itertools import product

import pytest

from core_ext.engine.engine import CHUNK_SIDE, ZONE_SIDE
from protocol.greed import pack_place
from shard.content_files import ContentError
from shard.games.greed.content import load_content
from shard.games.greed.content.loader import SHIPPED_FOLDER
from shard.games.greed.rules.contract_offers import DAY_S, offers
from shard.games.greed.rules.great_carrier import FIGHT_RADIUS
from shard.games.greed.worldgen.wild_land import WildLand

CONTENT = load_content()
SIZE = 4096
TILES = list(CONTENT.tiles.values())


@pytest.fixture(scope="module")
def land():
    return WildLand(1, SIZE, CONTENT)


@pytest.mark.parametrize(
    ("file", "old", "new", "key", "cause"),
    [
        ("contracts", '"notice_board"', '"marshal"', "contracts.board", "is no sign"),
        ("contracts", "toll_chief =", "toll_chef =", "contracts.trophies.toll_chef", "did you mean"),
        ("contracts", "min_level = 4", "min_level = 11", "contracts.jobs.mother_rust.min_level", "is above"),
        ("contracts", "{ thorns = 60", "{ splash = 60", "bases.hedgehog_buggy.rare.effects.splash", "only"),
        ("contracts", "{ armour = 25", "{ armour = 95", "bases.bulwark_tank.rare.effects.armour", "most 90"),
        ("contracts", 'of = "buggy"', 'of = "queen_drone"', "bases.hedgehog_buggy.rare.of", "rare itself"),
        ("carrier", "fixed = true", "", "carrier.enemy", "needs a fixed base"),
        ("carrier", 'enemy = "great_carrier"', 'enemy = "gun_nest"', "carrier.enemy", "only one"),
        ("carrier", 'army = ["carrier_tank"', 'army = ["hunter"', "carrier.army.0", "found elsewhere"),
    ],
)
def test_an_error_names_file_key_and_cause(tmp_path, file, old, new, key, cause):
    path = tmp_path / f"{file}.toml"
    path.write_text((SHIPPED_FOLDER / path.name).read_text().replace(old, new, 1))
    with pytest.raises(ContentError, match=f"{path.name}: {key}: .*{cause}"):
        load_content(tmp_path)


@pytest.mark.parametrize("name", ["contracts.toml", "carrier.toml"])
def test_either_file_can_be_left_empty(tmp_path, name):
    (tmp_path / name).touch()
    content = load_content(tmp_path)
    assert [content.contracts, content.carrier].count(None) == 1


def rares_of(unit):
    rows = {unit.base: CONTENT.bases.get(unit.base), unit.turret: CONTENT.turrets.get(unit.turret)}
    return [key for key, row in rows.items() if row and row.rare]


def test_every_rare_says_so_and_can_be_had_and_each_boss_has_its_own():
    trophies = [key for trophy in CONTENT.contracts.trophies.values() for key in rares_of(trophy)]
    found = {key for loot in CONTENT.loot.values() for find in loot.finds for key in rares_of(find)}
    rares = {key: row for key, row in (CONTENT.bases | CONTENT.turrets).items() if row.rare}
    assert all(row.name.startswith("rare ") for row in rares.values())
    assert set(CONTENT.contracts.trophies) == set(CONTENT.bosses.enemies)
    assert len(set(trophies) - found) == len(CONTENT.bosses.enemies)
    assert {*trophies, *found} == set(rares) - {CONTENT.enemies[CONTENT.carrier.enemy].turret}


@pytest.mark.parametrize("zone", [(8, 8), (7, 9), (11, 8), (0, 15)])
def test_a_village_has_a_board_with_three_contracts_at_its_own_sites_each_day(land, zone):
    x, y = land.nearest_village(*(each * ZONE_SIDE + ZONE_SIDE // 2 for each in zone))
    board = land.locate(CONTENT.contracts.board, x, y)
    boxes = {each.name: each.box for each in land.landmarks(zone)}
    sites = land.scattered_sites(*board)
    days = [list(offers(CONTENT.contracts, sites, pack_place(*board), day * DAY_S)) for day in range(7)]
    for day in days:
        assert len({each.site for each in day}) == len({each.job for each in day}) == 3
        assert all(each.covers(*boxes[each.site][:2]) and each.covers(*boxes[each.site][2:]) for each in day)
    assert len({tuple((each.job, each.site) for each in day) for day in days}) > 3


def test_the_carrier_s_roads_cross_a_border_and_keep_clear_of_villages_newcomers_and_duels(land):
    routes = [land.carrier_route(number) for number in range(12)]
    assert len({route.tiles[0] for route in routes}) > 4
    starts = {land.nearest_village(*land.start_for(account)) for account in range(1, 500)}
    for route in routes:
        assert len({(x // ZONE_SIDE, y // ZONE_SIDE) for x, y in route.tiles}) == 2
        for (x, y), start in product(route.tiles[::8], starts):
            assert (x - start[0]) ** 2 + (y - start[1]) ** 2 >= 240**2
        for x, y in (route.tiles[0], route.tiles[-1]):
            village = land.nearest_village(x, y)
            assert max(abs(x - village[0]), abs(y - village[1])) > FIGHT_RADIUS + CONTENT.land.villages.radius
    for x, y in routes[0].tiles[::16]:
        tile = TILES[
            land.chunk(x // CHUNK_SIDE, y // CHUNK_SIDE).tiles[y % CHUNK_SIDE * CHUNK_SIDE + x % CHUNK_SIDE]
        ]
        assert (tile.surface, tile.safe, tile.wild) == ("ground", False, False)


def test_a_world_that_is_all_newcomers_land_has_no_road_for_it():
    assert WildLand(1, 2 * ZONE_SIDE, CONTENT).carrier_route(0) is None
