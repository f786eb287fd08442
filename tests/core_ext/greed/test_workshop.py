"""Turrets, shots, merging and carriers."""

import pytest

from protocol.greed import Kind, Outcome
from protocol.greed.limits import MAX_CARRIED, MAX_NESTING, MAX_SHOTS
from tests.support.greed.items import Carrier, ItemHarness, carrying, item, pile, unit
from tests.support.greed.maps import Ally, Hostile, Mech


def nested(levels):
    """Units inside one another, that many in all."""
    return unit("walker", "fist", nested(levels - 1)) if levels else []


def assert_refused(harness, outcome, *command):
    before = harness["A"].inventory
    assert harness.do(*command) == outcome
    assert harness["A"].inventory == before


def test_each_attack_takes_a_shot_and_with_none_left_a_unit_rams():
    harness = ItemHarness("Ah", A=Mech(turret="cannon"), h=Hostile("bunker", "mortar"))
    harness.play("e" * 6)
    assert (harness["A"].shots, harness.hurt("h")) == (0, 4 * 200 + 2 * 10)


def test_the_turret_dies_with_its_base():
    harness = ItemHarness("Ah", h=Hostile("frail", "cannon"))
    harness.play("e")
    assert (list(harness.entities()), harness["A"].inventory) == ([harness.ids["A"]], [])


@pytest.mark.parametrize("other", ["A", "a", "v"])
def test_any_two_units_exchange_turrets_with_their_shots(other):
    mech = Carrier(turret="pistol", holds={"u": unit("tank", "cannon"), "v": unit("plane", "pistol")})
    harness = ItemHarness("Aa", A=mech, a=Ally(turret="pistol"))
    assert harness.do("swap_turrets", "u", other) == Outcome.DONE
    swapped = harness.thing(other) or harness[other]
    assert (harness.thing("u").turret, harness.thing("u").shots) == ("pistol", 10)
    assert (swapped.turret, swapped.shots) == ("cannon", 4)


@pytest.mark.parametrize(
    ("other", "outcome"),
    [
        ("a", Outcome.TOO_FAR),
        ("h", Outcome.NO_SUCH_THING),
        ("B", Outcome.NO_SUCH_THING),
        ("kit", Outcome.BAD_TARGET),
    ],
)
def test_turrets_come_only_from_your_own_units_within_reach(other, outcome):
    harness = ItemHarness("Aha B..", A=carrying(u=unit(), kit=item()), a=Ally())
    assert_refused(harness, outcome, "swap_turrets", "u", other)


def test_shots_move_in_proportion_to_strength_and_never_multiply():
    harness = ItemHarness("A", A=carrying(u=unit("tank", "cannon"), v=unit("tank", "pistol")))
    harness.do("move_shots", "u", "v", 4)
    assert (harness.thing("u").shots, harness.thing("v").shots) == (0, 26)
    harness.do("move_shots", "v", "u", 26)
    assert (harness.thing("u").shots, harness.thing("v").shots) == (6, 0)


@pytest.mark.parametrize("shots", [0, 3, 11, MAX_SHOTS + 1, 2**53 + 1, 2**64 - 1])
def test_an_amount_of_shots_out_of_range_is_refused(shots):
    harness = ItemHarness("A", A=carrying(u=unit("tank", "cannon"), v=unit("tank", "pistol")))
    assert_refused(harness, Outcome.BAD_AMOUNT, "move_shots", "v", "u", shots)


@pytest.mark.parametrize(("kept", "absorbed"), [("u", "v"), ("v", "u")])
def test_a_merge_keeps_the_best_of_both(kept, absorbed):
    u, v = unit("tank", "pistol", item("armour"), level=5), unit("tank", "cannon", item("speed"), level=2)
    harness = ItemHarness("A", A=carrying(u=u, v=v))
    assert harness.do("merge", kept, absorbed) == Outcome.DONE
    merged = harness.thing(kept)
    assert (merged.level, merged.hp, merged.max_hp, merged.turret, merged.shots) == (
        5,
        1400,
        1400,
        "cannon",
        4 + 2,
    )
    assert {thing.item for thing in merged.cargo} == {"armour", "speed"}
    assert (harness.thing(absorbed), harness.ledger["units.destroyed"]) == (None, 1)


def test_hp_is_summed():
    harness = ItemHarness(
        "Aah", A=carrying(u=unit("frail")), a=Ally(turret="feather"), h=Hostile("bunker", "cannon")
    )
    harness.play(".")
    before = harness["a"].hp
    harness.do("merge", "a", "u")
    assert harness["a"].hp == before + 100 < 1000


def test_the_mech_takes_the_turret_and_cargo_but_not_the_level():
    harness = ItemHarness("A", A=carrying(u=unit("walker", "cannon", item(), level=30)))
    assert harness.do("merge", "A", "u") == Outcome.DONE
    assert (harness["A"].turret, len(harness["A"].inventory), harness["A"].level, harness["A"].xp) == (
        "cannon",
        1,
        1,
        0,
    )


def test_only_units_of_one_class_merge():
    assert_refused(
        ItemHarness("A", A=carrying(u=unit("tank"), v=unit("plane"))), Outcome.OTHER_CLASS, "merge", "u", "v"
    )


@pytest.mark.parametrize("command", [("merge",), ("swap_turrets",), ("move_shots", 1), ("give",)])
def test_one_id_named_twice_is_refused(command):
    assert_refused(
        ItemHarness("A", A=carrying(u=unit())), Outcome.BAD_TARGET, command[0], "u", "u", *command[1:]
    )


def test_of_several_uses_of_one_item_in_one_tick_exactly_one_succeeds():
    harness = ItemHarness("A", A=Carrier(level=3, holds={"kit": item(), "u": unit()}))
    turns = [
        harness.send_command(*each)
        for each in (("deploy", "kit", 1, 0), ("use", "kit"), ("load", "kit", "u"))
    ]
    harness.tick()
    assert [turn.outcome for turn in turns] == [Outcome.DONE, Outcome.NO_SUCH_THING, Outcome.NO_SUCH_THING]


def test_a_carrier_can_absorb_its_own_cargo_but_not_the_reverse():
    harness = ItemHarness("A", A=carrying(u=nested(3)))
    (inner,) = harness.thing("u").cargo
    assert_refused(harness, Outcome.INSIDE_ITSELF, "merge", inner, "u")
    assert harness.do("merge", "u", inner) == Outcome.DONE
    assert [(thing.id, thing.cargo) for thing in harness.thing("u").cargo] == [(inner.cargo[0].id, [])]


def test_cycles_are_refused():
    harness = ItemHarness("A", A=carrying(u=nested(2)))
    assert_refused(harness, Outcome.INSIDE_ITSELF, "load", "u", "u")
    assert_refused(harness, Outcome.INSIDE_ITSELF, "load", "u", harness.thing("u").cargo[0])
    assert_refused(harness, Outcome.NO_SUCH_THING, "load", "A", "u")


@pytest.mark.parametrize("carrier", ["v", "a"])
def test_nesting_has_a_limit(carrier):
    mech = carrying(deep=nested(MAX_NESTING + 1), u=nested(MAX_NESTING), v=unit())
    harness = ItemHarness("Aa", A=mech, a=Ally())
    assert_refused(harness, Outcome.TOO_DEEP, "load", "deep", carrier)
    assert harness.do("load", "u", carrier) == Outcome.DONE


def test_a_unit_leaves_on_the_ground_what_would_nest_too_deep():
    harness = ItemHarness("Aap", a=Ally(), p=pile(nested(MAX_NESTING + 1), item()))
    harness.do("order_step", "a", "east")
    harness.play(".")
    assert (len(harness["a"].inventory), harness["p"].count) == (1, MAX_NESTING + 1)


def test_cargo_stays_in_its_carrier_when_deployed_and_collected():
    harness = ItemHarness("A", A=carrying(u=unit("tank", "fist", nested(2), item())))
    before = harness.thing("u")
    harness.do("deploy", "u", 1, 0)
    assert len(harness["u"].inventory) == 3
    harness.play("e")
    assert harness.thing("u") == before
    assert harness.do("load", before.cargo[1], "A") == Outcome.DONE
    assert harness.view().inventory == before.cargo[1:]


@pytest.mark.parametrize(("base", "counter"), [("plane", "machine_gun"), ("tank", "fist")])
def test_an_enemy_deploys_what_counters_you(base, counter):
    cargo = [unit("walker", turret, slot=1) for turret in ("machine_gun", "fist")]
    harness = ItemHarness("A....h", A=Mech(base), h=unit("bunker", "feather", *cargo, kind=Kind.HOSTILE))
    harness.play(".")
    assert [each.turret for each in harness.all_of(Kind.HOSTILE)] == ["feather", counter]


def test_an_enemy_never_deploys_its_loot():
    harness = ItemHarness("A....h", h=unit("bunker", "feather", unit(fresh=1), kind=Kind.HOSTILE))
    harness.play("..")
    assert len(harness.all_of(Kind.HOSTILE)) == 1


def test_a_mech_takes_from_a_pile_only_up_to_the_technical_limit():
    harness = ItemHarness("Ap", p=pile(item() * (MAX_CARRIED + 5)))
    harness.play("e")
    assert (len(harness["A"].inventory), harness["p"].count) == (MAX_CARRIED, 5)
