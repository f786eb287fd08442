"""The world map, and the values that clients keep with the account."""

from itertools import product

import pytest

from protocol.greed import Outcome, pack_place
from protocol.greed.limits import MAX_REMEMBERED_VALUES
from protocol.greed.notices import MapHolding, MapVillage, Remembered
from shard.games.greed.limits import MAX_MAP_HOLDINGS, MAX_MAP_SQUARES
from shard.games.greed.rules.holdings.tenure import colour_of
from shard.games.greed.worldgen.geometry import Box
from shard.games.greed.worldgen.land import HoldingSite, VillageInfo
from store.accounts.maps import AddToMap, ZoneMap
from store.world.claims import SaveClaim

DONE = Outcome.DONE
NEAR, FAR = (250, 110), (40, 200)


def site(x, y, name="keep"):
    return HoldingSite("keep", name, x, y, 7, Box(x, y, x, y))


@pytest.fixture
def world(town):
    """A is at 255, 100."""
    world = town("A|.B")
    world.land.village_at = lambda x, y: VillageInfo("Ash", 230, 100, 3, "marsh")
    world.land.holding_sites = lambda x, y: [site(*NEAR), site(*FAR)]
    return world


def world_map(world):
    assert world.do("A", "ask_map") == DONE
    world.settle()
    return world.players["A"].view.world_map


def test_a_map_has_only_what_was_explored_and_outlives_a_crash_and_a_logout(world):
    empty = world_map(world)
    assert (empty.explored, empty.villages, empty.holdings, world.redis.keys("*map*")) == ([], [], [], [])
    assert world.do("A", "explore") == DONE
    world.restart("shard-1")
    world.players["A"].quit()
    world.settle()
    world.log_in_again("A")
    shown = world_map(world)
    assert shown.cell == 16
    assert sorted(shown.explored) == [(x, y, 0x808080) for x, y in product((15, 16), (5, 6, 7))]
    assert shown.villages == [MapVillage("Ash", (230, 100), 3, "marsh")]
    assert shown.holdings == [MapHolding("keep", NEAR, 7)]


def test_a_village_shows_the_holdings_of_its_zone_with_their_present_owners(world):
    world.play("wwww")
    world.do("A", "explore")
    claim = SaveClaim(pack_place(*FAR), "0,0", 2, 0, 0, 0, 2**40, b"", 0, safe_until_s=5)
    world.game_of("A").output.changes.writes.append(claim)
    wild = MapHolding("keep", NEAR, 7)
    assert world_map(world).holdings == [
        wild,
        MapHolding("keep", FAR, 7, "player-B", None, colour_of(2, 0, 0), False, 5),
    ]
    world.do("B", "found_clan", "Rust", "RU", 0x123456)
    assert world_map(world).holdings == [
        wild,
        MapHolding("keep", FAR, 7, "player-B", "RU", 0x123456, False, 5),
    ]


def test_a_map_of_a_whole_world_is_coarser_and_has_the_nearest_holdings(world):
    world.land.holding_sites = lambda x, y: [site(*place) for place in product(range(200, 220), range(20))]
    world.play("wwww")
    world.do("A", "explore")
    squares = b"".join(bytes((place, 0, 0)) for place in range(256))
    for x, y in product(range(16), repeat=2):
        world.game_of("A").output.changes.writes.append(AddToMap(1, f"{x},{y}", ZoneMap(squares)))
    shown = world_map(world)
    assert len(shown.explored) <= MAX_MAP_SQUARES
    assert {each[:2] for each in shown.explored} == {*product(range(4096 // shown.cell), repeat=2)}
    assert (len(shown.holdings), shown.holdings[0].place) == (MAX_MAP_HOLDINGS, (219, 19))


def test_values_come_back_at_login_and_not_at_a_border(world):
    assert [world.do("A", "remember", *pair) for pair in (("quest", "hunt"), ("a", "b"), ("a", ""))] == [
        DONE
    ] * 3
    world.play("e")
    assert len(world.players["A"].heard(Remembered)) == 3
    world.players["A"].quit()
    world.settle()
    world.log_in_again("A")
    world.settle()
    assert world.players["A"].view.remembered == {"quest": "hunt"}
    assert world.players["B"].heard(Remembered) == []


def test_values_are_few_and_are_text(world):
    assert world.do("A", "remember", "key", "\x1b[2J") == Outcome.BAD_TEXT
    outcomes = [world.do("A", "remember", str(key), "old") for key in range(MAX_REMEMBERED_VALUES + 1)]
    assert outcomes == [DONE] * MAX_REMEMBERED_VALUES + [Outcome.TOO_MANY_VALUES]
    assert world.do("A", "remember", "0", "new") == DONE
