"""What becomes of an army and its cargo when its mech quits or is destroyed."""

import pytest

from protocol.greed import Kind
from tests.support.greed.items import Carrier, ItemHarness, item
from tests.support.greed.maps import Ally, Hostile

KILLER = Hostile("bunker", "hammer")
ITEM_PRICE = 30


def log_out(harness):
    harness.core.pack_army(harness.account())
    record = harness.extract_player("A")
    harness.tick()
    return record


def log_in(harness, record):
    harness.insert_entity(record, 0, 0)
    harness.core.finish_spawn(harness.account())
    harness.attach("A")
    harness.tick()


def test_units_nearby_leave_and_return_with_their_mech():
    harness = ItemHarness("A..a" + "." * 21 + "b", a=Ally(), b=Ally())
    before = harness["a"]
    record = log_out(harness)
    assert list(harness.entities()) == [harness.ids["b"]]
    log_in(harness, record)
    assert harness["a"] == before
    assert {posting.id for posting in harness.view().army} == {harness.ids["a"], harness.ids["b"]}
    assert harness.view().inventory == []


def test_a_unit_whose_tile_was_taken_returns_next_to_it():
    harness = ItemHarness("A..a", a=Ally())
    record = log_out(harness)
    harness.add("h", 3, 0, Hostile())
    log_in(harness, record)
    assert abs(harness["a"].x - 3) + harness["a"].y == 1


def killed(credits, items, seed):
    mech = Carrier(credits=credits, holds={"lot": item() * items})
    harness = ItemHarness("Ah", seed=seed, A=mech, h=KILLER)
    harness.play(".")
    return harness


@pytest.mark.parametrize("seed", range(5))
def test_a_mech_that_is_short_of_credits_loses_items(seed):
    assert 90 <= len(killed(0, 100, seed)["A"].inventory) <= 95


def test_an_attacker_steals_within_the_10_percent():
    thefts = set()
    for seed in range(12):
        harness = killed(3000, 20, seed)
        stolen = len(harness["h"].inventory)
        assert len(harness["A"].inventory) == 20 - stolen
        assert 150 <= 3000 - harness["A"].credits + stolen * ITEM_PRICE <= 300
        thefts.add(stolen)
    assert len(thefts) > 2


def test_what_was_stolen_can_be_won_back():
    harness = killed(0, 100, 1)
    assert harness["h"].inventory
    harness.core.repair(harness.account())
    harness.add("a", 1, 1, Ally("bunker", "hammer"))
    harness.play(".e")
    assert sum(thing["kind"] == Kind.ITEM for thing in harness["A"].inventory) == 100


def test_units_fight_on_for_a_last_stand_and_the_survivors_stay():
    harness = ItemHarness("gA....ah", a=Ally("bunker", "feather"), g=KILLER, h=Hostile("bunker", "feather"))
    harness.play(".")
    assert (harness.core.is_wrecked(1), harness.core.is_in_last_stand(1)) == (True, True)
    harness.tick(40)
    assert (harness.hurt("h"), harness.hurt("a"), harness.core.is_in_last_stand(1)) == (1 + 10, 1 + 10, False)


def test_a_last_stand_ends_with_the_last_enemy():
    harness = ItemHarness("Ah.a", a=Ally(turret="hammer"), h=KILLER)
    harness.play(".")
    harness.tick(6)
    assert (harness.all_of(Kind.HOSTILE), harness.core.is_in_last_stand(1)) == ([], False)
