"""What a unit does when it is left alone."""

import pytest

from tests.support.arena import Arena
from tests.support.maps import Ally, Hostile, Mech

POST = Hostile("boat", "feather")
SPARRER = Hostile(turret="feather")


@pytest.mark.parametrize(("drawing", "place"), [("A.......h", (7, 0)), ("A........h", (9, 0))])
def test_a_unit_goes_only_for_what_it_sees(drawing, place):
    arena = Arena(drawing)
    arena.play(".")
    assert arena.at("h") == place


def test_a_unit_attacks_the_closest_enemy():
    arena = Arena("A.g...a.h", a=Ally(), g=POST, h=POST)
    arena.play("..")
    assert arena["a"].target == arena.ids["h"]
    assert (arena.hurt("g"), arena.hurt("h")) == (0, 100)


def test_of_two_equally_close_enemies_the_older_is_chosen():
    arena = Arena("A....")
    for name, x, piece in (("old", 9, POST), ("new", 7, POST), ("a", 8, Ally())):
        arena.add(name, x, 0, piece)
    arena.play(".")
    assert (arena.hurt("old"), arena.hurt("new")) == (100, 0)


def test_a_unit_fights_until_one_side_is_gone_and_takes_the_loot():
    weakling = Hostile("frail", "feather", credits=10)
    arena = Arena("A...........a.g..h", a=Ally(turret="hammer"), g=weakling, h=weakling)
    arena.play("." * 10)
    assert "g" not in arena
    assert "h" not in arena
    assert (arena["a"].credits, arena["a"].target) == (20, 0)


@pytest.mark.parametrize("obstacle", "#~3+")
def test_a_unit_takes_the_shortest_way_round_an_obstacle(obstacle):
    drawing = """
        A.X.h
        ..X..
        ..X..
        .....
    """
    arena = Arena(drawing.replace("X", obstacle), h=SPARRER)
    arena.play("." * 9)
    assert arena.hurt("A") == 0
    arena.play(".")
    assert arena.hurt("A") == 1


def test_a_unit_follows_a_detour_that_leads_out_of_its_sight():
    arena = Arena("A#h .#. .#. ...", h=Hostile("myopic", "feather"))
    arena.play("." * 8)
    assert arena.hurt("A") == 1


def test_a_unit_goes_round_its_own_side():
    arena = Arena("Agh ...", g=Hostile("boat", "mortar"), h=SPARRER)
    arena.play("....")
    assert (arena.at("h"), arena.hurt("A")) == ((0, 1), 1)


def test_a_unit_that_cannot_reach_its_enemy_waits():
    arena = Arena("A#.h ##..")
    arena.play("...")
    assert (arena.at("h"), arena.hurt("A")) == ((3, 0), 0)


def test_a_unit_forgets_an_enemy_that_stays_out_of_sight():
    arena = Arena("h~A ~~.", h=Hostile("myopic"))
    arena.play(".e" + "." * 13)
    assert arena["h"].target == arena.ids["A"]
    arena.play(".")
    assert arena["h"].target == 0


def test_a_ranged_unit_comes_no_closer_than_it_must():
    arena = Arena("A......h", h=Hostile(turret="peashooter"))
    arena.play("." * 6)
    assert (arena.at("h"), arena.hurt("A")) == ((4, 0), 3)


def test_artillery_backs_off_to_its_minimum_range():
    arena = Arena("Ah.... ######", h=Hostile(turret="mortar"))
    arena.play("..")
    assert (arena.at("h"), arena.hurt("A")) == ((3, 0), 0)
    arena.play(".")
    assert (arena.at("h"), arena.hurt("A")) == ((3, 0), 100)


@pytest.mark.parametrize(("distance", "damage"), [(1, 0), (2, 0), (3, 100), (5, 100), (6, 0)])
def test_artillery_hits_only_between_its_ranges(distance, damage):
    arena = Arena("A" + "." * (distance - 1) + "h", A=Mech(turret="mortar"), h=POST)
    arena.play("e")
    assert arena.hurt("h") == damage
