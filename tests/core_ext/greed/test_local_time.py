"""What the turns of several players add up to."""

import pytest

from tests.support.arena import Arena
from tests.support.maps import Ally, Hostile, Mech

STRANGERS = ["speed_25", "speed_50", "speed_70", "walker", "speed_135", "speed_200", "speed_400"]
HELD_DOWN = "." * 1000


def blows_in_spaced_turns(arena, gap_ticks, turns=12):
    """The blows that A takes in each turn of 200 ms, checking that it takes none in between."""
    blows = []
    for _ in range(turns):
        before = arena.hurt("A")
        arena.tick(gap_ticks)
        assert arena.hurt("A") == before
        arena.play(".")
        arena.tick()
        blows.append(arena.hurt("A") - before)
    return blows


@pytest.mark.parametrize("staggered", [False, True])
def test_a_hundred_players_do_not_speed_a_monster_up(staggered):
    arena = Arena()
    arena.add("h", 20, 20, Hostile("boat", "peashooter"))
    for number in range(100):
        arena.add(f"P{number}", 15 + number % 10, 15 + number // 10, Mech())
    arena.tick()
    names = list(arena.players)
    for wave in (names[::2], names[1::2]):
        for name in wave:
            arena.players[name].press("." * 10)
        arena.tick(int(staggered))
    arena.tick(22)
    assert sum(unit["max_hp"] - unit["hp"] for unit in arena.entities().values()) == 10


def test_turns_that_do_not_overlap_both_give_time():
    arena = Arena("AhB", h=Hostile(turret="feather"))
    for name in "ABAB":
        arena.play(".", name)
        arena.tick()
    assert (arena.hurt("A"), arena.hurt("B")) == (2, 2)


def test_overlapping_turns_give_the_stretch_that_they_cover():
    arena = Arena("AhB", h=Hostile("speed_25"))
    arena.play(".", "A")
    arena.play(".", "B")
    assert arena["h"].saved_time == 300


@pytest.mark.parametrize(("distance", "time"), [(12, 200), (13, 0)])
def test_a_hostile_that_sees_nobody_takes_time_from_any_player_in_view(distance, time):
    arena = Arena("A" + "." * (distance - 1) + "h", h=Hostile("speed_25"))
    arena.play(".")
    assert arena["h"].saved_time == time


def test_a_hostile_that_sees_a_player_takes_no_time_from_an_onlooker():
    arena = Arena("A..h.........B", h=Hostile("speed_25"))
    arena.play(".", "B")
    assert arena["h"].saved_time == 0
    arena.play(".", "A")
    assert arena["h"].saved_time == 200


def test_a_hostile_takes_time_from_the_owner_of_a_unit_that_it_sees():
    arena = Arena("A..................ah", a=Ally("boat", "feather"), h=Hostile(turret="feather"))
    arena.play("...")
    assert arena.hurt("a") == 3


def test_a_hostile_takes_time_from_whoever_has_just_hit_it():
    arena = Arena("A.h.....B", B=Mech(turret="sniper"), h=Hostile("myopic", "feather"))
    arena.play(".", "B")
    assert arena.at("h") == (3, 0)


def test_a_deployed_unit_takes_time_only_from_its_owner():
    arena = Arena("AB ah", a=Ally(turret="feather"), B=Mech(turret="feather"), h=Hostile("boat", "feather"))
    arena.play("...", "B")
    assert arena.hurt("h") == 0
    arena.play("...", "A")
    assert arena.hurt("h") == 3


@pytest.mark.parametrize(("distance", "blows"), [(24, 1), (25, 0)])
def test_a_unit_far_from_its_owner_sleeps(distance, blows):
    arena = Arena("A" + "." * (distance - 1) + "ah", a=Ally(turret="feather"), h=Hostile(turret="feather"))
    arena.play(".")
    assert arena.hurt("h") == blows


@pytest.mark.parametrize("stranger", STRANGERS)
def test_a_paused_army_takes_no_damage_in_a_minute(stranger):
    arena = Arena("A..B .a..", a=Ally(), B=Mech(stranger, "feather"))
    arena.play(".")
    arena.tick()
    arena.add("h", 1, 0, Hostile("boat", "peashooter"))
    arena.players["B"].press(HELD_DOWN * 2)
    arena.tick(600)
    assert arena.hurt("A") == arena.hurt("a") == 0
    assert arena.hurt("B") >= 300


@pytest.mark.parametrize("gap_ticks", [0, 3, 4])
@pytest.mark.parametrize("stranger", STRANGERS)
def test_one_round_of_blows_per_own_turn_beside_an_onlooker(stranger, gap_ticks):
    arena = Arena("Ah.........B", B=Mech(stranger), h=Hostile("speed_200", "feather"))
    arena.players["B"].press(HELD_DOWN)
    assert blows_in_spaced_turns(arena, gap_ticks) == [2] * 12


@pytest.mark.parametrize("gap_ticks", [0, 3, 4])
@pytest.mark.parametrize("stranger", ["walker", "speed_200", "speed_400"])
def test_one_round_of_blows_per_own_turn_beside_a_stranger_in_the_fight(stranger, gap_ticks):
    arena = Arena("AhB", B=Mech(stranger, "feather"), h=Hostile(turret="feather"))
    arena.players["B"].press(HELD_DOWN)
    assert blows_in_spaced_turns(arena, gap_ticks) == [1] * 12


@pytest.mark.parametrize("gap_ticks", [0, 3, 4])
@pytest.mark.parametrize("stranger", STRANGERS)
@pytest.mark.parametrize(("hostile", "round_of_blows"), [("walker", 1), ("speed_200", 2), ("burster", 4)])
def test_no_stranger_brings_more_than_one_round_of_blows(hostile, round_of_blows, stranger, gap_ticks):
    # There may be fewer, when the unit has already spent that time on the stranger.
    arena = Arena("AhB", B=Mech(stranger, "feather"), h=Hostile(hostile, "feather"))
    arena.players["B"].press(HELD_DOWN)
    assert max(blows_in_spaced_turns(arena, gap_ticks)) <= round_of_blows
    assert arena.hurt("A") + arena.hurt("B") >= 12


def test_a_unit_does_not_return_to_a_victim_by_way_of_others():
    arena = Arena(".A. BhC", C=Mech("speed_25"), h=Hostile(turret="feather"))
    for player in arena.players.values():
        player.press(".")
    arena.tick()
    assert (arena.hurt("A"), arena.hurt("B")) == (1, 1)
