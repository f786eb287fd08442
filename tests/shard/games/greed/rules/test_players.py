"""Quitting, coming back, and dying."""

import pytest

from protocol.greed import Outcome
from tests.support.greed.maps import Hostile
from tests.support.greed.town_content import TOWN
from tests.support.simulated_world import BORDER

DUEL_MS = TOWN.rules.duel_s * 1000


def deploy(world, x, y, key="tank/rifle"):
    (world.ids["u"],) = world.give("A", key)
    assert world.do("A", "deploy", world.ids["u"], x, y) == Outcome.DONE
    return world.ids["u"]


def quit_and_wait(world):
    world.players["A"].quit()
    return world.run_until(lambda: world.ids["A"] not in world.players["B"].view.entities, 2 * DUEL_MS, 100)


def test_units_nearby_leave_and_return_with_their_player(town):
    world = town("A..B")
    tank, (kit,) = deploy(world, 101, 100), world.give("A", "kit")
    assert quit_and_wait(world) < 1000
    assert set(world.saved_entities()) == {world.ids["B"]}
    world.restart("shard-1")
    view = world.log_in_again("A").view
    world.settle()
    assert (world.at("u"), [each.id for each in view.army]) == ((101, 100), [tank])
    assert [thing.id for thing in view.slots + view.inventory] == [kit]
    world.assert_views_match_store()


def test_a_returning_unit_whose_tile_is_taken_stands_beside_it(town):
    world = town("A.B")
    deploy(world, 101, 100)
    quit_and_wait(world)
    world.play("w", "B")
    world.log_in_again("A")
    x, y = world.at("u")
    assert abs(x - 101) + abs(y - 100) == 1


def test_a_unit_over_a_border_is_unharmed_and_in_the_army_when_its_player_returns(town):
    world = town("A|.h .|.B", h=Hostile("boat", "feather"))
    tank = deploy(world, BORDER, 100)
    quit_and_wait(world)
    world.play("...", "B")
    view = world.log_in_again("A").view
    assert (world.hurt("u"), [each.id for each in view.army]) == (0, [tank])
    assert world.play("e") == [Outcome.COLLECTED]


@pytest.fixture
def duel(town):
    world = town("A|B", ground="wilds")
    world.pass_time(60)
    world.play(".")
    assert world.play("w", "B") == [Outcome.ATTACKED]
    return world


def test_a_mech_in_a_fight_with_a_player_stays_for_10_s(duel):
    duel.players["B"].press("www")
    assert DUEL_MS <= quit_and_wait(duel) < DUEL_MS + 1000
    assert duel.log_in_again("A").view.me.hp < 700


def test_one_who_comes_back_within_the_10_s_stays(duel):
    duel.players["A"].quit()
    duel.run(1000)
    player = duel.log_in_again("A")
    duel.run(DUEL_MS)
    assert (player.view.me.shield_until, player.pauses) == (0, 0)
    assert all(duel.ids["A"] in shown for shown in duel.players["B"].frames)


@pytest.mark.parametrize("crash", [False, True])
def test_a_destroyed_mech_respawns_repaired_and_poorer_and_its_units_stay(town, crash):
    world = town("...|. .A.|h", h=Hostile("boat", "hammer"))
    tank = deploy(world, BORDER - 3, 101, "speed_25/feather")
    if crash:
        world.when(
            lambda request, _: (
                request.name == "commit" and world.saved_entities().get(world.ids["A"], {}).get("deaths")
            ),
            lambda: world.timeline.at(0, lambda: world.restart("shard-1")),
        )
    world.players["A"].press("e")
    world.run_until(lambda: world.players["A"].place == (40, 40), 10_000, 100)
    mech = world["A"]
    assert (mech.hp, mech.deaths) == (mech.max_hp, 1)
    assert 900 <= mech.credits <= 950
    assert tank in world.saved_entities()
    assert [each.id for each in world.players["A"].view.army] == [tank]


def test_quitting_as_a_wreck_does_not_escape_or_repeat_the_loss(town):
    world = town("Ah", h=Hostile("boat", "hammer"))
    player = world.players["A"]
    player.press(".")
    world.run_until(lambda: player.view.me.hp == 0, step_ms=1)
    player.quit()
    world.run(2000)
    world.log_in_again("A")
    world.settle()
    assert (world.at("A"), world.hurt("A"), world["A"].deaths) == ((40, 40), 0, 1)
    assert 900 <= world["A"].credits <= 950
