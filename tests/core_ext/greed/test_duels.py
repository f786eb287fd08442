"""Fights between players."""

import pytest

from protocol.greed import Kind, Outcome
from tests.support.armoury import Carrier, Skirmish, item
from tests.support.maps import Ally, Hostile, Mech

WILD = {"on": "wilds"}
FEATHER = Carrier(turret="feather", **WILD)
GUNNER = Carrier(turret="peashooter", **WILD)


def duel(drawing="AB", **legend):
    """Both have just taken a turn, so neither is idle."""
    return Skirmish(drawing, **{"A": FEATHER, "B": FEATHER} | legend)


@pytest.mark.parametrize(
    ("first", "second", "hurt"), [("wilds", "wilds", 1), ("grass", "wilds", 0), ("wilds", "grass", 0)]
)
def test_players_fight_only_in_the_wilds(first, second, hurt):
    arena = duel(A=Carrier(turret="feather", on=first), B=Carrier(on=second))
    arena.play("e")
    assert arena.hurt("B") == hurt


def test_a_party_never_fights_itself():
    arena = duel()
    for name in "AB":
        arena.dealings.set_party(arena.account(name), 3)
    assert arena.do("target", "B") == Outcome.BAD_TARGET
    assert (arena.play("e"), arena.hurt("B")) == ([Outcome.SLIPPED], 0)


def test_no_fight_starts_without_a_command():
    arena = duel("A.aB", A=GUNNER, a=Ally(turret="rifle", **WILD))
    arena.play("...")
    assert (arena.hurt("B"), arena["A"].rival) == (0, 0)


def test_an_order_to_attack_a_hostile_unit_starts_no_fight_with_a_player_in_the_way():
    arena = duel("AaB.h #####", a=Ally(**WILD), h=Hostile("bunker"))
    arena.do("order_attack", "a", "h")
    arena.play(".")
    assert (arena.hurt("B"), arena.at("a")) == (0, (3, 0))


@pytest.mark.parametrize("defence", ["", "w" * 9])
def test_a_fight_runs_at_one_shared_turn_a_second_whether_or_not_both_command(defence):
    arena = duel()
    arena.players["A"].press("e" * 9)
    arena.players["B"].press(defence)
    arena.tick(30)
    assert (arena.hurt("A"), arena.hurt("B")) == (3, 3)


def test_only_commanded_turns_give_time_and_an_attacked_army_fights_back():
    arena = duel("AB b.", b=Ally(turret="feather", owner="B", **WILD))
    arena.play("e")
    arena.tick(50)
    assert (arena.hurt("A"), arena.hurt("B")) == (2, 1)


def test_an_army_that_only_fights_back_cannot_hurt_hostile_units_for_free():
    legend = {"A": GUNNER, "B": GUNNER, "b": Ally(turret="rifle", owner="B", **WILD), "h": Hostile("bunker")}
    arena = duel("A..Bh ....b", **legend)
    arena.do("target", "B")
    arena.play("..")
    assert (arena.hurt("h"), arena.hurt("A") > 0) == (0, True)
    arena.play(".", "B")
    assert arena.hurt("h") > 0


def test_a_fight_ends_10_s_after_its_last_blow():
    arena = duel()
    arena.play("e")
    arena.pass_time(9)
    assert [arena.core.is_duelling(account) for account in (1, 2)] == [True, True]
    arena.pass_time(1)
    assert [arena.core.is_duelling(account) for account in (1, 2)] == [False, False]


@pytest.mark.parametrize("ending", [lambda arena: arena.pass_time(10), lambda arena: arena.core.wake(1)])
def test_an_old_target_starts_no_new_fight(ending):
    arena = duel("A.B", A=GUNNER)
    arena.do("target", "B")
    arena.play(".")
    ending(arena)
    arena.play(".")
    assert arena.hurt("B") == 1


def test_nobody_can_be_attacked_for_60_s_after_waking():
    bombs = {"bomb": item("damage"), "mega": item("mega_damage")}
    mech = Carrier(holds=bombs, **WILD)
    arena = duel("AB ba", A=mech, a=Ally(**WILD), b=Ally(owner="B", **WILD))
    arena.core.wake(arena.account("B"))
    arena.pass_time(59)
    for command in (("target", "B"), ("target", "b"), ("order_attack", "a", "B"), ("deploy", "bomb", 1, 0)):
        assert arena.do(*command) == Outcome.BAD_TARGET
    arena.do("use", "mega")
    assert arena.hurt("B") == arena.hurt("b") == 0
    arena.pass_time(1)
    assert arena.do("deploy", "bomb", 1, 0) == Outcome.DONE
    assert arena.hurt("B") == 300


def test_attacking_gives_up_the_shield():
    arena = duel()
    arena.core.wake(arena.account())
    arena.play("e")
    assert (arena["A"].shield_until, arena.hurt("A")) == (0, 1)


@pytest.mark.parametrize(("ticks", "outcome"), [(290, Outcome.ATTACKED), (300, Outcome.SLIPPED)])
def test_nobody_can_be_attacked_once_idle_for_30_s(ticks, outcome):
    arena = duel()
    arena.tick(ticks)
    assert arena.play("e") == [outcome]


def test_going_idle_is_no_way_out_of_a_fight():
    arena = duel()
    arena.play("e" * 35)
    assert arena.hurt("B") == 35


def test_there_is_no_homing_out_of_a_fight():
    arena = duel(B=Carrier(holds={"beacon": item("homing")}, **WILD))
    arena.play("e")
    assert arena.do("use", "beacon", by="B") == Outcome.IN_FIGHT


def test_what_a_player_loses_to_another_is_left_for_the_winner():
    arena = duel(A=Mech(turret="hammer", **WILD), B=Carrier(credits=1000, **WILD))
    arena.play("e")
    (prize,) = arena.all_of(Kind.LOOT)
    assert (prize.owner, prize.credits + arena["B"].credits) == (arena.ids["A"], 1000)
    assert 50 <= prize.credits <= 100
