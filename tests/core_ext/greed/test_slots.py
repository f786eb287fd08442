"""Slots, and putting things in the field and taking them back."""

import pytest

from clients.python_bot.navigation import places_in_reach
from protocol.greed import MAX_CARRIED, Kind, Outcome
from tests.support.armoury import Carrier, Skirmish, carrying, item, pile, trigger, unit, with_rules
from tests.support.maps import Ally, Hostile

MINE = Hostile("bunker", "charge")
KEPT = ("hp", "max_hp", "base", "turret", "level", "xp", "shots", "powerup", "powerup_left", "saved_time")


def many(count, designs):
    return {f"t{number}": designs for number in range(count)}


def test_free_actions_cost_no_time():
    mech = Carrier(level=3, holds={"u": unit(), "kit": item(), "plates": item("armour"), "spare": item()})
    arena = Skirmish("Ah", A=mech)
    for action in (
        ("deploy", "u", 0, 1),
        ("use", "kit"),
        ("give", "plates", "u"),
        ("deploy", "spare", 0, 2),
        ("target", "h"),
        ("order_attack", "u", "h"),
        ("inspect", "h"),
    ):
        assert arena.do(*action) == Outcome.DONE
    assert (arena.hurt("A"), arena.hurt("h"), arena.at("u")) == (0, 0, (0, 1))


def test_slots_fill_at_the_end_of_a_turn():
    arena = Skirmish("A", A=carrying(**many(5, item())))
    arena.do("use", arena.view().slots[0])
    assert (len(arena.view().slots), len(arena.view().inventory)) == (2, 2)
    arena.play(".")
    assert ([thing.slot for thing in arena.view().slots], len(arena.view().inventory)) == ([1, 2, 3], 1)


def test_slots_fill_at_random():
    draws = [Skirmish("A", seed=seed, A=carrying(**many(6, item()))).slots() for seed in range(20)]
    assert set().union(*draws) == set(many(6, None))
    assert not set.intersection(*draws)


@pytest.mark.parametrize(
    ("action", "rest"), [("use", ()), ("deploy", (1, 0)), ("give", ("A",)), ("stow", ())]
)
def test_things_are_used_only_from_a_slot(action, rest):
    arena = Skirmish("A", A=carrying(**many(4, item())))
    assert arena.do(action, arena.view().inventory[0], *rest) == Outcome.NOT_IN_SLOT


@pytest.mark.parametrize(("level", "slots"), [(1, 3), (2, 4), (4, 6), (9, 6)])
def test_slots_grow_from_3_to_6(level, slots):
    assert len(Skirmish("A", A=Carrier(level=level, holds=many(8, item()))).slots()) == slots


@pytest.mark.parametrize("stowing", [("stow", "kit"), ("load", "kit", "u"), ("load", "kit", "A")])
def test_stowing_counts_as_a_deployment(stowing):
    arena = Skirmish("A", A=carrying(kit=item(), u=unit()))
    assert arena.do(*stowing) == Outcome.DONE
    assert arena.slots() == {"u"}
    assert arena.do("deploy", "u", 1, 0) == Outcome.NO_DEPLOYMENTS


@pytest.mark.parametrize(("level", "allowed"), [(1, 1), (2, 2), (3, 3), (9, 3)])
def test_deployments_and_reach_grow_from_1_to_3(level, allowed):
    arena = Skirmish("A", A=Carrier(level=level, holds=many(5, item())))
    things = list(arena.view().slots)
    assert arena.do("deploy", things[0], allowed, 1) == Outcome.TOO_FAR
    outcomes = [arena.do("deploy", thing, allowed, 0) for thing in things[: allowed + 1]]
    assert outcomes == [Outcome.DONE] * allowed + [Outcome.NO_DEPLOYMENTS]
    arena.play(".")
    assert arena.do("deploy", things[allowed], 1, 0) == Outcome.DONE


@pytest.mark.parametrize("drawing", ["A#", "A~", "Ah", "A+"])
def test_a_unit_needs_a_free_tile_that_it_can_stand_on(drawing):
    arena = Skirmish(drawing, A=carrying(u=unit()))
    assert arena.do("deploy", "u", 1, 0) == Outcome.NO_FOOTING
    assert arena.do("deploy", "u", 0, 1) == Outcome.DONE


@pytest.mark.parametrize(
    ("between", "reach", "outcome"),
    [
        *((wall, 3, Outcome.WALLED_OFF) for wall in "#gw"),
        *((passed, 2, Outcome.DONE) for passed in "~7h"),
        ("#", 4, Outcome.DONE),
    ],
)
def test_reach_goes_round_walls_and_the_sdk_knows_how_far(between, reach, outcome):
    arena = Skirmish(
        f"A{between}",
        content=with_rules(reach_levels=[1] * reach),
        A=carrying(u=unit()),
        g=trigger("gate"),
        w=Hostile("barrier", None),
    )
    assert ((2, 0) in places_in_reach(arena.view(), (0, 0))) == (outcome == Outcome.DONE)
    assert arena.do("deploy", "u", 2, 0) == outcome


@pytest.mark.parametrize(("level", "outcome"), [(1, Outcome.ARMY_FULL), (2, Outcome.DONE)])
def test_the_army_has_a_cap_that_grows(level, outcome):
    arena = Skirmish("A.abcd", A=Carrier(level=level, holds={"u": unit()}), **dict.fromkeys("abcd", Ally()))
    assert arena.do("deploy", "u", 1, 0) == outcome


def test_a_unit_can_be_disbanded_from_anywhere_and_leaves_its_cargo():
    arena = Skirmish("A", size=64, A=carrying(u=unit("walker", "fist", item())))
    arena.do("deploy", "u", 1, 0)
    arena.teleport("A", 60, 60)
    arena.tick()
    assert [(posting.id, posting.x, posting.y) for posting in arena.view().army] == [(arena.ids["u"], 1, 0)]
    assert arena.do("order_hold", "u") == Outcome.TOO_FAR
    assert arena.do("disband", "u") == Outcome.DONE
    assert (arena.view().army, "u" in arena) == ([], False)
    assert [(each.x, each.item) for each in arena.all_of(Kind.LOOT)] == [(1, "repair")]


def test_a_unit_that_its_disbanding_missed_does_not_serve_beyond_the_cap():
    arena = Skirmish("A.a", a=Ally())
    arena.dealings.forget_unit(arena.account(), arena.ids["a"])
    for _ in range(8):
        arena.do("target", None)
    assert "a" not in arena


def test_an_item_dropped_on_a_unit_is_applied_to_it():
    arena = Skirmish(
        "Aa h.", A=Carrier(level=3, holds=many(2, item("armour")) | {"bomb": item("damage")}), a=Ally()
    )
    for name, x, y in (("t0", 0, 0), ("t1", 1, 0), ("bomb", 0, 1)):
        assert arena.do("deploy", name, x, y) == Outcome.DONE
    assert (arena["A"].powerup, arena["a"].powerup, arena.hurt("h")) == ("armour", "armour", 300)


def test_an_item_can_be_given_to_a_unit_in_a_slot():
    arena = Skirmish("A", A=carrying(u=unit(), plates=item("armour")))
    assert arena.do("give", "plates", "u") == Outcome.DONE
    assert (arena.thing("u").powerup, arena.thing("plates")) == ("armour", None)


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
    arena = Skirmish("Ah B.", A=carrying(u=unit("walker", None), thing=item(key)))
    assert arena.do(action[0], "thing", *action[1:]) == Outcome.BAD_TARGET
    assert arena.slots() == {"u", "thing"}


def test_a_step_picks_up_what_lies_there():
    arena = Skirmish("Ap", p=pile(item(), unit("tank"), credits=7))
    arena.play("e")
    assert {thing.item or thing.base for thing in arena.view().slots} == {"repair", "tank"}
    assert (arena["A"].credits, arena.loot()) == (7, {})


def test_a_unit_picks_up_too_and_hands_its_finds_over_when_collected():
    arena = Skirmish("Aap", a=Ally(), p=pile(item(fresh=1), credits=7))
    arena.do("order_step", "a", "east")
    arena.play("ee")
    assert ([thing.cargo for thing in arena.view().slots], arena["A"].credits) == ([[], []], 7)


def test_deploying_and_collecting_change_no_stats():
    arena = Skirmish("Aah", a=Ally("speed_135", "pistol"), h=Hostile("target"))
    arena.grant("A", plates=item("armour"))
    arena.play(".")
    arena.do("give", "plates", "a")
    before = arena["a"]
    assert before.hp < before.max_hp
    assert arena.play("e") == [Outcome.COLLECTED]
    assert (arena.at("A"), arena.slots(), arena.view().army) == ((1, 0), {"a"}, [])
    arena.do("deploy", "a", 0, 0)
    assert [getattr(arena["a"], name) for name in KEPT] == [getattr(before, name) for name in KEPT]


def test_a_collected_unit_pushes_the_oldest_out_of_its_slot():
    arena = Skirmish("Aa", A=carrying(oldest=item()), a=Ally())
    arena.grant("A", second=item(), third=item())
    arena.play(".e")
    assert arena.slots() == {"second", "third", "a"}
    assert [thing.id for thing in arena.view().inventory] == [arena.ids["oldest"]]


def test_new_finds_go_to_the_inventory():
    arena = Skirmish("Ap", A=carrying(**many(3, item())), p=pile(unit()))
    arena.play("e")
    assert (arena.slots(), len(arena.view().inventory)) == ({"t0", "t1", "t2"}, 1)


def test_a_boat_is_collected_from_the_shore():
    arena = Skirmish("Aa", a=Ally("boat", on="water"))
    assert arena.play("e") == [Outcome.COLLECTED]
    assert (arena.at("A"), arena.slots()) == ((0, 0), {"a"})


def test_a_full_mech_collects_nothing():
    arena = Skirmish("Aa", A=carrying(lot=item() * MAX_CARRIED), a=Ally())
    assert arena.play("e") == [Outcome.BLOCKED]


def test_a_unit_collected_and_deployed_in_one_tick_is_seen_and_saved_once():
    arena = Skirmish("Aa.B", a=Ally())
    arena.players["A"].press("e")
    arena.send_command("deploy", "a", 2, 0)
    arena.tick()
    assert [arena.view(name).entities[arena.ids["a"]].x for name in "AB"] == [2, 2]
    assert arena.recovered().entities() == arena.entities()


@pytest.mark.parametrize("collected", [False, True])
def test_units_heal_slowly_and_only_over_game_time(collected):
    arena = Skirmish("Aah", content=with_rules(heal_percent=1), a=Ally(turret="feather"), h=MINE)
    arena.play(".")
    arena.pass_time(3600)
    assert arena["a"].hp == 640
    arena.play(("e" if collected else ".") + "." * 19)
    assert (arena.thing("a") if collected else arena["a"]).hp == 660
