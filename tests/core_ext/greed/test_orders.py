"""Telling units what to do, and seeing what they mean to do."""

import pytest

from protocol.greed import Intent, Order, Outcome
from tests.support.armoury import Skirmish, carrying, item, unit
from tests.support.maps import Ally, Hostile, Mech

DUMMY = Hostile("bunker", "feather")


def test_attack_this_enemy_and_not_the_closest():
    arena = Skirmish("A.... .a..h .i...", a=Ally(), i=DUMMY, h=DUMMY)
    arena.do("order_attack", "a", "h")
    arena.play("...")
    assert (arena.hurt("i"), arena.hurt("h") > 0) == (0, True)


def test_an_order_to_attack_ends_with_its_enemy():
    arena = Skirmish("Aah", a=Ally(), h=Hostile("target"))
    arena.do("order_attack", "a", "h")
    arena.play("..")
    assert ("h" in arena, arena["a"].order) == (False, Order.NONE)


def test_take_this_one_step_instead():
    arena = Skirmish("Aa...h", a=Ally(), h=DUMMY)
    arena.do("order_step", "a", "south")
    arena.play(".")
    assert arena.at("a") == (1, 1)
    arena.play(".")
    assert arena.at("a") == (2, 1)


def test_go_to_this_place_then_behave_normally():
    arena = Skirmish("Aa#. ..#. .... .... .... .... ...h", a=Ally(), h=DUMMY)
    arena.do("order_go", "a", 3, 0)
    arena.play("." * 6)
    assert arena.at("a") == (3, 0)
    arena.play(".")
    assert (arena.at("a"), arena["a"].order) == ((3, 1), Order.NONE)


def test_hold_for_a_move():
    arena = Skirmish("Aa...h", a=Ally("speed_200"), h=DUMMY)
    arena.do("order_hold", "a")
    arena.play(".")
    assert arena.at("a") == (2, 0)


@pytest.mark.parametrize(
    ("command", "outcome"),
    [
        (("order_hold", "b"), Outcome.NO_SUCH_THING),
        (("order_hold", "h"), Outcome.NO_SUCH_THING),
        (("disband", "b"), Outcome.NO_SUCH_THING),
        (("order_attack", "a", "b"), Outcome.BAD_TARGET),
        (("order_attack", "a", 2**64 - 1), Outcome.NO_SUCH_THING),
        (("order_go", "a", 31, 31), Outcome.TOO_FAR),
        (("order_step", "g", "south"), Outcome.BAD_TARGET),
        (("target", "a"), Outcome.BAD_TARGET),
    ],
)
def test_an_order_that_cannot_be_obeyed_is_refused(command, outcome):
    arena = Skirmish("AagBbh", a=Ally(), g=Ally("bunker"), b=Ally(owner="B"))
    assert arena.do(*command) == outcome


def test_ranged_attacks_go_to_the_chosen_target():
    arena = Skirmish("A.gh", A=Mech(turret="rifle"), g=DUMMY, h=DUMMY)
    arena.do("target", "h")
    arena.play(".")
    assert (arena.hurt("g"), arena.hurt("h") > 0) == (0, True)


def test_a_unit_shows_its_enemy_and_its_next_action():
    arena = Skirmish("A..h")
    seen = arena.view().entities[arena.ids["h"]]
    arena.play(".")
    assert (seen.target, seen.intent) == (arena.ids["A"], Intent.WEST)
    arena.play(".")
    assert (seen.intent, arena.hurt("A")) == (Intent.ATTACK, 0)
    arena.play(".")
    assert arena.hurt("A") == 100


def test_an_order_shows_in_the_intent_at_once():
    arena = Skirmish("Aa", a=Ally())
    arena.do("order_step", "a", "south")
    assert arena.view().entities[arena.ids["a"]].intent == Intent.SOUTH


def test_readiness_is_the_time_saved_towards_the_next_move():
    arena = Skirmish("A....h", h=Hostile("speed_25"))
    shown = []
    for _ in range(4):
        arena.play(".")
        shown.append(arena.view().entities[arena.ids["h"]].readiness)
    assert shown == [25, 50, 75, 0]


def test_inspection_gives_stats_and_true_forecasts():
    mech = carrying(u=unit("walker", "machine_gun"))
    arena = Skirmish("Ah", A=mech, h=Hostile("tank", "rifle", level=2, credits=9))
    stats = arena.dealings.inspect(arena.account(), arena.ids["h"])
    assert [stats[name] for name in ("speed", "strength", "min_range", "max_range")] == [110, 103, 1, 4]
    assert (stats["thing"]["max_hp"], stats["thing"].get("credits")) == (1100, None)
    assert stats["forecasts"][0] == (arena.ids["A"], 100, 103)
    # Half against a tank, and the mech would flank it.
    assert stats["forecasts"][1][:2] == (arena.ids["u"], 58)
    arena.play("e")
    assert arena.hurt("h") == 100


def test_only_units_in_view_or_in_your_hold_can_be_inspected():
    arena = Skirmish(
        "AB+.........gh", A=carrying(u=unit("walker", "fist", item()), kit=item()), B=carrying(v=unit())
    )
    found = {name: arena.dealings.inspect(arena.account(), key) for name, key in arena.ids.items()}
    assert {name for name, stats in found.items() if stats} == {"A", "B", "g", "u"}
    assert found["u"]["carried"] == 1
