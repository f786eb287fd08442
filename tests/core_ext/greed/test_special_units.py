"""The kinds of unit that do more, or less, than walk and shoot."""

import pytest

from protocol.greed import Intent, Kind, Outcome
from tests.support.armoury import Skirmish, carrying, unit
from tests.support.maps import Ally, Hostile, Mech

WALL = Hostile("barrier", None)


@pytest.mark.parametrize(("turret", "damage"), [("fist", 50), ("drill", 300)])
def test_the_drill_is_best_against_walls_which_never_hit_back(turret, damage):
    arena = Skirmish("Ah", A=Mech(turret=turret), h=WALL)
    arena.play("e")
    assert (arena.hurt("h"), arena.hurt("A")) == (damage, 0)


def test_an_army_shoots_at_a_wall_only_when_told_to():
    arena = Skirmish("Aah", A=Mech(turret="rifle"), a=Ally(), h=WALL)
    arena.play(".")
    assert arena.hurt("h") == 0
    arena.do("order_attack", "a", "h")
    arena.play(".")
    assert arena.hurt("h") == 50


def test_your_own_wall_takes_the_blows():
    arena = Skirmish("Aah ###", a=Ally("barrier", None))
    arena.play("..")
    assert (arena.hurt("A"), arena.hurt("a") > 0, arena.hurt("h")) == (0, True, 0)


def test_a_fixed_gun_shoots_but_never_moves():
    arena = Skirmish("A....h", h=Hostile("bunker", "rifle"))
    arena.play("..")
    assert (arena.at("h"), arena.hurt("A")) == ((5, 0), 0)
    arena.play("e")
    assert arena.hurt("A") == 100


def test_a_mine_goes_off_once_and_is_gone():
    arena = Skirmish("Aa..h", a=Ally("target", "charge"), h=Hostile(turret="feather"))
    arena.play("...")
    assert (arena.hurt("h"), "a" in arena, arena.view().army) == (400, False, [])


def test_a_charge_on_a_mech_is_spent_however_many_shots_it_had():
    arena = Skirmish("Ah", A=carrying(mine=unit("target", "charge")), h=Hostile("bunker", "mortar"))
    arena.do("swap_turrets", "A", "mine")
    assert arena.do("move_shots", "mine", "A", 400) == Outcome.DONE
    arena.play("ee")
    assert (arena.hurt("h"), arena["A"].turret) == (400 + 10, None)


def test_artillery_backs_off_to_its_minimum_range():
    arena = Skirmish("Ah", h=Hostile(turret="mortar"))
    arena.play("..")
    assert (sum(arena.at("h")), arena.hurt("A")) == (3, 0)
    arena.play(".")
    assert arena.hurt("A") == 100


def test_a_repair_unit_goes_to_a_hurt_friend_and_mends_it():
    arena = Skirmish("hA..a", a=Ally(turret="repair_arm"), h=Hostile("bunker", "charge"))
    arena.play("...")
    assert (arena.hurt("A"), arena["a"].intent) == (400, Intent.REPAIR)
    arena.play("." * 6)
    assert (arena.hurt("A"), arena["a"].shots) == (0, 100_000 - 4)


@pytest.mark.parametrize(("others", "fielded"), [("", 3), ("bc", 4)])
def test_a_small_carrier_deploys_in_a_fight_within_the_cap_of_the_army(others, fielded):
    mech = carrying(u=unit("bunker", "feather", unit("bunker"), unit("bunker")))
    arena = Skirmish(f"A..{others}", A=mech, b=Ally("bunker"), c=Ally("bunker"))
    arena.do("deploy", "u", 0, 1)
    arena.play("..")
    assert len(arena["u"].hold) == 2
    arena.add("h", 0, 7, Hostile("bunker"))
    arena.play("...")
    assert len(arena.all_of(Kind.ALLY)) == len(arena.view().army) == fielded
