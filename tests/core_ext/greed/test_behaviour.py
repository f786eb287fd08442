"""What a unit does when it is left alone."""

import pytest

from tests.support.greed.core_harness import CoreHarness
from tests.support.greed.maps import Ally, Hostile, Mech

POST = Hostile("boat", "feather")
SPARRER = Hostile(turret="feather")


@pytest.mark.parametrize(("drawing", "place"), [("A.......h", (7, 0)), ("A........h", (9, 0))])
def test_a_unit_goes_only_for_what_it_sees(drawing, place):
    harness = CoreHarness(drawing)
    harness.play(".")
    assert harness.at("h") == place


def test_a_unit_attacks_the_closest_enemy():
    harness = CoreHarness("A.g...a.h", a=Ally(), g=POST, h=POST)
    harness.play("..")
    assert harness["a"].target == harness.ids["h"]
    assert (harness.hurt("g"), harness.hurt("h")) == (0, 100)


def test_of_two_equally_close_enemies_the_older_is_chosen():
    harness = CoreHarness("A....")
    for name, x, model in (("old", 9, POST), ("new", 7, POST), ("a", 8, Ally())):
        harness.add(name, x, 0, model)
    harness.play(".")
    assert (harness.hurt("old"), harness.hurt("new")) == (100, 0)


def test_a_unit_fights_until_one_side_is_gone_and_takes_the_loot():
    weakling = Hostile("frail", "feather", credits=10)
    harness = CoreHarness("A...........a.g..h", a=Ally(turret="hammer"), g=weakling, h=weakling)
    harness.play("." * 10)
    assert "g" not in harness
    assert "h" not in harness
    assert (harness["a"].credits, harness["a"].target) == (20, 0)


@pytest.mark.parametrize("obstacle", "#~3+")
def test_a_unit_takes_the_shortest_way_round_an_obstacle(obstacle):
    drawing = """
        A.X.h
        ..X..
        ..X..
        .....
    """
    harness = CoreHarness(drawing.replace("X", obstacle), h=SPARRER)
    harness.play("." * 9)
    assert harness.hurt("A") == 0
    harness.play(".")
    assert harness.hurt("A") == 1


def test_a_unit_follows_a_detour_that_leads_out_of_its_sight():
    harness = CoreHarness("A#h .#. .#. ...", h=Hostile("myopic", "feather"))
    harness.play("." * 8)
    assert harness.hurt("A") == 1


def test_a_unit_goes_round_its_own_side():
    harness = CoreHarness("Agh ...", g=Hostile("boat", "mortar"), h=SPARRER)
    harness.play("....")
    assert (harness.at("h"), harness.hurt("A")) == ((0, 1), 1)


def test_a_unit_that_cannot_reach_its_enemy_waits():
    harness = CoreHarness("A#.h ##..")
    harness.play("...")
    assert (harness.at("h"), harness.hurt("A")) == ((3, 0), 0)


def test_a_unit_forgets_an_enemy_that_stays_out_of_sight():
    harness = CoreHarness("h~A ~~.", h=Hostile("myopic"))
    harness.play(".e" + "." * 13)
    assert harness["h"].target == harness.ids["A"]
    harness.play(".")
    assert harness["h"].target == 0


def test_a_ranged_unit_comes_no_closer_than_it_must():
    harness = CoreHarness("A......h", h=Hostile(turret="peashooter"))
    harness.play("." * 6)
    assert (harness.at("h"), harness.hurt("A")) == ((4, 0), 3)


def test_artillery_backs_off_to_its_minimum_range():
    harness = CoreHarness("Ah.... ######", h=Hostile(turret="mortar"))
    harness.play("..")
    assert (harness.at("h"), harness.hurt("A")) == ((3, 0), 0)
    harness.play(".")
    assert (harness.at("h"), harness.hurt("A")) == ((3, 0), 100)


@pytest.mark.parametrize(("distance", "damage"), [(1, 0), (2, 0), (3, 100), (5, 100), (6, 0)])
def test_artillery_hits_only_between_its_ranges(distance, damage):
    harness = CoreHarness("A" + "." * (distance - 1) + "h", A=Mech(turret="mortar"), h=POST)
    harness.play("e")
    assert harness.hurt("h") == damage
