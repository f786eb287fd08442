"""Roads, and recalling the army. Both depend on whether an enemy is close."""

import pytest

from clients.python_bot import close_enemies, turn_ms
from protocol.greed import Outcome
from protocol.greed.limits import MAX_CARRIED
from tests.support.greed.items import Carrier, ItemHarness, carrying, item
from tests.support.greed.maps import Ally, Hostile, Mech

GUN = Hostile("bunker", "feather")
ON_ROAD = Mech(on="road")


def ticks_for(harness, keys):
    harness.tick(5)
    start = harness.ticks
    harness.play(keys)
    return harness.ticks - start


@pytest.mark.parametrize(
    ("beside", "piece", "expected_ms"),
    [
        (".", GUN, 100),
        (". " * 7 + "h", GUN, 200),
        (". " * 8 + "h", GUN, 100),
        ("h", Hostile("barrier", None), 100),
    ],
    ids=["alone", "close enemy", "far enemy", "wall"],
)
def test_a_road_is_quicker_unless_an_enemy_is_close_and_the_sdk_knows(beside, piece, expected_ms):
    harness = ItemHarness(f"A= {beside}", A=ON_ROAD, h=piece)
    assert turn_ms(harness.view()) == expected_ms
    assert ticks_for(harness, "." * 11) == 1 + expected_ms // 10


def test_a_turn_is_quick_if_it_begins_on_a_road():
    harness = ItemHarness("A" + "=" * 10)
    assert (turn_ms(harness.view()), turn_ms(harness.view(), (1, 0))) == (200, 100)
    assert ticks_for(harness, "e" * 10) == 11


def test_a_recall_gathers_the_army_as_far_as_it_is_awake_and_takes_no_turn():
    harness = ItemHarness("Aa.Bc" + "." * 19 + "bd", a=Ally(), b=Ally(), c=Ally(owner="B"), d=Ally())
    assert [harness.do("recall") for _ in range(2)] == [Outcome.DONE, Outcome.TOO_FAR]
    assert (harness.slots(), [each.id for each in harness.view().army]) == ({"a", "b"}, [harness.ids["d"]])
    assert "c" in harness


@pytest.mark.parametrize(
    ("drawing", "outcome"),
    [
        ("Aa......h", Outcome.ENEMY_IN_VIEW),
        ("Aa.........h", Outcome.DONE),
        ("A.........ah", Outcome.ENEMY_IN_VIEW),
    ],
    ids=["close", "far", "far, but fighting the army"],
)
def test_a_recall_is_no_way_out_of_a_fight(drawing, outcome):
    harness = ItemHarness(drawing, a=Ally("bunker", "feather"), h=GUN)
    harness.play(".")
    assert bool(close_enemies(harness.view())) == (outcome != Outcome.DONE)
    assert harness.do("recall") == outcome


def test_nor_out_of_one_with_a_player():
    duellist = Carrier(turret="feather", on="wilds")
    harness = ItemHarness("AB a.", A=duellist, B=duellist, a=Ally())
    harness.play("e")
    assert harness.do("recall") == Outcome.ENEMY_IN_VIEW


def test_a_recall_that_gathers_nothing_says_why():
    assert ItemHarness("A").do("recall") == Outcome.NO_EFFECT
    assert ItemHarness("Aa", A=carrying(lot=item() * MAX_CARRIED), a=Ally()).do("recall") == Outcome.HOLD_FULL
