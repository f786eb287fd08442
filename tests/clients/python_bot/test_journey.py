"""Travel over land that has not been seen, against the real core."""

import pytest

from clients.python_bot import Traveller
from tests.support.greed.items import ItemHarness, trigger
from tests.support.greed.maps import Hostile

GUN = Hostile("bunker", "feather")


def travel(harness, goal, traveller=None):
    """Returns why it stopped, and the tiles that it walked."""
    traveller, walked = traveller or Traveller(harness.view()), []
    traveller.start(goal)
    while direction := traveller.next_step():
        harness.play(direction[0])
        walked.append(harness.at("A"))
    assert traveller.goal is None
    return traveller.stopped, walked


def test_it_finds_its_way_round_a_wall_that_it_could_not_see():
    harness = ItemHarness("A" + " ".join(["." * 39 + "#", *["." * 40 + "#"] * 29]), size=64)
    stopped, walked = travel(harness, (60, 2))
    assert (stopped, walked[-1]) == ("arrived", (60, 2))
    assert len(walked) < 1.3 * (60 + 30 + 28)


def test_it_takes_a_road_that_runs_beside_the_straight_way():
    harness = ItemHarness("A . " + "=" * 61, size=64)
    stopped, walked = travel(harness, (60, 0))
    assert stopped == "arrived"
    assert sum(y == 2 for _, y in walked) > 45


def test_it_stops_for_an_enemy_and_goes_on_when_told_to_again():
    harness = ItemHarness("A . . " + "." * 30 + "h", size=64, h=GUN)
    traveller = Traveller(harness.view())
    assert travel(harness, (50, 0), traveller)[0] == "enemy"
    assert harness.at("A") == (25, 0)
    assert travel(harness, (50, 0), traveller)[0] == "arrived"


def test_it_stops_once_for_a_pack():
    harness = ItemHarness("A . . " + "." * 30 + "h.i.j", size=64, h=GUN, i=GUN, j=GUN)
    traveller = Traveller(harness.view())
    assert [travel(harness, (50, 0), traveller)[0] for _ in range(2)] == ["enemy", "arrived"]


def test_an_enemy_that_was_close_at_the_start_stops_it_once_it_attacks():
    harness = ItemHarness("A . " + "." * 5 + "h", h=Hostile("myopic", "feather"))
    assert travel(harness, (20, 0)) == ("enemy", [(x, 0) for x in range(1, 6)])


@pytest.mark.parametrize(
    ("drawing", "stopped", "end"),
    [
        ("A.....s", "arrived", (5, 0)),
        ("A....~~~~ " + "~" * 9 + " " + "~" * 9, "no_way", (4, 0)),
        ("A....#.# .....### .", "no_way", (4, 0)),
        ("A....g.# .....### .", "no_way", (4, 0)),
    ],
    ids=["a shop", "a lake", "a sealed room", "a gate"],
)
def test_it_stops_as_near_as_it_can_to_a_goal_that_it_cannot_walk_onto(drawing, stopped, end):
    harness = ItemHarness(drawing, s=trigger("shop"), g=trigger("gate"))
    assert travel(harness, (6, 0)) == (stopped, [(x, 0) for x in range(1, end[0] + 1)])
    assert harness.calls == []


def test_it_gives_up_where_there_is_no_way():
    assert travel(ItemHarness("A.# ..# ###"), (20, 20)) == ("no_way", [])


def test_it_plans_from_where_unconfirmed_moves_lead():
    harness = ItemHarness("A.# #.# #.#")
    traveller = Traveller(harness.view())
    traveller.start((1, 2))
    assert [traveller.next_step(place) for place in ((0, 0), (1, 0), (1, 1), (1, 2))] == [
        *("east", "south", "south", None)
    ]


def test_it_ends_with_the_mech():
    harness = ItemHarness("A")
    traveller = Traveller(harness.view())
    traveller.start((20, 20))
    harness.do("give_up")
    assert (traveller.next_step(), traveller.stopped) == (None, "destroyed")
