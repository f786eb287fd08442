"""Fights between players."""

import pytest

from protocol.greed import Kind, Outcome
from tests.support.greed.items import Carrier, ItemHarness, item
from tests.support.greed.maps import Ally, Hostile, Mech

WILD = {"on": "wilds"}
FEATHER = Carrier(turret="feather", **WILD)
GUNNER = Carrier(turret="peashooter", **WILD)


def duel(drawing="AB", **legend):
    """Both have just taken a turn, so neither is idle."""
    return ItemHarness(drawing, **{"A": FEATHER, "B": FEATHER} | legend)


@pytest.mark.parametrize(
    ("first", "second", "hurt"), [("wilds", "wilds", 1), ("grass", "wilds", 0), ("wilds", "grass", 0)]
)
def test_players_fight_only_in_the_wilds(first, second, hurt):
    harness = duel(A=Carrier(turret="feather", on=first), B=Carrier(on=second))
    harness.play("e")
    assert harness.hurt("B") == hurt


def test_a_party_never_fights_itself():
    harness = duel()
    for name in "AB":
        harness.api.set_party(harness.account(name), 3)
    assert harness.do("target", "B") == Outcome.BAD_TARGET
    assert (harness.play("e"), harness.hurt("B")) == ([Outcome.SLIPPED], 0)


def test_no_fight_starts_without_a_command():
    harness = duel("A.aB", A=GUNNER, a=Ally(turret="rifle", **WILD))
    harness.play("...")
    assert (harness.hurt("B"), harness["A"].rival) == (0, 0)


def test_an_order_to_attack_a_hostile_unit_starts_no_fight_with_a_player_in_the_way():
    harness = duel("AaB.h #####", a=Ally(**WILD), h=Hostile("bunker"))
    harness.do("order_attack", "a", "h")
    harness.play(".")
    assert (harness.hurt("B"), harness.at("a")) == (0, (3, 0))


@pytest.mark.parametrize("defence", ["", "w" * 9])
def test_a_fight_runs_at_one_shared_turn_a_second_whether_or_not_both_command(defence):
    harness = duel()
    harness.players["A"].press("e" * 9)
    harness.players["B"].press(defence)
    harness.tick(30)
    assert (harness.hurt("A"), harness.hurt("B")) == (3, 3)


def test_only_commanded_turns_give_time_and_an_attacked_army_fights_back():
    harness = duel("AB b.", b=Ally(turret="feather", owner="B", **WILD))
    harness.play("e")
    harness.tick(50)
    assert (harness.hurt("A"), harness.hurt("B")) == (2, 1)


def test_an_army_that_only_fights_back_cannot_hurt_hostile_units_for_free():
    legend = {"A": GUNNER, "B": GUNNER, "b": Ally(turret="rifle", owner="B", **WILD), "h": Hostile("bunker")}
    harness = duel("A..Bh ....b", **legend)
    harness.do("target", "B")
    harness.play("..")
    assert (harness.hurt("h"), harness.hurt("A") > 0) == (0, True)
    harness.play(".", "B")
    assert harness.hurt("h") > 0


def test_a_fight_ends_10_s_after_its_last_blow():
    harness = duel()
    harness.play("e")
    harness.pass_time(9)
    assert [harness.core.is_duelling(account) for account in (1, 2)] == [True, True]
    harness.pass_time(1)
    assert [harness.core.is_duelling(account) for account in (1, 2)] == [False, False]


@pytest.mark.parametrize(
    "ending", [lambda harness: harness.pass_time(10), lambda harness: harness.core.finish_spawn(1)]
)
def test_an_old_target_starts_no_new_fight(ending):
    harness = duel("A.B", A=GUNNER)
    harness.do("target", "B")
    harness.play(".")
    ending(harness)
    harness.play(".")
    assert harness.hurt("B") == 1


def test_nobody_can_be_attacked_for_60_s_after_waking():
    bombs = {"bomb": item("damage"), "mega": item("mega_damage")}
    mech = Carrier(holds=bombs, **WILD)
    harness = duel("AB ba", A=mech, a=Ally(**WILD), b=Ally(owner="B", **WILD))
    harness.core.finish_spawn(harness.account("B"))
    harness.pass_time(59)
    for command in (("target", "B"), ("target", "b"), ("order_attack", "a", "B"), ("deploy", "bomb", 1, 0)):
        assert harness.do(*command) == Outcome.BAD_TARGET
    harness.do("use", "mega")
    assert harness.hurt("B") == harness.hurt("b") == 0
    harness.pass_time(1)
    assert harness.do("deploy", "bomb", 1, 0) == Outcome.DONE
    assert harness.hurt("B") == 300


def test_attacking_gives_up_the_shield():
    harness = duel()
    harness.core.finish_spawn(harness.account())
    harness.play("e")
    assert (harness["A"].shield_until, harness.hurt("A")) == (0, 1)


@pytest.mark.parametrize(("ticks", "outcome"), [(290, Outcome.ATTACKED), (300, Outcome.SLIPPED)])
def test_nobody_can_be_attacked_once_idle_for_30_s(ticks, outcome):
    harness = duel()
    harness.tick(ticks)
    assert harness.play("e") == [outcome]


def test_going_idle_is_no_way_out_of_a_fight():
    harness = duel()
    harness.play("e" * 35)
    assert harness.hurt("B") == 35


def test_there_is_no_homing_out_of_a_fight():
    harness = duel(B=Carrier(holds={"beacon": item("homing")}, **WILD))
    harness.play("e")
    assert harness.do("use", "beacon", by="B") == Outcome.IN_FIGHT


def test_what_a_player_loses_to_another_is_left_for_the_winner():
    harness = duel(A=Mech(turret="hammer", **WILD), B=Carrier(credits=1000, **WILD))
    harness.play("e")
    (prize,) = harness.all_of(Kind.LOOT)
    assert (prize.owner, prize.credits + harness["B"].credits) == (harness.ids["A"], 1000)
    assert 50 <= prize.credits <= 100
