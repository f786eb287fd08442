"""Who may station what, and where."""

import pytest

from protocol.greed import Kind, Outcome
from protocol.greed.limits import HOLDING_RADIUS
from tests.support.greed.holding_content import HOUR_S, SITE_RADIUS
from tests.support.simulated_world import Prop

DONE = Outcome.DONE


def test_a_veteran_fights_at_the_level_of_the_site_and_comes_back_as_it_was(held):
    mill = held()
    world = mill.world
    unit = mill.station("tank/fist", (2, 1), level=21)
    posted = world.saved_entities()[unit]
    assert (posted["kind"], posted["level"], posted["max_hp"]) == (Kind.HOSTILE, 3, 1200)
    assert (posted["x"], posted["y"]) == mill.at(2, 1)
    assert world.do("A", "station", mill.flag, unit, *mill.at(0, 3)) == DONE
    assert mill.shown().management.garrison[0].post == mill.at(0, 3)
    assert world.do("A", "reserve", mill.flag, unit) == DONE
    assert world.holder_of(unit).id == mill.flag
    assert world.do("A", "relieve", mill.flag, unit) == DONE
    assert [(each.level, each.hp) for each in world.players["A"].things] == [(21, 3000)]


def test_a_deployed_unit_can_be_stationed_and_leaves_its_cargo_with_the_mech(held):
    mill = held()
    world = mill.world
    unit, kit = world.give("A", "tank/fist", "kit")
    assert world.do("A", "load", kit, unit) == DONE
    world.play(".")
    assert world.do("A", "deploy", unit, *mill.at(-1, 1)) == DONE
    assert world.do("A", "station", mill.flag, unit, *mill.at(-1, 1)) == DONE
    assert world.holder_of(kit).id == world.ids["A"]
    assert not mill.view().army


def test_a_post_is_a_free_tile_of_the_site_that_a_raider_can_walk_up_to(held):
    mill = held("Af.~~~ ...~.~ ...~~~")
    mill.station("tank/fist", (1, 0))
    for design, offset, outcome in [
        ("tank/fist", (1, 0), Outcome.NO_FOOTING),
        ("tank/fist", (-1, 0), Outcome.NO_FOOTING),
        ("boat/fist", (0, 1), Outcome.NO_FOOTING),
        ("boat/fist", None, Outcome.NO_FOOTING),
        ("plane/fist", (2, 0), Outcome.OUTSIDE_HOLDING),
        ("tank/fist", (3, 1), Outcome.OUTSIDE_HOLDING),
        ("tank/fist", (0, SITE_RADIUS + 1), Outcome.OUTSIDE_HOLDING),
        ("barrier/", None, Outcome.BAD_TARGET),
    ]:
        unit = mill.station(design, offset, expect=outcome)
        assert mill.world.holder_of(unit).id == mill.world.ids["A"]
    (kit,) = mill.world.give("A", "kit")
    assert mill.world.do("A", "reserve", mill.flag, kit) == Outcome.NO_SUCH_THING


def test_the_posts_and_the_reserve_are_limited(held):
    mill = held()
    for south in range(4):
        mill.station("tank/fist", (2, south))
    mill.station("tank/fist", (3, 0), expect=Outcome.GARRISON_FULL)
    mill.station("tank/fist")
    mill.station("tank/fist")
    mill.station("tank/fist", expect=Outcome.GARRISON_FULL)


def test_a_garrison_keeps_to_its_budget(held):
    mill = held()
    for offset in ((2, 0), (2, 1), (2, 2), (2, 3), None):
        mill.station("tank/fist", offset, level=3)
    mill.station("tank/fist", level=2, expect=Outcome.OVER_BUDGET)
    mill.station("tank/fist")
    assert mill.shown().management.worth == mill.shown().management.budget


@pytest.mark.parametrize(
    ("drawing", "last"),
    [
        pytest.param("..### .Af.# ..### ..... .....", (-1, 0), id="the flag"),
        pytest.param("Af.... ..###. ..#c.. ..###.", (3, 2), id="a chest"),
        pytest.param("Af.... ..###. ..#... ..###.", (3, 2), id="a tile"),
    ],
)
def test_walls_cut_nothing_off(held, drawing, last):
    mill = held(drawing, c=Prop("chest"))
    mill.world.play("w")
    mill.station("barrier/", (-3, 3))
    mill.station("barrier/", last, expect=Outcome.IN_THE_WAY)
    mill.station("bunker/fist", last)


def test_friends_help_and_strangers_may_not(held):
    mill = held("Af BC")
    world = mill.world
    assert world.do("A", "invite", "player-B") == world.do("B", "join_party", "player-A") == DONE
    own, lent = mill.station("tank/fist", (2, 0)), mill.station("tank/fist", (2, 1), "B")
    mill.station("tank/fist", (2, 2), "C", expect=Outcome.NOT_YOURS)
    world.pass_time(2 * HOUR_S)
    for name in "BC":
        assert world.do(name, "relieve", mill.flag, own) == Outcome.NOT_YOURS
        assert world.do(name, "collect_store", mill.flag) == Outcome.NOT_YOURS
    assert [mill.shown(name).stance for name in "ABC"] == ["own", "friendly", "enemy"]
    assert mill.shown("C").management is None
    assert world.do("A", "relieve", mill.flag, lent) == DONE
    assert world.holder_of(lent).id == world.ids["B"]


def test_the_clan_of_an_absent_holder_collects_and_cannot_raid(held):
    mill = held("Af B.")
    world = mill.world
    guard = mill.station("tank/fist", (0, 1))
    world.do("A", "found_clan", "Iron Wolves", "WOLF", 0xFF0000)
    world.do("A", "invite_to_clan", "player-B")
    mill.log_out("A")
    assert world.do("B", "join_clan", "player-A") == DONE
    world.pass_time(2 * HOUR_S)
    shown = mill.shown("B")
    assert (shown.stance, shown.clan, shown.colour) == ("friendly", "WOLF", 0xFF0000)
    assert not mill.view("B").is_hostile(mill.view("B").entities[guard])
    assert world.play("e", "B") == [Outcome.SLIPPED]
    assert world.hurt("B") == 0
    assert world.do("B", "collect_store", mill.flag) == DONE


def test_it_is_managed_only_from_inside(held):
    mill = held()
    mill.world.play("w" * HOLDING_RADIUS)
    mill.station("tank/fist", (2, 0), expect=Outcome.TOO_FAR)
    assert mill.world.do("A", "collect_store", mill.world.ids["A"]) == Outcome.NO_SUCH_THING
