"""XP, levels, loot and names."""

import pytest

from protocol.greed import Kind
from protocol.greed.calls import XpEarned
from tests.support.greed.items import ItemHarness, carrying, item, pile, unit, with_rules
from tests.support.greed.maps import Ally, Hostile, Mech

# A tenth of its 1000 HP and of four times its strength of 100. It cannot hit what is next to it.
WORTH = 140
VICTIM = unit("bunker", "mortar", item(fresh=1), kind=Kind.HOSTILE, enemy="grunt", credits=9)


def quest_credits(harness):
    return sorted(
        call.account for call in harness.calls if isinstance(call, XpEarned) and call.enemy == "grunt"
    )


@pytest.mark.parametrize(
    ("victim", "xp"), [(Hostile("frail"), 50), (Hostile(), WORTH), (Hostile("barrier", None), 0)]
)
def test_a_kill_gives_xp_by_the_strength_of_the_victim(victim, xp):
    harness = ItemHarness("Ah", A=Mech(turret="hammer"), h=victim)
    harness.play("ee")
    assert ("h" in harness, harness["A"].xp) == (False, xp)


def test_finding_and_using_give_xp_and_finding_again_gives_none():
    harness = ItemHarness("Ap", p=pile(item("armour", fresh=1)))
    harness.play("e")
    (plates,) = harness.view().slots
    harness.do("deploy", plates, 2, 0)
    harness.play("e")
    assert harness["A"].xp == 3
    harness.do("use", plates)
    assert harness["A"].xp == 5


@pytest.mark.parametrize(
    ("xp", "level"), [(999, 1), (1000, 2), (2250, 3), (10**4, 6), (10**5, 15), (10**6, 25), (2**32 - 1, 60)]
)
def test_level_is_logarithmic_in_xp(xp, level):
    harness = ItemHarness("A")
    harness.api.award(harness.account(), xp)
    assert harness["A"].level == level


def test_speed_and_hp_grow_with_level_and_strength_only_a_little():
    harness = ItemHarness("A")
    harness.api.award(harness.account(), 10**4)
    stats = harness.api.inspect(harness.account(), harness.ids["A"])
    assert (stats["speed"], harness["A"].hp, harness["A"].max_hp, stats["strength"]) == (150, 1500, 1500, 115)


def test_xp_is_shared_by_damage_and_all_get_quest_credit():
    harness = ItemHarness("AhB", h=VICTIM, B=Mech(turret="hammer"))
    harness.play("eee")
    harness.play("w", "B")
    assert (harness["A"].xp, harness["B"].xp) == (42, 98 + 3)
    assert quest_credits(harness) == [1, 2]


def test_a_unit_shares_its_xp_with_its_mech_and_the_kill_counts_once():
    harness = ItemHarness("Ah .a", a=Ally(turret="hammer"), h=VICTIM)
    harness.play("e")
    # With the flank, the mech does 115 of the damage.
    assert (harness["a"].xp, harness["A"].xp, quest_credits(harness)) == (62, 78, [1])


def test_a_unit_that_was_collected_before_the_kill_still_gets_its_share():
    harness = ItemHarness("Aah", A=Mech(turret="hammer"), a=Ally(), h=VICTIM)
    harness.play(".ee")
    assert (harness.thing("a").xp, harness["A"].xp) == (7, WORTH - 7 + 3)


def test_a_party_splits_xp_among_the_members_in_view():
    harness = ItemHarness("Ah.B.C" + "." * 10 + "D", A=Mech(turret="hammer"), h=Hostile())
    for name in "ABD":
        harness.api.set_party(harness.account(name), 5)
    harness.play("e")
    assert [harness[name].xp for name in "ABCD"] == [WORTH // 2, WORTH // 2, 0, 0]


def test_loot_is_reserved_for_60_s_for_the_army_that_hurt_it_most():
    harness = ItemHarness("AhB", h=VICTIM, B=Mech(turret="hammer"))
    harness.play("e" * 6)
    harness.play("w", "B")
    harness.pass_time(59)
    harness.play("ew", "B")
    assert [(each.owner, each.credits, each.item) for each in harness.all_of(Kind.LOOT)] == [
        (harness.ids["A"], 9, "repair")
    ]
    harness.pass_time(1)
    harness.play("ew", "B")
    assert (harness["B"].credits, len(harness.view("B").slots), harness.loot()) == (9, 1, {})


def test_claims_that_have_lapsed_leave_one_pile():
    harness = ItemHarness("A", A=Mech(turret="sniper"))
    for _ in range(3):
        harness.add("h", 2, 0, Hostile("target", credits=5))
        harness.play(".")
        harness.pass_time(60)
    assert [(each.owner, each.credits) for each in harness.all_of(Kind.LOOT)] == [(0, 15)]


def test_wounds_that_have_healed_earn_nothing():
    harness = ItemHarness("AhB", content=with_rules(heal_percent=10), h=VICTIM, B=Mech(turret="hammer"))
    harness.play("e" + "." * 10)
    harness.play("w", "B")
    assert (harness["A"].xp, quest_credits(harness)) == (0, [2])


def test_a_unit_is_named_by_level_turret_and_base():
    content = with_rules()
    tank = content.bases["tank"].model_copy(update={"name": "medium tank"})
    gun = content.turrets["rifle"].model_copy(update={"name": "heavy machine gun"})
    tables = {"bases": content.bases | {"tank": tank}, "turrets": content.turrets | {"rifle": gun}}
    mech = carrying(u=unit("tank", None, level=2))
    harness = ItemHarness(
        "A.h", content=content.model_copy(update=tables), A=mech, h=Hostile("tank", "rifle", level=5)
    )
    view = harness.view()
    assert view.label(view.entities[harness.ids["h"]]) == "level 5 heavy machine gun medium tank"
    assert view.label(harness.thing("u")) == "level 2 medium tank"
