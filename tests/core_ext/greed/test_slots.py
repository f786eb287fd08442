"""Slots, and putting things in the field and taking them back."""

import pytest

from clients.python_bot.navigation import places_in_reach
from protocol.greed import Kind, Outcome
from protocol.greed.limits import MAX_CARRIED
from tests.support.greed.items import Carrier, ItemHarness, carrying, item, pile, trigger, unit, with_rules
from tests.support.greed.maps import Ally, Hostile
from tests.support.greed.records import whole_record

MINE = Hostile("bunker", "charge")
KEPT = ("hp", "max_hp", "base", "turret", "level", "xp", "shots", "powerup", "powerup_left", "saved_time")


def many(count, blueprints):
    return {f"t{number}": blueprints for number in range(count)}


def different_items(count):
    keys = ("repair", "armour", "speed", "strength", "range", "vision", "climb", "cloak")
    return {key: item(key) for key in keys[:count]}


def test_free_actions_cost_no_time():
    mech = Carrier(
        level=3, holds={"u": unit(), "kit": item("speed"), "plates": item("armour"), "spare": item()}
    )
    harness = ItemHarness("Ah", A=mech)
    for action in (
        ("deploy", "u", 0, 1),
        ("use", "kit"),
        ("give", "plates", "u"),
        ("deploy", "spare", 0, 2),
        ("target", "h"),
        ("order_attack", "u", "h"),
        ("inspect", "h"),
    ):
        assert harness.do(*action) == Outcome.DONE
    assert (harness.hurt("A"), harness.hurt("h"), harness.at("u")) == (0, 0, (0, 1))


def test_slots_fill_at_the_end_of_a_turn():
    harness = ItemHarness("A", A=carrying(**many(5, unit())))
    harness.do("deploy", harness.view().slots[0], 1, 0)
    assert (len(harness.view().slots), len(harness.view().inventory)) == (2, 2)
    harness.play(".")
    assert ([thing.slot for thing in harness.view().slots], len(harness.view().inventory)) == ([1, 2, 3], 1)


def test_identical_items_share_a_slot():
    view = ItemHarness("A", A=carrying(**many(5, item()), plates=item("armour"))).view()
    assert {thing.item: view.count(thing) for thing in view.slots} == {"repair": 5, "armour": 1}


@pytest.mark.parametrize("action", [("use",), ("deploy", 1, 0)])
def test_the_next_item_takes_the_slot_at_once(action):
    harness = ItemHarness("A", A=Carrier(level=3, holds=many(3, item("ammunition"))))
    view = harness.view()
    for left in (3, 2, 1):
        assert [(thing.slot, view.count(thing)) for thing in view.slots] == [(1, left)]
        assert harness.do(action[0], view.slots[0], *action[1:]) == Outcome.DONE
    assert view.slots + view.inventory == []


def test_any_of_the_items_that_share_a_slot_can_be_used_or_stows_them_all():
    harness = ItemHarness("A", A=carrying(**many(3, item("ammunition"))))
    view = harness.view()
    assert harness.do("use", view.inventory[0]) == Outcome.DONE
    assert harness.do("stow", view.inventory[0]) == Outcome.DONE
    assert (view.slots, len(view.inventory)) == ([], 2)


def test_many_of_an_item_are_drawn_no_more_often_than_one():
    holds = different_items(6) | many(40, item())
    draws = [ItemHarness("A", seed=seed, A=Carrier(holds=holds)).view().slots for seed in range(20)]
    assert 5 <= sum(thing.item == "repair" for slots in draws for thing in slots) <= 15


@pytest.mark.parametrize("seed", range(5))
def test_items_never_crowd_all_units_out(seed):
    harness = ItemHarness("Ap", seed=seed, A=Carrier(holds=different_items(8)), p=pile(unit(), unit()))
    for _ in range(2):
        harness.play("e")
        (ready, *_) = [thing for thing in harness.view().slots if thing.base]
        assert len(harness.view().slots) == 3
        assert harness.do("deploy", ready, harness["A"].x, 1) == Outcome.DONE


def test_a_mech_that_was_saved_with_one_item_in_every_slot_gets_its_slots_back():
    harness = ItemHarness()
    kits = [{"id": 10 + slot, "kind": Kind.ITEM, "item": "repair", "slot": slot} for slot in (1, 2, 3)]
    mech = {"kind": Kind.MECH, "account": 7, "base": "walker", "level": 1, "hp": 9, "max_hp": 9}
    harness.insert_entity(whole_record(1 << 40, kits, **mech), 0, 0)
    harness.adopt("A", 7)
    harness.play(".")
    assert [harness.view().count(thing) for thing in harness.view().slots] == [3]


def test_slots_fill_at_random():
    draws = [ItemHarness("A", seed=seed, A=carrying(**many(6, unit()))).slots() for seed in range(20)]
    assert set().union(*draws) == set(many(6, None))
    assert not set.intersection(*draws)


@pytest.mark.parametrize(
    ("action", "rest"), [("use", ()), ("deploy", (1, 0)), ("give", ("A",)), ("stow", ())]
)
def test_things_are_used_only_from_a_slot(action, rest):
    harness = ItemHarness("A", A=carrying(**different_items(4)))
    assert harness.do(action, harness.view().inventory[0], *rest) == Outcome.NOT_IN_SLOT


@pytest.mark.parametrize(("level", "slots"), [(1, 3), (2, 4), (4, 6), (9, 6)])
def test_slots_grow_from_3_to_6(level, slots):
    assert len(ItemHarness("A", A=Carrier(level=level, holds=different_items(8))).slots()) == slots


@pytest.mark.parametrize("stowing", [("stow", "kit"), ("load", "kit", "u"), ("load", "kit", "A")])
def test_stowing_counts_as_a_deployment(stowing):
    harness = ItemHarness("A", A=carrying(kit=item(), u=unit()))
    assert harness.do(*stowing) == Outcome.DONE
    assert harness.slots() == {"u"}
    assert harness.do("deploy", "u", 1, 0) == Outcome.NO_DEPLOYMENTS


@pytest.mark.parametrize(("level", "allowed"), [(1, 1), (2, 2), (3, 3), (9, 3)])
def test_deployments_and_reach_grow_from_1_to_3(level, allowed):
    harness = ItemHarness("A", A=Carrier(level=level, holds=many(5, item())))
    things = [*harness.view().slots, *harness.view().inventory]
    assert harness.do("deploy", things[0], allowed, 1) == Outcome.TOO_FAR
    outcomes = [harness.do("deploy", thing, allowed, 0) for thing in things[: allowed + 1]]
    assert outcomes == [Outcome.DONE] * allowed + [Outcome.NO_DEPLOYMENTS]
    harness.play(".")
    assert harness.do("deploy", things[allowed], 1, 0) == Outcome.DONE


@pytest.mark.parametrize("drawing", ["A#", "A~", "Ah", "A+"])
def test_a_unit_needs_a_free_tile_that_it_can_stand_on(drawing):
    harness = ItemHarness(drawing, A=carrying(u=unit()))
    assert harness.do("deploy", "u", 1, 0) == Outcome.NO_FOOTING
    assert harness.do("deploy", "u", 0, 1) == Outcome.DONE


@pytest.mark.parametrize(
    ("between", "reach", "outcome"),
    [
        *((wall, 3, Outcome.WALLED_OFF) for wall in "#gw"),
        *((passed, 2, Outcome.DONE) for passed in "~7h"),
        ("#", 4, Outcome.DONE),
    ],
)
def test_reach_goes_round_walls_and_the_sdk_knows_how_far(between, reach, outcome):
    harness = ItemHarness(
        f"A{between}",
        content=with_rules(reach_levels=[1] * reach),
        A=carrying(u=unit()),
        g=trigger("gate"),
        w=Hostile("barrier", None),
    )
    assert ((2, 0) in places_in_reach(harness.view(), (0, 0))) == (outcome == Outcome.DONE)
    assert harness.do("deploy", "u", 2, 0) == outcome


@pytest.mark.parametrize(("level", "outcome"), [(1, Outcome.ARMY_FULL), (2, Outcome.DONE)])
def test_the_army_has_a_cap_that_grows(level, outcome):
    harness = ItemHarness(
        "A.abcd", A=Carrier(level=level, holds={"u": unit()}), **dict.fromkeys("abcd", Ally())
    )
    assert harness.do("deploy", "u", 1, 0) == outcome


def test_a_unit_can_be_disbanded_from_anywhere_and_leaves_its_cargo():
    harness = ItemHarness("A", size=64, A=carrying(u=unit("walker", "fist", item())))
    harness.do("deploy", "u", 1, 0)
    harness.teleport("A", 60, 60)
    harness.tick()
    assert [(posting.id, posting.x, posting.y) for posting in harness.view().army] == [
        (harness.ids["u"], 1, 0)
    ]
    assert harness.do("order_hold", "u") == Outcome.TOO_FAR
    assert harness.do("disband", "u") == Outcome.DONE
    assert (harness.view().army, "u" in harness) == ([], False)
    assert [(each.x, each.item) for each in harness.all_of(Kind.LOOT)] == [(1, "repair")]


def test_a_unit_that_its_disbanding_missed_does_not_serve_beyond_the_cap():
    harness = ItemHarness("A.a", a=Ally())
    harness.api.forget_unit(harness.account(), harness.ids["a"])
    for _ in range(8):
        harness.do("target", None)
    assert "a" not in harness


def test_an_item_dropped_on_a_unit_is_applied_to_it():
    harness = ItemHarness(
        "Aa h.", A=Carrier(level=3, holds=many(2, item("armour")) | {"bomb": item("damage")}), a=Ally()
    )
    for name, x, y in (("t0", 0, 0), ("t1", 1, 0), ("bomb", 0, 1)):
        assert harness.do("deploy", name, x, y) == Outcome.DONE
    assert (harness["A"].powerup, harness["a"].powerup, harness.hurt("h")) == ("armour", "armour", 300)


def test_an_item_can_be_given_to_a_unit_in_a_slot():
    harness = ItemHarness("A", A=carrying(u=unit(), plates=item("armour")))
    assert harness.do("give", "plates", "u") == Outcome.DONE
    assert (harness.thing("u").powerup, harness.thing("plates")) == ("armour", None)


@pytest.mark.parametrize(
    ("key", "action"),
    [
        ("damage", ("use",)),
        ("damage", ("give", "u")),
        ("armour", ("deploy", 1, 0)),
        ("armour", ("deploy", 0, 1)),
        ("homing", ("give", "u")),
        ("moves", ("use",)),
        ("ammunition", ("give", "u")),
    ],
)
def test_an_item_is_not_wasted_on_the_wrong_unit(key, action):
    harness = ItemHarness("Ah B.", A=carrying(u=unit("walker", None), thing=item(key)))
    assert harness.do(action[0], "thing", *action[1:]) == Outcome.BAD_TARGET
    assert harness.slots() == {"u", "thing"}


def test_a_step_picks_up_what_lies_there():
    harness = ItemHarness("Ap", p=pile(item(), unit("tank"), credits=7))
    harness.play("e")
    assert {thing.item or thing.base for thing in harness.view().slots} == {"repair", "tank"}
    assert (harness["A"].credits, harness.loot()) == (7, {})


def test_a_unit_picks_up_too_and_hands_its_finds_over_when_collected():
    harness = ItemHarness("Aap", a=Ally(), p=pile(item(fresh=1), credits=7))
    harness.do("order_step", "a", "east")
    harness.play("ee")
    assert ([thing.cargo for thing in harness.view().slots], harness["A"].credits) == ([[], []], 7)


def test_deploying_and_collecting_change_no_stats():
    harness = ItemHarness("Aah", a=Ally("speed_135", "pistol"), h=Hostile("target"))
    harness.grant("A", plates=item("armour"))
    harness.play(".")
    harness.do("give", "plates", "a")
    before = harness["a"]
    assert before.hp < before.max_hp
    assert harness.play("e") == [Outcome.COLLECTED]
    assert (harness.at("A"), harness.slots(), harness.view().army) == ((1, 0), {"a"}, [])
    harness.do("deploy", "a", 0, 0)
    assert [getattr(harness["a"], name) for name in KEPT] == [getattr(before, name) for name in KEPT]


def test_a_collected_unit_pushes_the_oldest_out_of_its_slot():
    harness = ItemHarness("Aa", A=carrying(oldest=item()), a=Ally())
    harness.grant("A", second=item("speed"), third=item("armour"))
    harness.play(".e")
    assert harness.slots() == {"second", "third", "a"}
    assert [thing.id for thing in harness.view().inventory] == [harness.ids["oldest"]]


def test_new_finds_go_to_the_inventory():
    harness = ItemHarness("Ap", A=carrying(**many(3, unit())), p=pile(unit()))
    harness.play("e")
    assert (harness.slots(), len(harness.view().inventory)) == ({"t0", "t1", "t2"}, 1)


def test_a_boat_is_collected_from_the_shore():
    harness = ItemHarness("Aa", a=Ally("boat", on="water"))
    assert harness.play("e") == [Outcome.COLLECTED]
    assert (harness.at("A"), harness.slots()) == ((0, 0), {"a"})


def test_a_full_mech_collects_nothing():
    harness = ItemHarness("Aa", A=carrying(lot=item() * MAX_CARRIED), a=Ally())
    assert harness.play("e") == [Outcome.BLOCKED]


def test_a_unit_collected_and_deployed_in_one_tick_is_seen_and_saved_once():
    harness = ItemHarness("Aa.B", a=Ally())
    harness.players["A"].press("e")
    harness.send_command("deploy", "a", 2, 0)
    harness.tick()
    assert [harness.view(name).entities[harness.ids["a"]].x for name in "AB"] == [2, 2]
    assert harness.recovered().entities() == harness.entities()


@pytest.mark.parametrize("collected", [False, True])
def test_units_heal_slowly_and_only_over_game_time(collected):
    harness = ItemHarness("Aah", content=with_rules(heal_percent=1), a=Ally(turret="feather"), h=MINE)
    harness.play(".")
    harness.pass_time(3600)
    assert harness["a"].hp == 640
    harness.play(("e" if collected else ".") + "." * 19)
    assert (harness.thing("a") if collected else harness["a"]).hp == 660
