"""The core's side of shops and trades."""

import pytest

from protocol.greed import MAX_CARRIED, MAX_CREDITS, Outcome
from tests.support.armoury import Carrier, Skirmish, carrying, item, trigger, unit


def market(credits=100, **legend):
    mech = Carrier(credits=credits, holds={"kit": item(), "u": unit("tank", "fist", item("armour"), level=3)})
    return Skirmish("AsB", s=trigger("shop"), A=mech, **legend)


def sell(arena, name, capacity=9):
    return arena.dealings.sell(1, arena.ids["s"], arena.ids[name], capacity)


def test_a_shop_buys_at_half_price_and_sells_it_on_at_the_full_one():
    arena = market()
    assert sell(arena, "u") == Outcome.DONE
    arena.tick()
    assert (arena["A"].credits, [thing.item for thing in arena.view().inventory]) == (100 + 85, ["armour"])
    assert arena.dealings.buy(2, arena.ids["s"], arena.ids["u"]) == Outcome.TOO_DEAR
    assert arena.dealings.buy(1, arena.ids["s"], arena.ids["u"]) == Outcome.DONE
    assert arena["A"].credits == 100 + 85 - 170


def test_an_item_that_is_sold_can_be_neither_traded_nor_dropped():
    arena = market()
    assert [sell(arena, "kit"), sell(arena, "kit")] == [Outcome.DONE, Outcome.NO_SUCH_THING]
    assert arena.dealings.exchange(1, 2, ([arena.ids["kit"]], 0), ([], 0)) == Outcome.NO_SUCH_THING
    assert arena.do("deploy", "kit", 0, 1) == Outcome.NO_SUCH_THING


@pytest.mark.parametrize(
    ("credits", "capacity", "outcome"), [(MAX_CREDITS - 14, 9, Outcome.PURSE_FULL), (0, 0, Outcome.SHOP_FULL)]
)
def test_a_sale_into_a_full_purse_or_shop_changes_nothing(credits, capacity, outcome):
    arena = market(credits)
    before = arena.entities()
    assert (sell(arena, "kit", capacity), arena.entities()) == (outcome, before)


@pytest.mark.parametrize("credits", [-1, 101, 2**31, 2**53 + 1, 2**64 - 1, float("nan"), True])
def test_an_amount_of_credits_out_of_range_changes_nothing(credits):
    arena = market()
    before = arena.entities()
    assert arena.dealings.exchange(1, 2, ([], credits), ([], 0)) in (Outcome.BAD_AMOUNT, Outcome.TOO_DEAR)
    assert arena.entities() == before


def test_a_carrier_is_traded_with_its_cargo_and_neither_can_be_named_twice():
    arena = market()
    carrier = arena.thing("u")
    for twice in ([carrier.id, carrier.id], [carrier.id, carrier.cargo[0].id]):
        assert arena.dealings.exchange(1, 2, (twice, 0), ([], 0)) == Outcome.NO_SUCH_THING
    assert arena.dealings.exchange(1, 2, ([carrier.id], 40), ([], 0)) == Outcome.DONE
    arena.tick()
    assert (arena.thing("u"), arena.thing("u", "B").cargo, arena["B"].credits) == (None, carrier.cargo, 40)


def test_a_trade_cannot_overfill_a_hold():
    arena = market(B=carrying(lot=item() * (MAX_CARRIED - 1)))
    assert arena.dealings.exchange(1, 2, ([arena.ids["u"]], 0), ([], 0)) == Outcome.HOLD_FULL
