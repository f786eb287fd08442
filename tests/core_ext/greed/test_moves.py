"""What one move does, and which tiles allow it."""

import pytest

from protocol.greed import EventKind, Outcome
from tests.support.arena import Arena
from tests.support.maps import Ally, Hostile, Mech

POST = Hostile("boat", "feather")


def test_moving_into_an_enemy_attacks_it():
    arena = Arena("Ah", h=POST)
    assert arena.play("e") == [Outcome.ATTACKED]
    assert (arena.at("A"), arena.hurt("h")) == ((0, 0), 100)


def test_the_enemy_in_the_way_comes_before_any_other():
    arena = Arena("Ag h.", A=Mech(turret="rifle"), g=Hostile("boat", "mortar"), h=Hostile("boat", "mortar"))
    arena.play("s")
    assert (arena.hurt("g"), arena.hurt("h")) == (0, 100)


@pytest.mark.parametrize(("key", "place"), [("s", (0, 1)), (".", (0, 0)), ("w", (0, 0))])
def test_any_other_move_fires_at_the_closest_enemy_in_range(key, place):
    arena = Arena("A..hg", A=Mech(turret="rifle"), h=POST, g=POST)
    assert arena.play(key) == [Outcome.ATTACKED]
    assert (arena.at("A"), arena.hurt("h"), arena.hurt("g")) == (place, 90, 0)


def test_the_shot_comes_before_the_step():
    arena = Arena("A....h", A=Mech(turret="rifle"), h=POST)
    assert arena.play("ee") == [Outcome.MOVED, Outcome.ATTACKED]


def test_a_melee_turret_strikes_only_where_the_mech_moves():
    arena = Arena("Ah", h=POST)
    assert arena.play(".s") == [Outcome.WAITED, Outcome.MOVED]
    assert arena.hurt("h") == 0


def test_a_mech_steps_into_the_square_that_it_emptied_and_takes_the_loot():
    arena = Arena("Ah", A=Mech(credits=5), h=Hostile("frail", credits=30))
    arena.play("e")
    assert (arena.at("A"), arena["A"].credits, arena.loot()) == ((1, 0), 35, {})
    events = [(event.kind, event.amount) for event in arena.players["A"].client.events]
    assert events == [(EventKind.HIT, 100), (EventKind.DESTROYED, 0), (EventKind.PICKED_UP, 30)]


def test_loot_lies_where_a_unit_fell_until_someone_steps_on_it():
    arena = Arena("A.h", A=Mech(turret="rifle"), h=Hostile("frail", credits=30))
    arena.play(".e")
    assert (arena["A"].credits, arena.loot()) == (0, {(2, 0): 30})
    arena.play("e")
    assert (arena["A"].credits, arena.loot()) == (30, {})


def test_loot_on_one_tile_makes_one_pile():
    arena = Arena("A.h", A=Mech(turret="rifle"), h=Hostile("frail", credits=30))
    arena.play(".")
    arena.add("g", 2, 0, Hostile("frail", credits=12))
    arena.play(".")
    assert arena.loot() == {(2, 0): 42}
    assert len(arena.entities()) == 2


def test_a_unit_without_credits_leaves_nothing():
    arena = Arena("A.h", A=Mech(turret="rifle"), h=Hostile("frail"))
    arena.play(".")
    assert list(arena.entities()) == [arena.ids["A"]]


def test_moving_into_a_trigger_fires_it():
    arena = Arena("hA.+", h=Hostile("boat"))
    arena.play(".e")
    assert arena.hurt("A") == 100
    assert arena.play("e") == [Outcome.TRIGGERED]
    assert (arena.at("A"), arena.hurt("A")) == ((2, 0), 0)


def test_other_players_in_the_way_take_no_harm():
    arena = Arena("AB. ..b", A=Mech(turret="rifle"), b=Ally(owner="B"))
    assert arena.play("es") == [Outcome.SLIPPED] * 2
    assert arena.hurt("B") == arena.hurt("b") == 0


def test_of_two_mechs_that_want_one_tile_only_one_gets_it():
    arena = Arena("A.B")
    turns = arena.players["B"].press("w") + arena.players["A"].press("e")
    arena.tick()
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
    assert Arena(f"A{tile}", A=Mech(base)).play("e") == [outcome]


def test_a_slope_can_be_climbed_but_a_cliff_not_jumped():
    assert Arena("A1230").play("eeee") == [Outcome.MOVED] * 3 + [Outcome.BLOCKED]


def test_the_edge_of_the_world_blocks_even_inside_a_chunk():
    arena = Arena(size=20)
    arena.add("A", 19, 19, Mech())
    assert arena.play("es") == [Outcome.BLOCKED] * 2
