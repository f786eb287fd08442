"""Triggers, what stays on the land, nests, and roads that stay open."""

import pytest

from protocol.greed import MAX_ON_GROUND, Kind, Outcome
from tests.support.armoury import Carrier, Skirmish, carrying, item, pile, trigger, unit
from tests.support.maps import Ally, Hostile, Mech

GUARD = unit("target", "feather", item(), kind=Kind.HOSTILE, credits=3, rebuild_s=100)


def leave_and_return(arena, seconds=0):
    """Go far enough away that the first chunk is unloaded."""
    home = arena.at("A")
    arena.teleport("A", 127, 127)
    arena.tick()
    arena.checkpoint()
    arena.evict()
    arena.evict()
    assert not arena.has_land(0, 0)
    arena.pass_time(seconds)
    arena.reload(0, 0)
    arena.teleport("A", *home)
    arena.pass_time(0)


def emptied_nest(**options):
    arena = Skirmish("A......h", A=Mech(turret="sniper"), h=GUARD, **options)
    arena.play(".")
    arena.pass_time(0)
    assert not arena.all_of(Kind.HOSTILE)
    return arena


def test_a_switch_opens_its_own_doors():
    doors = {"d": trigger("door", goal=5), "o": trigger("door", goal=6)}
    arena = Skirmish("sAdo", s=trigger("switch", goal=5), **doors)
    assert arena.play("ewee") == [Outcome.TRIGGERED, Outcome.TRIGGERED, Outcome.MOVED, Outcome.TRIGGERED]
    assert ([name in arena for name in "sdo"], arena["A"].hold) == ([True, False, True], [])


def test_a_pad_repairs_the_mech_and_what_it_carries():
    arena = Skirmish("+Aa .gh", a=Ally(), **dict.fromkeys("gh", Hostile("bunker", "charge")))
    arena.play(".e")
    assert max(arena["A"].hp, arena.thing("a").hp) < 1000
    arena.play("ww")
    assert (arena.hurt("A"), arena.thing("a").hp) == (0, 1000)


def test_other_triggers_are_left_to_the_scripted_rules():
    arena = Skirmish("As", s=trigger("sign"))
    arena.play("e")
    assert [call[:4] for call in arena.calls] == [("bumped", 1, arena.ids["s"], 1)]


@pytest.mark.parametrize("behind", [Hostile(), Ally()])
def test_no_unit_can_hold_a_gate(behind):
    arena = Skirmish(".#. Agh .#.", g=trigger("gate"), h=behind)
    assert arena.dealings.pass_gate(arena.account(), arena.ids["g"], 1)
    assert arena["A"].x > 1


def test_what_is_left_on_the_ground_is_there_on_return():
    arena = Skirmish("A", size=128, A=Carrier(level=2, holds={"kit": item(), "u": unit()}))
    arena.do("deploy", "kit", 1, 0)
    arena.do("deploy", "u", 0, 1)
    leave_and_return(arena, 10**7)
    arena.play("ews")
    assert arena.slots() == {"kit", "u"}


def test_another_player_can_take_it_but_no_hostile_unit():
    arena = Skirmish("A..h ..B.", A=carrying(kit=item()), h=Hostile("frail", "feather"))
    arena.do("deploy", "kit", 1, 0)
    arena.play("..")
    assert (arena.at("h"), arena["h"].hold) == ((1, 0), [])
    arena.play("wn", "B")
    assert arena.slots("B") == {"kit"}


def test_ten_thousand_items_in_a_chunk_save_and_reload():
    arena = Skirmish("A.p", p=pile(item() * 10_000))
    arena.checkpoint()
    arena.play("ee")
    assert arena["p"].count == 9000
    assert arena.recovered().entities() == arena.entities()


def test_past_the_limit_a_drop_is_refused():
    mech = Carrier(level=3, holds={"first": item(), "second": item(), "u": unit("walker", "fist", item())})
    arena = Skirmish("A...p", A=mech, p=pile(item() * (MAX_ON_GROUND - 1)))
    assert [arena.do("deploy", name, 1, 0) for name in ("first", "second")] == [
        Outcome.DONE,
        Outcome.GROUND_FULL,
    ]
    arena.do("deploy", "u", 0, 1)
    assert arena.do("disband", "u") == Outcome.GROUND_FULL


@pytest.mark.parametrize(("room", "left", "burnt"), [(2, 2, 0), (1, 0, 2)])
def test_a_wrecks_cargo_that_would_pass_the_limit_is_destroyed_with_it(room, left, burnt):
    guard = unit("frail", "feather", item() * 2, kind=Kind.HOSTILE, credits=5)
    arena = Skirmish("A.hp", A=Mech(turret="rifle"), h=guard, p=pile(item() * (MAX_ON_GROUND - room)))
    arena.play(".")
    (spoils,) = (each for each in arena.view().entities.values() if each.x == 2)
    assert (spoils.count, arena.ledger["items.destroyed"]) == (left, burnt)


def test_a_nest_rebuilds_a_guard_after_real_time():
    arena = emptied_nest()
    arena.pass_time(99)
    assert not arena.all_of(Kind.HOSTILE)
    arena.pass_time(1)
    (guard,) = arena.all_of(Kind.HOSTILE)
    assert (guard.x, guard.hp, guard.credits, len(guard.hold)) == (7, 100, 3, 1)
    assert Kind.NEST not in {entity.kind for entity in arena.view().entities.values()}


@pytest.mark.parametrize(("seconds", "guards"), [(99, 0), (100, 1), (10**7, 1)])
def test_the_wait_goes_on_while_the_land_is_not_loaded(seconds, guards):
    arena = emptied_nest(size=128)
    leave_and_return(arena, seconds)
    assert len(arena.all_of(Kind.HOSTILE)) == guards


@pytest.mark.parametrize("jump", [-3600, 3600])
def test_a_jump_of_the_wall_clock_neither_stalls_a_nest_nor_doubles_its_guards(jump):
    arena = emptied_nest()
    for seconds in (jump, 100, -jump, 100):
        arena.pass_time(seconds)
        assert len(arena.all_of(Kind.HOSTILE)) == 1


def test_a_guard_that_has_left_its_post_is_not_built_again():
    arena = Skirmish("A.......h", h=unit("walker", "feather", kind=Kind.HOSTILE, rebuild_s=100))
    arena.play("." * 7)
    arena.pass_time(0)
    arena.pass_time(1000)
    assert [guard.x for guard in arena.all_of(Kind.HOSTILE)] == [1]


def test_caches_and_doors_come_back_too():
    legend = {"p": pile(item(), credits=5, rebuild_s=100), "d": trigger("door", rebuild_s=100)}
    arena = Skirmish("Aps ..d", s=trigger("switch"), **legend)
    arena.play("eew")
    arena.pass_time(0)
    assert (arena.loot(), len(arena.all_of(Kind.TRIGGER))) == ({}, 1)
    arena.pass_time(100)
    assert (arena.loot(), len(arena.all_of(Kind.TRIGGER))) == ({(1, 0): 5}, 2)


@pytest.mark.parametrize("squatter", [Mech(), Ally()])
def test_nobody_keeps_a_nest_empty_by_standing_on_it(squatter):
    arena = emptied_nest()
    arena.add("S", 7, 0, squatter)
    arena.pass_time(100)
    assert not arena.all_of(Kind.HOSTILE)
    for _ in range(3):
        arena.pass_time(100)
        assert len(arena.all_of(Kind.HOSTILE)) == 1


def test_a_unit_slips_past_a_paused_army_to_the_first_free_tile():
    arena = Skirmish("ABbc. #####", b=Ally(owner="B"), c=Ally(owner="B"))
    assert (arena.play("e"), arena.at("A")) == ([Outcome.SLIPPED], (4, 0))


def test_a_hostile_unit_slips_past_a_paused_player_and_does_it_no_harm():
    arena = Skirmish("A.Bh #####")
    arena.play("..")
    assert (arena.at("h"), arena.hurt("B"), arena.hurt("A")) == ((1, 0), 0, 100)


def test_a_player_who_keeps_waiting_closes_no_road():
    arena = Skirmish("AB. ###")
    arena.players["B"].press("." * 9)
    arena.tick()
    assert arena.play("e") == [Outcome.SLIPPED]


def test_a_player_at_a_bend_closes_no_road():
    arena = Skirmish("AB# #.#")
    assert (arena.play("e"), arena.at("A")) == ([Outcome.SLIPPED], (1, 1))


@pytest.mark.parametrize("drawing", ["AB#. ###.", "AB~. ###.", "AB7. #7#.", "ABh. ###."])
def test_slipping_is_no_way_through_what_blocks(drawing):
    assert Skirmish(drawing).play("e") == [Outcome.BLOCKED]


def test_a_shop_can_be_reached_through_those_in_front_of_it():
    assert Skirmish("ABCs", s=trigger("shop")).play("e") == [Outcome.TRIGGERED]


@pytest.mark.parametrize(("drawing", "under"), [("A,", "grass"), ("A.", "village")])
@pytest.mark.parametrize("thing", [unit(), item()])
def test_nothing_is_deployed_in_or_from_a_village(drawing, under, thing):
    arena = Skirmish(drawing, A=Carrier(on=under, holds={"it": thing}))
    assert arena.do("deploy", "it", 1, 0) == Outcome.IN_VILLAGE
