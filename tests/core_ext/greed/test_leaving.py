"""What becomes of an army and its cargo when its mech quits or is destroyed."""

import pytest

from protocol.greed import Kind
from tests.support.armoury import Carrier, Skirmish, item
from tests.support.maps import Ally, Hostile

KILLER = Hostile("bunker", "hammer")
ITEM_PRICE = 30


def log_out(arena):
    arena.core.park_army(arena.account())
    record = arena.take_out("A")
    arena.tick()
    return record


def log_in(arena, record):
    arena.put_in(record, 0, 0)
    arena.core.wake(arena.account())
    arena.attach("A")
    arena.tick()


def test_units_nearby_leave_and_return_with_their_mech():
    arena = Skirmish("A..a" + "." * 21 + "b", a=Ally(), b=Ally())
    before = arena["a"]
    record = log_out(arena)
    assert list(arena.entities()) == [arena.ids["b"]]
    log_in(arena, record)
    assert arena["a"] == before
    assert {posting.id for posting in arena.view().army} == {arena.ids["a"], arena.ids["b"]}
    assert arena.view().inventory == []


def test_a_unit_whose_tile_was_taken_returns_next_to_it():
    arena = Skirmish("A..a", a=Ally())
    record = log_out(arena)
    arena.add("h", 3, 0, Hostile())
    log_in(arena, record)
    assert abs(arena["a"].x - 3) + arena["a"].y == 1


def killed(credits, items, seed):
    mech = Carrier(credits=credits, holds={"lot": item() * items})
    arena = Skirmish("Ah", seed=seed, A=mech, h=KILLER)
    arena.play(".")
    return arena


@pytest.mark.parametrize("seed", range(5))
def test_a_mech_that_is_short_of_credits_loses_items(seed):
    assert 90 <= len(killed(0, 100, seed)["A"].hold) <= 95


def test_an_attacker_steals_within_the_10_percent():
    thefts = set()
    for seed in range(12):
        arena = killed(3000, 20, seed)
        stolen = len(arena["h"].hold)
        assert len(arena["A"].hold) == 20 - stolen
        assert 150 <= 3000 - arena["A"].credits + stolen * ITEM_PRICE <= 300
        thefts.add(stolen)
    assert len(thefts) > 2


def test_what_was_stolen_can_be_won_back():
    arena = killed(0, 100, 1)
    assert arena["h"].hold
    arena.core.repair(arena.account())
    arena.add("a", 1, 1, Ally("bunker", "hammer"))
    arena.play(".e")
    assert sum(thing["kind"] == Kind.ITEM for thing in arena["A"].hold) == 100


def test_units_fight_on_for_a_last_stand_and_the_survivors_stay():
    arena = Skirmish("gA....ah", a=Ally("bunker", "feather"), g=KILLER, h=Hostile("bunker", "feather"))
    arena.play(".")
    assert (arena.core.is_wrecked(1), arena.core.is_fighting_on(1)) == (True, True)
    arena.tick(40)
    assert (arena.hurt("h"), arena.hurt("a"), arena.core.is_fighting_on(1)) == (1 + 10, 1 + 10, False)


def test_a_last_stand_ends_with_the_last_enemy():
    arena = Skirmish("Ah.a", a=Ally(turret="hammer"), h=KILLER)
    arena.play(".")
    arena.tick(6)
    assert (arena.all_of(Kind.HOSTILE), arena.core.is_fighting_on(1)) == ([], False)
