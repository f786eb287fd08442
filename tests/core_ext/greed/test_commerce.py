"""The core's side of shops and trades."""

import pytest

from protocol.greed import Outcome
from protocol.greed.limits import MAX_CARRIED, MAX_CREDITS
from tests.support.greed.items import Carrier, ItemHarness, carrying, item, trigger, unit


def market(credits=100, **legend):
    mech = Carrier(credits=credits, holds={"kit": item(), "u": unit("tank", "fist", item("armour"), level=3)})
    return ItemHarness("AsB", s=trigger("shop"), A=mech, **legend)


def sell(harness, name, capacity=9):
    return harness.api.sell(1, harness.ids["s"], harness.ids[name], capacity)


def test_a_shop_buys_at_half_price_and_sells_it_on_at_the_full_one():
    harness = market()
    assert sell(harness, "u") == Outcome.DONE
    harness.tick()
    assert (harness["A"].credits, [thing.item for thing in harness.view().inventory]) == (
        100 + 85,
        ["armour"],
    )
    assert harness.api.buy(2, harness.ids["s"], harness.ids["u"]) == Outcome.TOO_DEAR
    assert harness.api.buy(1, harness.ids["s"], harness.ids["u"]) == Outcome.DONE
    assert harness["A"].credits == 100 + 85 - 170


def test_an_item_that_is_sold_can_be_neither_traded_nor_dropped():
    harness = market()
    assert [sell(harness, "kit"), sell(harness, "kit")] == [Outcome.DONE, Outcome.NO_SUCH_THING]
    assert harness.api.exchange(1, 2, ([harness.ids["kit"]], 0), ([], 0)) == Outcome.NO_SUCH_THING
    assert harness.do("deploy", "kit", 0, 1) == Outcome.NO_SUCH_THING


@pytest.mark.parametrize(
    ("credits", "capacity", "outcome"), [(MAX_CREDITS - 14, 9, Outcome.PURSE_FULL), (0, 0, Outcome.SHOP_FULL)]
)
def test_a_sale_into_a_full_purse_or_shop_changes_nothing(credits, capacity, outcome):
    harness = market(credits)
    before = harness.entities()
    assert (sell(harness, "kit", capacity), harness.entities()) == (outcome, before)


@pytest.mark.parametrize("credits", [-1, 101, 2**31, 2**53 + 1, 2**64 - 1, float("nan"), True])
def test_an_amount_of_credits_out_of_range_changes_nothing(credits):
    harness = market()
    before = harness.entities()
    assert harness.api.exchange(1, 2, ([], credits), ([], 0)) in (Outcome.BAD_AMOUNT, Outcome.TOO_DEAR)
    assert harness.entities() == before


def test_a_carrier_is_traded_with_its_cargo_and_neither_can_be_named_twice():
    harness = market()
    carrier = harness.thing("u")
    for twice in ([carrier.id, carrier.id], [carrier.id, carrier.cargo[0].id]):
        assert harness.api.exchange(1, 2, (twice, 0), ([], 0)) == Outcome.NO_SUCH_THING
    assert harness.api.exchange(1, 2, ([carrier.id], 40), ([], 0)) == Outcome.DONE
    harness.tick()
    assert (harness.thing("u"), harness.thing("u", "B").cargo, harness["B"].credits) == (
        None,
        carrier.cargo,
        40,
    )


def test_a_trade_cannot_overfill_a_hold():
    harness = market(B=carrying(lot=item() * (MAX_CARRIED - 1)))
    assert harness.api.exchange(1, 2, ([harness.ids["u"]], 0), ([], 0)) == Outcome.HOLD_FULL
