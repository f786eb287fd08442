"""Triggers, what stays on the land, respawning, and roads that stay open."""

import pytest

from protocol.greed import Kind, Outcome
from protocol.greed.calls import TriggerBumped
from protocol.greed.limits import MAX_ON_GROUND
from protocol.limits import VIEW_RADIUS
from tests.support.greed.items import Carrier, ItemHarness, carrying, item, pile, trigger, unit
from tests.support.greed.maps import Ally, Hostile, Mech

GUARD = unit("target", "feather", item(), kind=Kind.HOSTILE, credits=3, rebuild_s=100)


def leave_and_return(harness, seconds=0):
    """Go far enough away that the first chunk is unloaded."""
    home = harness.at("A")
    harness.teleport("A", 127, 127)
    harness.tick()
    harness.checkpoint()
    harness.evict()
    harness.evict()
    assert not harness.is_loaded(0, 0)
    harness.pass_time(seconds)
    harness.reload(0, 0)
    harness.teleport("A", *home)
    harness.pass_time(0)


def emptied_spawner(**options):
    """The mech that has cleared it is out of sight."""
    harness = ItemHarness("A......h", A=Mech(turret="sniper"), h=GUARD, **options)
    harness.play(".")
    harness.pass_time(0)
    assert not harness.all_of(Kind.HOSTILE)
    harness.teleport("A", 0, VIEW_RADIUS + 1)
    return harness


def test_a_switch_opens_its_own_doors():
    doors = {"d": trigger("door", goal=5), "o": trigger("door", goal=6)}
    harness = ItemHarness("sAdo", s=trigger("switch", goal=5), **doors)
    assert harness.play("ewee") == [Outcome.TRIGGERED, Outcome.TRIGGERED, Outcome.MOVED, Outcome.TRIGGERED]
    assert ([name in harness for name in "sdo"], harness["A"].inventory) == ([True, False, True], [])


def test_a_pad_repairs_the_mech_and_what_it_carries():
    harness = ItemHarness("+Aa .gh", a=Ally(), **dict.fromkeys("gh", Hostile("bunker", "charge")))
    harness.play(".e")
    assert max(harness["A"].hp, harness.thing("a").hp) < 1000
    harness.play("ww")
    assert (harness.hurt("A"), harness.thing("a").hp) == (0, 1000)


def test_other_triggers_are_left_to_the_scripted_rules():
    harness = ItemHarness("As", s=trigger("sign"))
    harness.play("e")
    assert [(type(call), *call) for call in harness.calls] == [(TriggerBumped, 1, harness.ids["s"], 1)]


@pytest.mark.parametrize("behind", [Hostile(), Ally()])
def test_no_unit_can_hold_a_gate(behind):
    harness = ItemHarness(".#. Agh .#.", g=trigger("gate"), h=behind)
    assert harness.api.pass_gate(harness.account(), harness.ids["g"], 1)
    assert harness["A"].x > 1


def test_what_is_left_on_the_ground_is_there_on_return():
    harness = ItemHarness("A", size=128, A=Carrier(level=2, holds={"kit": item(), "u": unit()}))
    harness.do("deploy", "kit", 1, 0)
    harness.do("deploy", "u", 0, 1)
    leave_and_return(harness, 10**7)
    harness.play("ews")
    assert harness.slots() == {"kit", "u"}


def test_another_player_can_take_it_but_no_hostile_unit():
    harness = ItemHarness("A..h ..B.", A=carrying(kit=item()), h=Hostile("frail", "feather"))
    harness.do("deploy", "kit", 1, 0)
    harness.play("..")
    assert (harness.at("h"), harness["h"].inventory) == ((1, 0), [])
    harness.play("wn", "B")
    assert harness.slots("B") == {"kit"}


def test_ten_thousand_items_in_a_chunk_save_and_reload():
    harness = ItemHarness("A.p", p=pile(item() * 10_000))
    harness.checkpoint()
    harness.play("ee")
    assert harness["p"].count == 9000
    assert harness.recovered().entities() == harness.entities()


def test_past_the_limit_a_drop_is_refused():
    mech = Carrier(level=3, holds={"first": item(), "second": item(), "u": unit("walker", "fist", item())})
    harness = ItemHarness("A...p", A=mech, p=pile(item() * (MAX_ON_GROUND - 1)))
    assert [harness.do("deploy", name, 1, 0) for name in ("first", "second")] == [
        Outcome.DONE,
        Outcome.GROUND_FULL,
    ]
    harness.do("deploy", "u", 0, 1)
    assert harness.do("disband", "u") == Outcome.GROUND_FULL


@pytest.mark.parametrize(("room", "left", "burnt"), [(2, 2, 0), (1, 0, 2)])
def test_a_wrecks_cargo_that_would_pass_the_limit_is_destroyed_with_it(room, left, burnt):
    guard = unit("frail", "feather", item() * 2, kind=Kind.HOSTILE, credits=5)
    harness = ItemHarness("A.hp", A=Mech(turret="rifle"), h=guard, p=pile(item() * (MAX_ON_GROUND - room)))
    harness.play(".")
    (loot,) = (each for each in harness.view().entities.values() if each.x == 2)
    assert (loot.count, harness.ledger["items.destroyed"]) == (left, burnt)


def test_a_guard_respawns_after_real_time():
    harness = emptied_spawner()
    harness.pass_time(99)
    assert not harness.all_of(Kind.HOSTILE)
    harness.pass_time(1)
    (guard,) = harness.all_of(Kind.HOSTILE)
    assert (guard.x, guard.hp, guard.credits, len(guard.inventory)) == (7, 100, 3, 1)
    assert Kind.NEST not in {entity.kind for entity in harness.view().entities.values()}


@pytest.mark.parametrize(("seconds", "guards"), [(99, 0), (100, 1), (10**7, 1)])
def test_the_wait_goes_on_while_the_land_is_not_loaded(seconds, guards):
    harness = emptied_spawner(size=128)
    leave_and_return(harness, seconds)
    assert len(harness.all_of(Kind.HOSTILE)) == guards


@pytest.mark.parametrize("jump", [-3600, 3600])
def test_a_jump_of_the_wall_clock_neither_stalls_a_spawner_nor_doubles_its_guards(jump):
    harness = emptied_spawner()
    for seconds in (jump, 100, -jump, 100):
        harness.pass_time(seconds)
        assert len(harness.all_of(Kind.HOSTILE)) == 1


def test_a_guard_that_has_left_its_post_is_not_built_again():
    harness = ItemHarness("A.......h", h=unit("walker", "feather", kind=Kind.HOSTILE, rebuild_s=100))
    harness.play("." * 7)
    harness.pass_time(0)
    harness.pass_time(1000)
    assert [guard.x for guard in harness.all_of(Kind.HOSTILE)] == [1]


def test_caches_and_doors_come_back_too():
    legend = {"p": pile(item(), credits=5, rebuild_s=100), "d": trigger("door", rebuild_s=100)}
    harness = ItemHarness("Aps ..d", s=trigger("switch"), **legend)
    harness.play("eew")
    harness.pass_time(0)
    assert (harness.loot(), len(harness.all_of(Kind.TRIGGER))) == ({}, 1)
    harness.pass_time(100)
    assert (harness.loot(), len(harness.all_of(Kind.TRIGGER))) == ({}, 2)
    harness.teleport("A", 0, VIEW_RADIUS + 1)
    harness.pass_time(0)
    assert harness.loot() == {(1, 0): 5}


@pytest.mark.parametrize(("party", "guards"), [(0, 1), (7, 0)])
def test_a_guard_is_not_rebuilt_in_view_of_whoever_cleared_it_or_of_their_party(party, guards):
    harness = emptied_spawner()
    harness.teleport("A", 7, VIEW_RADIUS)
    harness.add("B", 0, 0, Mech())
    for account in (1, 2):
        harness.api.set_party(account, party)
    harness.pass_time(10**6)
    assert not harness.all_of(Kind.HOSTILE)
    harness.play("s")
    harness.pass_time(0)
    assert len(harness.all_of(Kind.HOSTILE)) == guards


@pytest.mark.parametrize("squatter", [Mech(), Ally()])
def test_no_bystander_keeps_a_spawner_empty_by_standing_on_it(squatter):
    harness = emptied_spawner()
    harness.add("S", 7, 0, squatter)
    harness.pass_time(100)
    assert not harness.all_of(Kind.HOSTILE)
    for _ in range(3):
        harness.pass_time(100)
        assert len(harness.all_of(Kind.HOSTILE)) == 1


def test_a_unit_slips_past_a_paused_army_to_the_first_free_tile():
    harness = ItemHarness("ABbc. #####", b=Ally(owner="B"), c=Ally(owner="B"))
    assert (harness.play("e"), harness.at("A")) == ([Outcome.SLIPPED], (4, 0))


def test_a_hostile_unit_slips_past_a_paused_player_and_does_it_no_harm():
    harness = ItemHarness("A.Bh #####")
    harness.play("..")
    assert (harness.at("h"), harness.hurt("B"), harness.hurt("A")) == ((1, 0), 0, 100)


def test_a_player_who_keeps_waiting_closes_no_road():
    harness = ItemHarness("AB. ###")
    harness.players["B"].press("." * 9)
    harness.tick()
    assert harness.play("e") == [Outcome.SLIPPED]


@pytest.mark.parametrize("drawing", ["AB#. ###.", "AB~. ###.", "AB7. #7#.", "ABh. ###."])
def test_slipping_is_no_way_through_what_blocks(drawing):
    harness = ItemHarness(drawing)
    harness.play("eeee")
    assert harness.at("A")[0] <= 1


def test_a_shop_can_be_reached_through_those_in_front_of_it():
    assert ItemHarness("ABCs", s=trigger("shop")).play("e") == [Outcome.TRIGGERED]


@pytest.mark.parametrize(("drawing", "under"), [("A,", "grass"), ("A.", "village")])
@pytest.mark.parametrize("thing", [unit(), item()])
def test_nothing_is_deployed_in_or_from_a_village(drawing, under, thing):
    harness = ItemHarness(drawing, A=Carrier(on=under, holds={"it": thing}))
    assert harness.do("deploy", "it", 1, 0) == Outcome.IN_VILLAGE
