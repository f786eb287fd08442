"""What the rules can do to a hostile unit, and who gets credit for one that a crowd has hurt."""

from core_ext.greed.hostiles_api import HostilesApi
from protocol.greed import Kind
from protocol.greed.calls import XpEarned
from shard.games.greed.content.blueprints import of_enemy
from tests.support.greed.border import BORDER, BorderHarness
from tests.support.greed.items import ITEM_CONTENT, ItemHarness
from tests.support.greed.maps import Hostile, Mech

GIANT = Hostile("bunker", "mortar")


def test_a_unit_that_is_moved_over_a_border_keeps_its_wounds_and_its_attackers():
    border = BorderHarness()
    west, east = border.sides
    border.add("A", -2, 1, Mech())
    border.add("g", -1, 1, GIANT)
    border.tick(2)
    west.play("e")
    border.tick()
    unit = west.ids["g"]
    HostilesApi(west.core).scale(unit, 3, 1)
    assert HostilesApi(west.core).move(unit, BORDER, 1)
    border.tick(2)
    assert HostilesApi(west.core).get(unit) is None
    arrived = HostilesApi(east.core).get(unit)
    assert (arrived.x, arrived.hp, arrived.max_hp) == (BORDER, 2700, 3000)
    assert HostilesApi(east.core).count_attackers(unit, 24)[0] == 1


def test_it_is_not_moved_into_a_village_a_wall_or_another_unit():
    harness = ItemHarness("g,#A.", g=GIANT)
    api = HostilesApi(harness.core)
    assert [api.move(harness.ids["g"], x, 0) for x in range(1, 5)] == [False, False, False, True]


def test_an_attacker_who_has_gone_idle_is_counted_apart():
    harness = ItemHarness("Ag", g=GIANT)
    api = HostilesApi(harness.core)
    harness.play("e")
    assert api.count_attackers(harness.ids["g"], 24) == (1, 1)
    harness.tick(310)
    assert api.count_attackers(harness.ids["g"], 24) == (1, 0)


def test_every_army_of_a_crowd_with_hundreds_of_units_gets_credit_once():
    harness = ItemHarness(".")
    (victim,) = HostilesApi(harness.core).spawn_near(0, 0, of_enemy(ITEM_CONTENT, "grunt", 1))
    blow = {"effect": 0, "victim": victim, "damage": 1, "item": None, "order": 0, "goal": 0}
    for unit in range(1000):
        army = 1 + unit // 10
        by = {"attacker": 10**9 + unit, "army": 10**8 + army, "account": army, "x": 0, "y": 0}
        assert harness.core.apply_blow(blow | by).has_landed
    assert harness.all_of(Kind.HOSTILE) == []
    credited = [call.account for call in harness.core.play() if isinstance(call, XpEarned) and call.enemy]
    assert credited == list(range(1, 101))
