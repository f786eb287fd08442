"""Destruction, and the villages where there is none."""

import pytest

from protocol.greed import Outcome
from tests.support.greed.core_harness import CoreHarness
from tests.support.greed.maps import Ally, Hostile, Mech

KILLER = Hostile(turret="hammer")


def loss_on_death(credits, seed):
    harness = CoreHarness("Ah", size=32, seed=seed, A=Mech(credits=credits), h=KILLER)
    harness.play(".")
    assert harness.ledger["credits.destroyed"] == credits - harness["A"].credits
    return credits - harness["A"].credits


def test_death_costs_5_to_10_percent_of_the_credits():
    assert {loss_on_death(1000, seed) for seed in range(60)} == {50, 60, 70, 80, 90, 100}


@pytest.mark.parametrize("credits", [0, 1, 9])
def test_the_loss_is_never_rounded_up_past_10_percent(credits):
    assert loss_on_death(credits, seed=1) == 0


def test_a_mech_at_0_hp_falls_once():
    harness = CoreHarness("gAh", A=Mech(credits=1000), g=Hostile("speed_200", "hammer"), h=KILLER)
    harness.play(".")
    assert (harness["A"].hp, harness["A"].deaths) == (0, 1)
    assert harness.core.take_wrecked() == [harness.players["A"].account]
    assert harness.core.take_wrecked() == []


def test_a_wreck_takes_no_turns_until_it_is_repaired():
    harness = CoreHarness("Ah", h=KILLER)
    _, escape = harness.players["A"].press(".s")
    harness.tick(10)
    assert escape.outcome is None
    harness.core.repair(harness.players["A"].account)
    harness.tick()
    assert escape.outcome == Outcome.MOVED


def test_units_in_the_field_outlive_their_mech():
    harness = CoreHarness("Ah.a", a=Ally("boat"), h=KILLER)
    harness.play(".")
    harness.extract_player("A")
    harness.tick()
    assert (harness.at("a"), harness["a"].owner) == ((3, 0), harness.ids["A"])


def test_other_units_just_die():
    harness = CoreHarness("A.ah", a=Ally("frail", "feather", credits=8), h=Hostile("boat", "hammer"))
    harness.play(".")
    assert "a" not in harness
    assert (harness.loot(), harness.ledger["units.destroyed"], harness.core.take_wrecked()) == (
        {(2, 0): 8},
        1,
        [],
    )


@pytest.mark.parametrize("turret", ["fist", "rifle"])
def test_nobody_is_hurt_in_a_village(turret):
    harness = CoreHarness("Ah a.", A=Mech(on="village"), a=Ally(on="village"), h=Hostile(turret=turret))
    harness.play("...")
    assert harness.hurt("A") == harness.hurt("a") == 0


def test_nobody_shoots_out_of_a_village():
    harness = CoreHarness("Ah a.", A=Mech(turret="rifle", on="village"), a=Ally(turret="rifle", on="village"))
    assert harness.play(".e") == [Outcome.WAITED, Outcome.BLOCKED]
    assert harness.hurt("h") == 0


def test_hostiles_do_not_cross_a_village():
    harness = CoreHarness("A,h ,,.")
    harness.play("...")
    assert (harness.at("h"), harness.hurt("A")) == ((2, 0), 0)


def test_stepping_into_a_village_ends_a_fight():
    harness = CoreHarness(",Ah", h=Hostile(turret="rifle"))
    harness.play(".w..")
    assert (harness.hurt("A"), harness["h"].target) == (100, 0)
