"""The damage of one blow, from a turret of strength 100."""

import pytest

from tests.support.greed.core_harness import CoreHarness
from tests.support.greed.maps import Ally, Hostile, Mech

# A mortar cannot hit a neighbour, and a boat cannot back off.
BYSTANDER = {"base": "boat", "turret": "mortar"}


def damage_to_h(drawing, **legend):
    harness = CoreHarness(drawing, **{"h": Hostile(**BYSTANDER)} | legend)
    harness.play("e")
    return harness.hurt("h")


@pytest.mark.parametrize(("blows_taken", "damage"), [(1, 90), (5, 50), (9, 10)])
def test_damage_follows_the_attackers_share_of_its_hp(blows_taken, damage):
    harness = CoreHarness("Ah")
    harness.play("." * blows_taken + "e")
    assert harness.hurt("h") == damage


def test_a_wounded_unit_hits_back_weaker():
    harness = CoreHarness("Ah")
    harness.play("e")
    assert harness.hurt("A") == 90


def test_a_blow_does_at_least_one_damage():
    harness = CoreHarness("Ah", A=Mech(turret="feather"))
    harness.play("." * 9 + "e")
    assert harness.hurt("h") == 1


def test_a_level_adds_speed_and_hp_but_little_strength():
    harness = CoreHarness("Ah", h=Hostile(level=11))
    harness.play(".")
    assert (harness["h"].max_hp, harness.hurt("A")) == (2000, 2 * 130)


@pytest.mark.parametrize(("late_level", "percent"), [(12, 130), (11, 130), (10, 150), (8, 190)])
def test_strength_catches_up_at_the_late_levels(late_level, percent):
    content = CoreHarness("A").content
    rules = content.rules.model_copy(update={"late_level": late_level, "late_strength_percent": 20})
    harness = CoreHarness("Ah", content=content.model_copy(update={"rules": rules}), h=Hostile(level=11))
    harness.play(".")
    assert harness.hurt("A") == 2 * percent
    assert harness.players["A"].view.catalog["level_strength"][10] == percent


@pytest.mark.parametrize(("base", "damage"), [("walker", 100), ("tank", 50), ("plane", 140)])
def test_a_machine_gun_is_poor_against_tanks_and_good_against_planes(base, damage):
    assert damage_to_h("Ah", A=Mech(turret="machine_gun"), h=Hostile(base)) == damage


@pytest.mark.parametrize(("above", "below", "damage"), [(2, 0, 120), (3, 3, 100), (0, 2, 80), (0, 7, 30)])
def test_height_gives_advantage(above, below, damage):
    assert damage_to_h("Ah", A=Mech(height=above), h=Hostile(height=below)) == damage


@pytest.mark.parametrize(
    ("drawing", "damage"), [("Aha", 115), ("Aha .b.", 130), ("Ah. ..a", 100), ("Ah. a..", 100), ("Ah+", 100)]
)
def test_a_victim_that_borders_the_attackers_teammates_takes_more(drawing, damage):
    assert damage_to_h(drawing, a=Ally(**BYSTANDER), b=Ally(**BYSTANDER)) == damage


def test_a_stranger_is_no_teammate():
    assert damage_to_h("AhB") == 100


@pytest.mark.parametrize(("drawing", "damage"), [("Ahf", 90), ("Ahf .g.", 80), ("Ah. ..g", 100)])
def test_a_defender_that_borders_its_own_takes_less(drawing, damage):
    assert damage_to_h(drawing) == damage


def test_flanking_and_support_work_for_hostiles_too():
    harness = CoreHarness("hAg .a.", g=Hostile(**BYSTANDER), a=Ally(**BYSTANDER))
    harness.play(".")
    assert harness.hurt("A") == 104


@pytest.mark.parametrize(("drawing", "key"), [("Ah", "e"), ("hA", "w"), ("A h", "s"), ("h A", "n")])
def test_facing_does_not_matter(drawing, key):
    harness = CoreHarness(drawing)
    harness.play(key)
    assert harness.hurt("h") == 100


@pytest.mark.parametrize(
    ("under_attacker", "under_victim", "damage"),
    [("nest", "grass", 150), ("grass", "forest", 75), ("forest", "nest", 100), ("nest", "forest", 113)],
)
def test_tiles_give_attack_and_defence_bonuses(under_attacker, under_victim, damage):
    assert damage_to_h("Ah", A=Mech(on=under_attacker), h=Hostile(on=under_victim)) == damage
