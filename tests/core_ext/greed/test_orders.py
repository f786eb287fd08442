"""Telling units what to do, and seeing what they mean to do."""

import pytest

from protocol.greed import Intent, Order, Outcome
from tests.support.greed.items import ItemHarness, carrying, item, unit
from tests.support.greed.maps import Ally, Hostile, Mech

DUMMY = Hostile("bunker", "feather")


def test_attack_this_enemy_and_not_the_closest():
    harness = ItemHarness("A.... .a..h .i...", a=Ally(), i=DUMMY, h=DUMMY)
    harness.do("order_attack", "a", "h")
    harness.play("...")
    assert (harness.hurt("i"), harness.hurt("h") > 0) == (0, True)


def test_an_order_to_attack_ends_with_its_enemy():
    harness = ItemHarness("Aah", a=Ally(), h=Hostile("target"))
    harness.do("order_attack", "a", "h")
    harness.play("..")
    assert ("h" in harness, harness["a"].order) == (False, Order.NONE)


def test_take_this_one_step_instead():
    harness = ItemHarness("Aa...h", a=Ally(), h=DUMMY)
    harness.do("order_step", "a", "south")
    harness.play(".")
    assert harness.at("a") == (1, 1)
    harness.play(".")
    assert harness.at("a") == (2, 1)


def test_go_to_this_place_then_behave_normally():
    harness = ItemHarness("Aa#. ..#. .... .... .... .... ...h", a=Ally(), h=DUMMY)
    harness.do("order_go", "a", 3, 0)
    harness.play("." * 6)
    assert harness.at("a") == (3, 0)
    harness.play(".")
    assert (harness.at("a"), harness["a"].order) == ((3, 1), Order.NONE)


def test_hold_for_a_move():
    harness = ItemHarness("Aa...h", a=Ally("speed_200"), h=DUMMY)
    harness.do("order_hold", "a")
    harness.play(".")
    assert harness.at("a") == (2, 0)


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
    harness = ItemHarness("AagBbh", a=Ally(), g=Ally("bunker"), b=Ally(owner="B"))
    assert harness.do(*command) == outcome


def test_ranged_attacks_go_to_the_chosen_target():
    harness = ItemHarness("A.gh", A=Mech(turret="rifle"), g=DUMMY, h=DUMMY)
    harness.do("target", "h")
    harness.play(".")
    assert (harness.hurt("g"), harness.hurt("h") > 0) == (0, True)


def test_a_unit_shows_its_enemy_and_its_next_action():
    harness = ItemHarness("A..h")
    seen = harness.view().entities[harness.ids["h"]]
    harness.play(".")
    assert (seen.target, seen.intent) == (harness.ids["A"], Intent.WEST)
    harness.play(".")
    assert (seen.intent, harness.hurt("A")) == (Intent.ATTACK, 0)
    harness.play(".")
    assert harness.hurt("A") == 100


def test_an_order_shows_in_the_intent_at_once():
    harness = ItemHarness("Aa", a=Ally())
    harness.do("order_step", "a", "south")
    assert harness.view().entities[harness.ids["a"]].intent == Intent.SOUTH


def test_readiness_is_the_time_saved_towards_the_next_move():
    harness = ItemHarness("A....h", h=Hostile("speed_25"))
    shown = []
    for _ in range(4):
        harness.play(".")
        shown.append(harness.view().entities[harness.ids["h"]].readiness)
    assert shown == [25, 50, 75, 0]


def test_inspection_gives_stats_and_true_forecasts():
    mech = carrying(u=unit("walker", "machine_gun"))
    harness = ItemHarness("Ah", A=mech, h=Hostile("tank", "rifle", level=2, credits=9))
    stats = harness.api.inspect(harness.account(), harness.ids["h"])
    assert [stats[name] for name in ("speed", "strength", "min_range", "max_range")] == [110, 103, 1, 4]
    assert (stats["thing"]["max_hp"], stats["thing"].get("credits")) == (1100, None)
    assert stats["forecasts"][0] == (harness.ids["A"], 100, 103, 100, 103)
    # Half against a tank, and the mech would flank it.
    assert stats["forecasts"][1][:2] == (harness.ids["u"], 58)
    harness.play("e")
    assert harness.hurt("h") == 100


@pytest.mark.parametrize(("turret", "blows"), [("feather", 4), ("charge", 1)])
def test_a_forecast_counts_all_the_blows_of_a_volley(turret, blows):
    harness = ItemHarness("Ah", h=Hostile("burster", turret))
    ((_, _, blow, _, volley),) = harness.api.inspect(harness.account(), harness.ids["h"])["forecasts"]
    harness.play("...")
    assert volley == blows * blow == harness.hurt("A")


def test_only_units_in_view_or_in_your_hold_can_be_inspected():
    harness = ItemHarness(
        "AB+.........gh", A=carrying(u=unit("walker", "fist", item()), kit=item()), B=carrying(v=unit())
    )
    found = {name: harness.api.inspect(harness.account(), key) for name, key in harness.ids.items()}
    assert {name for name, stats in found.items() if stats} == {"A", "B", "g", "u"}
    assert found["u"]["carried"] == 1
