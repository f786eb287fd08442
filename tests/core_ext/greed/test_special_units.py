"""The kinds of unit that do more, or less, than walk and shoot."""

import pytest

from protocol.greed import Intent, Kind, Outcome
from tests.support.greed.items import ItemHarness, carrying, unit
from tests.support.greed.maps import Ally, Hostile, Mech

WALL = Hostile("barrier", None)


@pytest.mark.parametrize(("turret", "damage"), [("fist", 50), ("drill", 300)])
def test_the_drill_is_best_against_walls_which_never_hit_back(turret, damage):
    harness = ItemHarness("Ah", A=Mech(turret=turret), h=WALL)
    harness.play("e")
    assert (harness.hurt("h"), harness.hurt("A")) == (damage, 0)


def test_an_army_shoots_at_a_wall_only_when_told_to():
    harness = ItemHarness("Aah", A=Mech(turret="rifle"), a=Ally(), h=WALL)
    harness.play(".")
    assert harness.hurt("h") == 0
    harness.do("order_attack", "a", "h")
    harness.play(".")
    assert harness.hurt("h") == 50


def test_your_own_wall_takes_the_blows():
    harness = ItemHarness("Aah ###", a=Ally("barrier", None))
    harness.play("..")
    assert (harness.hurt("A"), harness.hurt("a") > 0, harness.hurt("h")) == (0, True, 0)


def test_a_fixed_gun_shoots_but_never_moves():
    harness = ItemHarness("A....h", h=Hostile("bunker", "rifle"))
    harness.play("..")
    assert (harness.at("h"), harness.hurt("A")) == ((5, 0), 0)
    harness.play("e")
    assert harness.hurt("A") == 100


def test_a_mine_goes_off_once_and_is_gone():
    harness = ItemHarness("Aa..h", a=Ally("target", "charge"), h=Hostile(turret="feather"))
    harness.play("...")
    assert (harness.hurt("h"), "a" in harness, harness.view().army) == (400, False, [])


def test_a_charge_on_a_mech_is_spent_however_many_shots_it_had():
    harness = ItemHarness("Ah", A=carrying(mine=unit("target", "charge")), h=Hostile("bunker", "mortar"))
    harness.do("swap_turrets", "A", "mine")
    assert harness.do("move_shots", "mine", "A", 400) == Outcome.DONE
    harness.play("ee")
    assert (harness.hurt("h"), harness["A"].turret) == (400 + 10, None)


def test_artillery_backs_off_to_its_minimum_range():
    harness = ItemHarness("Ah", h=Hostile(turret="mortar"))
    harness.play("..")
    assert (sum(harness.at("h")), harness.hurt("A")) == (3, 0)
    harness.play(".")
    assert harness.hurt("A") == 100


def test_a_repair_unit_goes_to_a_hurt_friend_and_repairs_it():
    harness = ItemHarness("hA..a", a=Ally(turret="repair_arm"), h=Hostile("bunker", "charge"))
    harness.play("...")
    assert (harness.hurt("A"), harness["a"].intent) == (400, Intent.REPAIR)
    harness.play("." * 6)
    assert (harness.hurt("A"), harness["a"].shots) == (0, 100_000 - 4)


@pytest.mark.parametrize(("others", "fielded"), [("", 3), ("bc", 4)])
def test_a_small_carrier_deploys_in_a_fight_within_the_cap_of_the_army(others, fielded):
    mech = carrying(u=unit("bunker", "feather", unit("bunker"), unit("bunker")))
    harness = ItemHarness(f"A..{others}", A=mech, b=Ally("bunker"), c=Ally("bunker"))
    harness.do("deploy", "u", 0, 1)
    harness.play("..")
    assert len(harness["u"].inventory) == 2
    harness.add("h", 0, 7, Hostile("bunker"))
    harness.play("...")
    assert len(harness.all_of(Kind.ALLY)) == len(harness.view().army) == fielded
