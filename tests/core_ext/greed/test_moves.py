"""What one move does, and which tiles allow it."""

import pytest

from protocol.greed import EventKind, Outcome
from tests.support.greed.core_harness import CoreHarness
from tests.support.greed.maps import Ally, Hostile, Mech

POST = Hostile("boat", "feather")


def test_moving_into_an_enemy_attacks_it():
    harness = CoreHarness("Ah", h=POST)
    assert harness.play("e") == [Outcome.ATTACKED]
    assert (harness.at("A"), harness.hurt("h")) == ((0, 0), 100)


def test_the_enemy_in_the_way_comes_before_any_other():
    harness = CoreHarness(
        "Ag h.", A=Mech(turret="rifle"), g=Hostile("boat", "mortar"), h=Hostile("boat", "mortar")
    )
    harness.play("s")
    assert (harness.hurt("g"), harness.hurt("h")) == (0, 100)


@pytest.mark.parametrize(("key", "place"), [("s", (0, 1)), (".", (0, 0)), ("w", (0, 0))])
def test_any_other_move_fires_at_the_closest_enemy_in_range(key, place):
    harness = CoreHarness("A..hg", A=Mech(turret="rifle"), h=POST, g=POST)
    assert harness.play(key) == [Outcome.ATTACKED]
    assert (harness.at("A"), harness.hurt("h"), harness.hurt("g")) == (place, 90, 0)


def test_the_shot_comes_before_the_step():
    harness = CoreHarness("A....h", A=Mech(turret="rifle"), h=POST)
    assert harness.play("ee") == [Outcome.MOVED, Outcome.ATTACKED]


def test_a_melee_turret_strikes_only_where_the_mech_moves():
    harness = CoreHarness("Ah", h=POST)
    assert harness.play(".s") == [Outcome.WAITED, Outcome.MOVED]
    assert harness.hurt("h") == 0


def test_a_mech_steps_into_the_square_that_it_emptied_and_takes_the_loot():
    harness = CoreHarness("Ah", A=Mech(credits=5), h=Hostile("frail", credits=30))
    harness.play("e")
    assert (harness.at("A"), harness["A"].credits, harness.loot()) == ((1, 0), 35, {})
    events = [(event.kind, event.amount) for event in harness.players["A"].client.events]
    assert events == [(EventKind.HIT, 100), (EventKind.DESTROYED, 0), (EventKind.PICKED_UP, 30)]


def test_loot_lies_where_a_unit_fell_until_someone_steps_on_it():
    harness = CoreHarness("A.h", A=Mech(turret="rifle"), h=Hostile("frail", credits=30))
    harness.play(".e")
    assert (harness["A"].credits, harness.loot()) == (0, {(2, 0): 30})
    harness.play("e")
    assert (harness["A"].credits, harness.loot()) == (30, {})


def test_loot_on_one_tile_makes_one_pile():
    harness = CoreHarness("A.h", A=Mech(turret="rifle"), h=Hostile("frail", credits=30))
    harness.play(".")
    harness.add("g", 2, 0, Hostile("frail", credits=12))
    harness.play(".")
    assert harness.loot() == {(2, 0): 42}
    assert len(harness.entities()) == 2


def test_a_unit_without_credits_leaves_nothing():
    harness = CoreHarness("A.h", A=Mech(turret="rifle"), h=Hostile("frail"))
    harness.play(".")
    assert list(harness.entities()) == [harness.ids["A"]]


def test_moving_into_a_trigger_fires_it():
    harness = CoreHarness("hA.+", h=Hostile("boat"))
    harness.play(".e")
    assert harness.hurt("A") == 100
    assert harness.play("e") == [Outcome.TRIGGERED]
    assert (harness.at("A"), harness.hurt("A")) == ((2, 0), 0)


def test_other_players_in_the_way_take_no_harm():
    harness = CoreHarness("AB. ..b", A=Mech(turret="rifle"), b=Ally(owner="B"))
    assert harness.play("es") == [Outcome.SLIPPED] * 2
    assert harness.hurt("B") == harness.hurt("b") == 0


def test_of_two_mechs_that_want_one_tile_only_one_gets_it():
    harness = CoreHarness("A.B")
    turns = harness.players["B"].press("w") + harness.players["A"].press("e")
    harness.tick()
    assert [turn.outcome for turn in turns] == [Outcome.BLOCKED, Outcome.MOVED]


@pytest.mark.parametrize(
    ("base", "tile", "outcome"),
    [
        ("walker", "#", Outcome.BLOCKED),
        ("plane", "#", Outcome.BLOCKED),
        ("walker", "~", Outcome.BLOCKED),
        ("plane", "~", Outcome.MOVED),
        ("walker", "1", Outcome.MOVED),
        ("walker", "2", Outcome.BLOCKED),
        ("plane", "7", Outcome.MOVED),
    ],
)
def test_surface_and_height_decide_passage(base, tile, outcome):
    assert CoreHarness(f"A{tile}", A=Mech(base)).play("e") == [outcome]


def test_a_slope_can_be_climbed_but_a_cliff_not_jumped():
    assert CoreHarness("A1230").play("eeee") == [Outcome.MOVED] * 3 + [Outcome.BLOCKED]


def test_the_edge_of_the_world_blocks_even_inside_a_chunk():
    harness = CoreHarness(size=20)
    harness.add("A", 19, 19, Mech())
    assert harness.play("es") == [Outcome.BLOCKED] * 2
