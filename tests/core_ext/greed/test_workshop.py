"""Turrets, shots, merging and carriers."""

import pytest

from protocol.greed import MAX_CARRIED, MAX_NESTING, MAX_SHOTS, Kind, Outcome
from tests.support.armoury import Carrier, Skirmish, carrying, item, pile, unit
from tests.support.maps import Ally, Hostile, Mech


def nested(levels):
    """Units inside one another, that many in all."""
    return unit("walker", "fist", nested(levels - 1)) if levels else []


def assert_refused(arena, outcome, *command):
    before = arena["A"].hold
    assert arena.do(*command) == outcome
    assert arena["A"].hold == before


def test_each_attack_takes_a_shot_and_with_none_left_a_unit_rams():
    arena = Skirmish("Ah", A=Mech(turret="cannon"), h=Hostile("bunker", "mortar"))
    arena.play("e" * 6)
    assert (arena["A"].shots, arena.hurt("h")) == (0, 4 * 200 + 2 * 10)


def test_the_turret_dies_with_its_base():
    arena = Skirmish("Ah", h=Hostile("frail", "cannon"))
    arena.play("e")
    assert (list(arena.entities()), arena["A"].hold) == ([arena.ids["A"]], [])


@pytest.mark.parametrize("other", ["A", "a", "v"])
def test_any_two_units_exchange_turrets_with_their_shots(other):
    mech = Carrier(turret="pistol", holds={"u": unit("tank", "cannon"), "v": unit("plane", "pistol")})
    arena = Skirmish("Aa", A=mech, a=Ally(turret="pistol"))
    assert arena.do("swap_turrets", "u", other) == Outcome.DONE
    swapped = arena.thing(other) or arena[other]
    assert (arena.thing("u").turret, arena.thing("u").shots) == ("pistol", 10)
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
    arena = Skirmish("Aha B..", A=carrying(u=unit(), kit=item()), a=Ally())
    assert_refused(arena, outcome, "swap_turrets", "u", other)


def test_shots_move_in_proportion_to_strength_and_never_multiply():
    arena = Skirmish("A", A=carrying(u=unit("tank", "cannon"), v=unit("tank", "pistol")))
    arena.do("move_shots", "u", "v", 4)
    assert (arena.thing("u").shots, arena.thing("v").shots) == (0, 26)
    arena.do("move_shots", "v", "u", 26)
    assert (arena.thing("u").shots, arena.thing("v").shots) == (6, 0)


@pytest.mark.parametrize("shots", [0, 3, 11, MAX_SHOTS + 1, 2**53 + 1, 2**64 - 1])
def test_an_amount_of_shots_out_of_range_is_refused(shots):
    arena = Skirmish("A", A=carrying(u=unit("tank", "cannon"), v=unit("tank", "pistol")))
    assert_refused(arena, Outcome.BAD_AMOUNT, "move_shots", "v", "u", shots)


@pytest.mark.parametrize(("kept", "absorbed"), [("u", "v"), ("v", "u")])
def test_a_merge_keeps_the_best_of_both(kept, absorbed):
    u, v = unit("tank", "pistol", item("armour"), level=5), unit("tank", "cannon", item("speed"), level=2)
    arena = Skirmish("A", A=carrying(u=u, v=v))
    assert arena.do("merge", kept, absorbed) == Outcome.DONE
    merged = arena.thing(kept)
    assert (merged.level, merged.hp, merged.max_hp, merged.turret, merged.shots) == (
        5,
        1400,
        1400,
        "cannon",
        4 + 2,
    )
    assert {thing.item for thing in merged.cargo} == {"armour", "speed"}
    assert (arena.thing(absorbed), arena.ledger["units.destroyed"]) == (None, 1)


def test_hp_is_summed():
    arena = Skirmish(
        "Aah", A=carrying(u=unit("frail")), a=Ally(turret="feather"), h=Hostile("bunker", "cannon")
    )
    arena.play(".")
    before = arena["a"].hp
    arena.do("merge", "a", "u")
    assert arena["a"].hp == before + 100 < 1000


def test_the_mech_takes_the_turret_and_cargo_but_not_the_level():
    arena = Skirmish("A", A=carrying(u=unit("walker", "cannon", item(), level=30)))
    assert arena.do("merge", "A", "u") == Outcome.DONE
    assert (arena["A"].turret, len(arena["A"].hold), arena["A"].level, arena["A"].xp) == ("cannon", 1, 1, 0)


def test_only_units_of_one_class_merge():
    assert_refused(
        Skirmish("A", A=carrying(u=unit("tank"), v=unit("plane"))), Outcome.OTHER_CLASS, "merge", "u", "v"
    )


@pytest.mark.parametrize("command", [("merge",), ("swap_turrets",), ("move_shots", 1), ("give",)])
def test_one_id_named_twice_is_refused(command):
    assert_refused(
        Skirmish("A", A=carrying(u=unit())), Outcome.BAD_TARGET, command[0], "u", "u", *command[1:]
    )


def test_of_several_uses_of_one_item_in_one_tick_exactly_one_succeeds():
    arena = Skirmish("A", A=Carrier(level=3, holds={"kit": item(), "u": unit()}))
    turns = [
        arena.send_command(*each) for each in (("deploy", "kit", 1, 0), ("use", "kit"), ("load", "kit", "u"))
    ]
    arena.tick()
    assert [turn.outcome for turn in turns] == [Outcome.DONE, Outcome.NO_SUCH_THING, Outcome.NO_SUCH_THING]


def test_a_carrier_can_absorb_its_own_cargo_but_not_the_reverse():
    arena = Skirmish("A", A=carrying(u=nested(3)))
    (inner,) = arena.thing("u").cargo
    assert_refused(arena, Outcome.INSIDE_ITSELF, "merge", inner, "u")
    assert arena.do("merge", "u", inner) == Outcome.DONE
    assert [(thing.id, thing.cargo) for thing in arena.thing("u").cargo] == [(inner.cargo[0].id, [])]


def test_cycles_are_refused():
    arena = Skirmish("A", A=carrying(u=nested(2)))
    assert_refused(arena, Outcome.INSIDE_ITSELF, "load", "u", "u")
    assert_refused(arena, Outcome.INSIDE_ITSELF, "load", "u", arena.thing("u").cargo[0])
    assert_refused(arena, Outcome.NO_SUCH_THING, "load", "A", "u")


@pytest.mark.parametrize("carrier", ["v", "a"])
def test_nesting_has_a_limit(carrier):
    mech = carrying(deep=nested(MAX_NESTING + 1), u=nested(MAX_NESTING), v=unit())
    arena = Skirmish("Aa", A=mech, a=Ally())
    assert_refused(arena, Outcome.TOO_DEEP, "load", "deep", carrier)
    assert arena.do("load", "u", carrier) == Outcome.DONE


def test_a_unit_leaves_on_the_ground_what_would_nest_too_deep():
    arena = Skirmish("Aap", a=Ally(), p=pile(nested(MAX_NESTING + 1), item()))
    arena.do("order_step", "a", "east")
    arena.play(".")
    assert (len(arena["a"].hold), arena["p"].count) == (1, MAX_NESTING + 1)


def test_cargo_stays_in_its_carrier_when_deployed_and_collected():
    arena = Skirmish("A", A=carrying(u=unit("tank", "fist", nested(2), item())))
    before = arena.thing("u")
    arena.do("deploy", "u", 1, 0)
    assert len(arena["u"].hold) == 3
    arena.play("e")
    assert arena.thing("u") == before
    assert arena.do("load", before.cargo[1], "A") == Outcome.DONE
    assert arena.view().inventory == before.cargo[1:]


@pytest.mark.parametrize(("base", "counter"), [("plane", "machine_gun"), ("tank", "fist")])
def test_an_enemy_deploys_what_counters_you(base, counter):
    cargo = [unit("walker", turret, slot=1) for turret in ("machine_gun", "fist")]
    arena = Skirmish("A....h", A=Mech(base), h=unit("bunker", "feather", *cargo, kind=Kind.HOSTILE))
    arena.play(".")
    assert [each.turret for each in arena.all_of(Kind.HOSTILE)] == ["feather", counter]


def test_an_enemy_never_deploys_its_loot():
    arena = Skirmish("A....h", h=unit("bunker", "feather", unit(fresh=1), kind=Kind.HOSTILE))
    arena.play("..")
    assert len(arena.all_of(Kind.HOSTILE)) == 1


def test_a_mech_takes_from_a_pile_only_up_to_the_technical_limit():
    arena = Skirmish("Ap", p=pile(item() * (MAX_CARRIED + 5)))
    arena.play("e")
    assert (len(arena["A"].hold), arena["p"].count) == (MAX_CARRIED, 5)
