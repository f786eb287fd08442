"""Deploying, collecting and using items work on another shard's land."""

import pytest

from protocol.greed import Kind, Outcome
from protocol.greed.calls import XpEarned
from tests.support.greed.border import BORDER, BorderHarness
from tests.support.greed.items import item, unit
from tests.support.greed.maps import Hostile, Mech


def at_the_border(thing, **hostile):
    """A stands just west of it, with the thing in a slot."""
    border = BorderHarness(ground="wilds")
    border.add("A", -1, 0, Mech())
    west = border.sides[0]
    west.grant("A", it=thing)
    west.players["A"].press(".")
    border.tick(4)
    for name, model in hostile.items():
        border.add(name, 0, 0, model)
    border.tick(2)
    turn = west.send_command("deploy", "it", BORDER, 0)
    border.tick(3)
    assert turn.outcome == Outcome.DONE
    return border, *border.sides


@pytest.mark.parametrize("thing", [item(), unit("tank", "rifle", item())])
def test_what_is_deployed_across_a_border_is_taken_back_by_a_step(thing):
    border, west, east = at_the_border(thing)
    assert [e["x"] for e in east.entities().values() if not e["ghost"]] == [BORDER]
    west.players["A"].press("e.")
    border.tick(8)
    assert (list(east.entities()), east.at("A")) == ([east.ids["A"]], (BORDER, 0))
    assert (east.slots(), len(east["A"].inventory)) == ({"it"}, len(thing))


def test_a_unit_across_a_border_obeys_and_can_be_disbanded():
    border, west, east = at_the_border(unit())
    west.send_command("order_step", "it", "east")
    west.players["A"].press(".")
    border.tick(5)
    assert east.at("it") == (BORDER + 1, 0)
    west.send_command("disband", "it")
    border.tick(3)
    assert ("it" in east, "it" in west, west.view().army) == (False, False, [])


def test_a_kill_across_a_border_earns_xp_and_the_loot():
    _, west, east = at_the_border(item("damage"), h=Hostile("target", credits=6))
    assert [(type(call), call.account, call.xp) for call in east.calls] == [(XpEarned, 1, 50)]
    assert [(each.owner, each.credits) for each in west.all_of(Kind.LOOT)] == [(west.ids["A"], 6)]


@pytest.mark.parametrize(("shielded", "hurt"), [(False, 100), (True, 0)])
def test_no_unit_attacks_from_behind_a_shield_on_another_shard(shielded, hurt):
    border, west, east = at_the_border(unit())
    border.add("B", 1, 0, Mech(turret="feather"))
    border.tick()
    east.players["B"].press(".")
    if shielded:
        west.core.finish_spawn(1)
    border.tick(3)
    west.send_command("order_attack", "it", "B")
    west.players["A"].press(".")
    border.tick(6)
    assert east.hurt("B") == hurt
