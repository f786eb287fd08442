"""Destruction, and the villages where there is none."""

import pytest

from protocol.greed import Outcome
from tests.support.arena import Arena
from tests.support.maps import Ally, Hostile, Mech

KILLER = Hostile(turret="hammer")


def loss_on_death(credits, seed):
    arena = Arena("Ah", size=32, seed=seed, A=Mech(credits=credits), h=KILLER)
    arena.play(".")
    assert arena.ledger["credits.destroyed"] == credits - arena["A"].credits
    return credits - arena["A"].credits


def test_death_costs_5_to_10_percent_of_the_credits():
    assert {loss_on_death(1000, seed) for seed in range(60)} == {50, 60, 70, 80, 90, 100}


@pytest.mark.parametrize("credits", [0, 1, 9])
def test_the_loss_is_never_rounded_up_past_10_percent(credits):
    assert loss_on_death(credits, seed=1) == 0


def test_a_mech_at_0_hp_falls_once():
    arena = Arena("gAh", A=Mech(credits=1000), g=Hostile("speed_200", "hammer"), h=KILLER)
    arena.play(".")
    assert (arena["A"].hp, arena["A"].deaths) == (0, 1)
    assert arena.core.take_fallen() == [arena.players["A"].account]
    assert arena.core.take_fallen() == []


def test_a_wreck_takes_no_turns_until_it_is_repaired():
    arena = Arena("Ah", h=KILLER)
    _, escape = arena.players["A"].press(".s")
    arena.tick(10)
    assert escape.outcome is None
    arena.core.repair(arena.players["A"].account)
    arena.tick()
    assert escape.outcome == Outcome.MOVED


def test_units_in_the_field_outlive_their_mech():
    arena = Arena("Ah.a", a=Ally("boat"), h=KILLER)
    arena.play(".")
    arena.take_out("A")
    arena.tick()
    assert (arena.at("a"), arena["a"].owner) == ((3, 0), arena.ids["A"])


def test_other_units_just_die():
    arena = Arena("A.ah", a=Ally("frail", "feather", credits=8), h=Hostile("boat", "hammer"))
    arena.play(".")
    assert "a" not in arena
    assert (arena.loot(), arena.ledger["units.destroyed"], arena.core.take_fallen()) == ({(2, 0): 8}, 1, [])


@pytest.mark.parametrize("turret", ["fist", "rifle"])
def test_nobody_is_hurt_in_a_village(turret):
    arena = Arena("Ah a.", A=Mech(on="village"), a=Ally(on="village"), h=Hostile(turret=turret))
    arena.play("...")
    assert arena.hurt("A") == arena.hurt("a") == 0


def test_nobody_shoots_out_of_a_village():
    arena = Arena("Ah a.", A=Mech(turret="rifle", on="village"), a=Ally(turret="rifle", on="village"))
    assert arena.play(".e") == [Outcome.WAITED, Outcome.BLOCKED]
    assert arena.hurt("h") == 0


def test_hostiles_do_not_cross_a_village():
    arena = Arena("A,h ,,.")
    arena.play("...")
    assert (arena.at("h"), arena.hurt("A")) == ((2, 0), 0)


def test_stepping_into_a_village_ends_a_fight():
    arena = Arena(",Ah", h=Hostile(turret="rifle"))
    arena.play(".w..")
    assert (arena.hurt("A"), arena["h"].target) == (100, 0)
