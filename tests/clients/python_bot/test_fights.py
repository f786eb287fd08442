"""What the SDK tells of a fight, against the real core."""

from collections import Counter
from itertools import product

import pytest

from clients.python_bot import enemies, matchup, nearest_enemy, threatened_tiles
from tests.support.greed.items import Carrier, ItemHarness, carrying, item, unit
from tests.support.greed.maps import Ally, Hostile, Mech


def test_enemies_come_nearest_first_and_walls_and_strangers_are_none():
    harness = ItemHarness("Aw.B.h ...g..", w=Hostile("barrier", None))
    assert [each.id for each in enemies(harness.view())] == [harness.ids[name] for name in "gh"]
    assert nearest_enemy(ItemHarness("Ah", A=Mech(on="village")).view()) is None


def test_a_rivals_army_is_among_the_enemies():
    duellist = Carrier(turret="feather", on="wilds")
    harness = ItemHarness("AB.b", A=duellist, B=duellist, b=Ally("bunker", owner="B"))
    assert enemies(harness.view()) == []
    harness.play("e")
    assert [each.id for each in enemies(harness.view())] == [harness.ids[name] for name in "Bb"]


def test_the_damage_of_a_turn_is_the_cores():
    mech = carrying(u=unit("walker", "machine_gun", level=3), boost=item("strength"))
    harness = ItemHarness("A" + "." * 9 + "h", A=mech, h=Hostile("tank", "rifle", level=2))
    harness.do("give", "boost", "u")
    _, deals, takes, *_ = harness.api.inspect(harness.account(), harness.ids["h"])["forecasts"][1]
    found = matchup(harness.view(), harness.thing("u"), nearest_enemy(harness.view()))
    assert (found.deals, found.takes) == pytest.approx((1.2 * deals, 1.1 * takes), abs=1)


FIGHTERS = [
    ("walker", "fist"),
    ("walker", "rifle"),
    ("tank", "rifle"),
    ("plane", "fist"),
    ("speed_200", "machine_gun"),
    ("frail", "sniper"),
    ("bunker", "fist"),
]


def test_a_clear_verdict_names_the_winner():
    verdicts = Counter()
    for ours, theirs in product(FIGHTERS, FIGHTERS[:-1]):
        harness = ItemHarness("A#a.....h", A=Mech(on="village"), a=Ally(*ours), h=Hostile(*theirs))
        view = harness.view()
        verdict = matchup(view, *(view.entities[harness.ids[name]] for name in "ah")).verdict
        verdicts[verdict] += 1
        while verdict != "even" and "a" in harness and "h" in harness:
            harness.play("...")
        assert verdict == "even" or ("a" in harness) == (verdict == "strong"), (ours, theirs)
    assert min(verdicts[each] for each in ("strong", "even", "weak")) >= 5


def test_a_unit_with_too_few_shots_is_weak():
    harness = ItemHarness(
        "A" + "." * 9 + "h", A=carrying(u=unit("speed_400", "cannon"), v=unit("speed_400", "rifle"))
    )
    harness.do("move_shots", "u", "v", 3)
    view = harness.view()
    assert [matchup(view, harness.thing(name), nearest_enemy(view)).verdict for name in "uv"] == [
        "weak",
        "strong",
    ]


@pytest.mark.parametrize(
    "enemy",
    [("bunker", "mortar"), ("walker", "rifle"), ("speed_300", "fist"), ("speed_200", "rifle")],
    ids="-".join,
)
def test_the_tiles_that_an_enemy_threatens_are_those_where_it_hits(enemy):
    for x in range(1, 8):
        harness = ItemHarness("h" + "." * (x - 1) + "A", h=Hostile(*enemy))
        threat = threatened_tiles(harness.view(), nearest_enemy(harness.view()))
        harness.play(".")
        assert bool(harness.hurt("A")) == ((x, 0) in threat.in_range | threat.after_moving), x


def test_a_threat_goes_round_walls_and_spares_villages():
    harness = ItemHarness("h#. .,. ... ..A", h=Hostile("speed_300"))
    threat = threatened_tiles(harness.view(), nearest_enemy(harness.view()))
    assert threat == ({(0, 1)}, {(0, 2), (0, 3), (1, 2)})
