"""What the turns of several players add up to."""

import pytest

from tests.support.greed.core_harness import CoreHarness
from tests.support.greed.maps import Ally, Hostile, Mech

STRANGERS = ["speed_25", "speed_50", "speed_70", "walker", "speed_135", "speed_200", "speed_400"]
HELD_DOWN = "." * 1000


def blows_in_spaced_turns(harness, gap_ticks, turns=12):
    """The blows that A takes in each turn of 200 ms, checking that it takes none in between."""
    blows = []
    for _ in range(turns):
        before = harness.hurt("A")
        harness.tick(gap_ticks)
        assert harness.hurt("A") == before
        harness.play(".")
        harness.tick()
        blows.append(harness.hurt("A") - before)
    return blows


@pytest.mark.parametrize("staggered", [False, True])
def test_a_hundred_players_do_not_speed_a_monster_up(staggered):
    harness = CoreHarness()
    harness.add("h", 20, 20, Hostile("boat", "peashooter"))
    for number in range(100):
        harness.add(f"P{number}", 15 + number % 10, 15 + number // 10, Mech())
    harness.tick()
    names = list(harness.players)
    for wave in (names[::2], names[1::2]):
        for name in wave:
            harness.players[name].press("." * 10)
        harness.tick(int(staggered))
    harness.tick(22)
    assert sum(unit["max_hp"] - unit["hp"] for unit in harness.entities().values()) == 10


def test_turns_that_do_not_overlap_both_give_time():
    harness = CoreHarness("AhB", h=Hostile(turret="feather"))
    for name in "ABAB":
        harness.play(".", name)
        harness.tick()
    assert (harness.hurt("A"), harness.hurt("B")) == (2, 2)


def test_overlapping_turns_give_the_stretch_that_they_cover():
    harness = CoreHarness("AhB", h=Hostile("speed_25"))
    harness.play(".", "A")
    harness.play(".", "B")
    assert harness["h"].saved_time == 300


@pytest.mark.parametrize(("distance", "time"), [(12, 200), (13, 0)])
def test_a_hostile_that_sees_nobody_takes_time_from_any_player_in_view(distance, time):
    harness = CoreHarness("A" + "." * (distance - 1) + "h", h=Hostile("speed_25"))
    harness.play(".")
    assert harness["h"].saved_time == time


def test_a_hostile_that_sees_a_player_takes_no_time_from_an_onlooker():
    harness = CoreHarness("A..h.........B", h=Hostile("speed_25"))
    harness.play(".", "B")
    assert harness["h"].saved_time == 0
    harness.play(".", "A")
    assert harness["h"].saved_time == 200


def test_a_hostile_takes_time_from_the_owner_of_a_unit_that_it_sees():
    harness = CoreHarness("A..................ah", a=Ally("boat", "feather"), h=Hostile(turret="feather"))
    harness.play("...")
    assert harness.hurt("a") == 3


def test_a_hostile_takes_time_from_whoever_has_just_hit_it():
    harness = CoreHarness("A.h.....B", B=Mech(turret="sniper"), h=Hostile("myopic", "feather"))
    harness.play(".", "B")
    assert harness.at("h") == (3, 0)


def test_a_deployed_unit_takes_time_only_from_its_owner():
    harness = CoreHarness(
        "AB ah", a=Ally(turret="feather"), B=Mech(turret="feather"), h=Hostile("boat", "feather")
    )
    harness.play("...", "B")
    assert harness.hurt("h") == 0
    harness.play("...", "A")
    assert harness.hurt("h") == 3


@pytest.mark.parametrize(("distance", "blows"), [(24, 1), (25, 0)])
def test_a_unit_far_from_its_owner_sleeps(distance, blows):
    harness = CoreHarness(
        "A" + "." * (distance - 1) + "ah", a=Ally(turret="feather"), h=Hostile(turret="feather")
    )
    harness.play(".")
    assert harness.hurt("h") == blows


@pytest.mark.parametrize("stranger", STRANGERS)
def test_a_paused_army_takes_no_damage_in_a_minute(stranger):
    harness = CoreHarness("A..B .a..", a=Ally(), B=Mech(stranger, "feather"))
    harness.play(".")
    harness.tick()
    harness.add("h", 1, 0, Hostile("boat", "peashooter"))
    harness.players["B"].press(HELD_DOWN * 2)
    harness.tick(600)
    assert harness.hurt("A") == harness.hurt("a") == 0
    assert harness.hurt("B") >= 300


@pytest.mark.parametrize("gap_ticks", [0, 3, 4])
@pytest.mark.parametrize("stranger", STRANGERS)
def test_one_round_of_blows_per_own_turn_beside_an_onlooker(stranger, gap_ticks):
    harness = CoreHarness("Ah.........B", B=Mech(stranger), h=Hostile("speed_200", "feather"))
    harness.players["B"].press(HELD_DOWN)
    assert blows_in_spaced_turns(harness, gap_ticks) == [2] * 12


@pytest.mark.parametrize("gap_ticks", [0, 3, 4])
@pytest.mark.parametrize("stranger", ["walker", "speed_200", "speed_400"])
def test_one_round_of_blows_per_own_turn_beside_a_stranger_in_the_fight(stranger, gap_ticks):
    harness = CoreHarness("AhB", B=Mech(stranger, "feather"), h=Hostile(turret="feather"))
    harness.players["B"].press(HELD_DOWN)
    assert blows_in_spaced_turns(harness, gap_ticks) == [1] * 12


@pytest.mark.parametrize("gap_ticks", [0, 3, 4])
@pytest.mark.parametrize("stranger", STRANGERS)
@pytest.mark.parametrize(("hostile", "round_of_blows"), [("walker", 1), ("speed_200", 2), ("burster", 4)])
def test_no_stranger_brings_more_than_one_round_of_blows(hostile, round_of_blows, stranger, gap_ticks):
    # There may be fewer, when the unit has already spent that time on the stranger.
    harness = CoreHarness("AhB", B=Mech(stranger, "feather"), h=Hostile(hostile, "feather"))
    harness.players["B"].press(HELD_DOWN)
    assert max(blows_in_spaced_turns(harness, gap_ticks)) <= round_of_blows
    assert harness.hurt("A") + harness.hurt("B") >= 12


def test_a_unit_does_not_return_to_a_victim_by_way_of_others():
    harness = CoreHarness(".A. BhC", C=Mech("speed_25"), h=Hostile(turret="feather"))
    for player in harness.players.values():
        player.press(".")
    harness.tick()
    assert (harness.hurt("A"), harness.hurt("B")) == (1, 1)
