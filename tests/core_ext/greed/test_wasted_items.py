"""An item that would do nothing is refused, and one that would cancel a better powerup needs insisting on."""

import pytest

from protocol.greed import Outcome
from tests.support.greed.items import Carrier, ItemHarness, carrying, item, unit
from tests.support.greed.maps import Ally, Hostile


@pytest.mark.parametrize(
    "key", ["repair", "mega_repair", "mega_damage", "cleanse", "recall", "shuffle", "homing"]
)
def test_an_item_that_would_do_nothing_is_kept(key):
    harness = ItemHarness("A", A=Carrier(on="village", holds={"it": item(key)}))
    assert [harness.do("use", "it"), harness.do("give_anyway", "it", "A")] == [Outcome.NO_EFFECT] * 2
    assert (harness.slots(), harness["A"].xp) == ({"it"}, 0)


@pytest.mark.parametrize("action", [("give", "a"), ("give", "u"), ("deploy", 1, 0)])
def test_a_repair_kit_is_not_wasted_on_any_whole_unit(action):
    harness = ItemHarness("Aa", A=carrying(kit=item(), u=unit()), a=Ally())
    assert harness.do(action[0], "kit", *action[1:]) == Outcome.NO_EFFECT
    assert harness["A"].deployed == 0


def test_a_mega_form_is_used_if_it_helps_anyone():
    harness = ItemHarness("Aah", A=carrying(it=item("mega_repair")), a=Ally(), h=Hostile("bunker"))
    harness.play(".")
    assert harness.hurt("a") > harness.hurt("A") == 0
    assert (harness.do("use", "it"), harness.hurt("a")) == (Outcome.DONE, 0)


def test_a_powerup_is_renewed_only_once_some_of_it_has_run_out():
    harness = ItemHarness("A", A=carrying(first=item("armour"), second=item("armour")))
    assert [harness.do("use", name) for name in ("first", "second")] == [Outcome.DONE, Outcome.NO_EFFECT]
    harness.play(".")
    assert harness.do("use", "second") == Outcome.DONE


@pytest.mark.parametrize("receiver", ["A", "a", "u"])
@pytest.mark.parametrize(
    ("old", "new", "asks"),
    [
        ("armour", "brief_strength", True),
        ("lasting_strength", "armour", True),
        ("lasting_strength", "cleanse", True),
        ("brief_strength", "armour", False),
        ("armour", "lasting_strength", False),
        ("armour", "speed", False),
    ],
)
def test_a_powerup_that_lasts_longer_is_cancelled_only_on_purpose(receiver, old, new, asks):
    harness = ItemHarness("Aa", A=carrying(old=item(old), new=item(new), u=unit()), a=Ally())
    harness.do("give", "old", receiver)
    if asks:
        assert harness.do("give", "new", receiver) == Outcome.WOULD_REPLACE
    assert harness.do("give_anyway" if asks else "give", "new", receiver) == Outcome.DONE
    held = harness.thing("u") if receiver == "u" else harness[receiver]
    assert held.powerup == (None if new == "cleanse" else new)


def test_an_enemys_powerup_is_replaced_without_asking():
    harness = ItemHarness("Ah", A=Carrier(level=3, holds={"tar": item("tar"), "acid": item("acid")}))
    assert [harness.do("deploy", name, 1, 0) for name in ("tar", "acid")] == [Outcome.DONE] * 2
