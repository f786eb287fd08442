"""Shops."""

import pytest

from protocol.greed import Outcome
from protocol.greed.limits import MAX_CARRIED, MAX_CREDITS
from tests.support.greed.town_content import RESTOCK_S
from tests.support.simulated_world import Prop


@pytest.fixture
def world(town):
    """A has the shop open."""
    world = town("BsA....... .n........", s=Prop("store"), n=Prop("sign"))
    assert world.play("w") == [Outcome.TRIGGERED]
    return world


def wares(world, name="A"):
    return [(ware.thing.item or ware.thing.base, ware.price) for ware in world.players[name].view.shop.wares]


def ware(world, key):
    return next(each.thing.id for each in world.players["A"].view.shop.wares if each.thing.item == key)


def buy(world, thing, name="A"):
    return world.do(name, "buy", world.ids["s"], thing)


def sell(world, thing):
    return world.do("A", "sell", world.ids["s"], thing)


def test_a_shop_sells_its_goods_at_their_price(world):
    assert wares(world) == [("kit", 30), ("kit", 30), ("tank", 150), ("plates", 5000)]
    kit = ware(world, "kit")
    assert buy(world, ware(world, "plates")) == Outcome.TOO_DEAR
    assert [buy(world, kit), buy(world, kit, "B")] == [Outcome.DONE, Outcome.NO_SUCH_THING]
    assert (world["A"].credits, world["B"].credits, world.holder_of(kit).id) == (970, 1000, world.ids["A"])
    assert [thing.id for thing in world.players["A"].view.inventory] == [kit]


def test_it_buys_at_half_price_and_what_you_sell_stays_for_sale_through_a_crash(world):
    (bomb,) = world.give("A", "bomb")
    world.play("w")
    assert world.players["A"].view.shop.bids == [(bomb, 20)]
    assert sell(world, bomb) == Outcome.DONE
    world.restart("shard-1")
    world.play("e", "B")
    assert wares(world, "B")[-1] == ("bomb", 41)
    assert buy(world, bomb, "B") == Outcome.DONE
    assert (world["A"].credits, world["B"].credits, world.holder_of(bomb).id) == (1020, 959, world.ids["B"])


def test_the_seller_of_a_carrier_keeps_its_cargo(world):
    tank, kit = world.give("A", "tank/rifle", "kit")
    assert [world.do("A", "load", kit, tank), sell(world, kit)] == [Outcome.DONE, Outcome.NO_SUCH_THING]
    assert sell(world, tank) == Outcome.DONE
    assert [world.holder_of(each).id for each in (tank, kit)] == [world.ids["s"], world.ids["A"]]
    assert world["A"].credits == 1075


def test_a_shop_restocks_what_was_bought_once_its_time_has_come(world):
    full = wares(world)
    buy(world, ware(world, "kit"))
    world.pass_time(RESTOCK_S - 20)
    world.play("w")
    assert wares(world) == full[1:]
    world.pass_time(20)
    world.play("w")
    assert wares(world) == full
    assert world.audit().problems == []


def test_a_full_shop_says_so_and_makes_room_when_it_restocks(world):
    bombs = world.give("A", "bomb", "bomb", "bomb")
    assert [sell(world, bomb) for bomb in bombs] == [Outcome.DONE, Outcome.DONE, Outcome.SHOP_FULL]
    assert world.players["A"].view.shop.full
    assert (world["A"].credits, world.holder_of(bombs[2]).id) == (1040, world.ids["A"])
    world.pass_time(RESTOCK_S)
    world.play("w")
    assert sell(world, bombs[2]) == Outcome.DONE
    assert [world.holder_of(bomb) is None for bomb in bombs] == [True, False, False]


def test_two_buyers_of_one_ware_in_one_tick(world):
    kit = ware(world, "kit")
    turns = [each.send(each.client.buy(world.ids["s"], kit))[0] for each in world.players.values()]
    world.settle()
    assert sorted(turn.outcome for turn in turns) == [Outcome.DONE, Outcome.NO_SUCH_THING]
    assert world["A"].credits + world["B"].credits == 1970


def test_a_sale_into_a_full_purse_and_a_purchase_into_a_full_hold(world):
    bomb, *_ = world.give("A", *["bomb"] * MAX_CARRIED, credits=MAX_CREDITS - 1019)
    before = world["A"]
    assert [sell(world, bomb), buy(world, ware(world, "kit"))] == [Outcome.PURSE_FULL, Outcome.HOLD_FULL]
    assert (world["A"].credits, world["A"].inventory) == (before.credits, before.inventory)


def test_numbers_that_name_nothing(world):
    kit, before = ware(world, "kit"), world["s"]
    for number in (0, 2**31, 2**53 + 1, 2**64 - 1, world.ids["B"]):
        outcomes = [buy(world, number), sell(world, number), world.do("A", "buy", number, kit)]
        assert outcomes == [Outcome.NO_SUCH_THING] * 3
    assert (world["A"].credits, world["s"]) == (1000, before)


def test_a_shop_is_opened_and_then_used_from_far_away(world):
    kit, (bomb,) = ware(world, "kit"), world.give("A", "bomb")
    assert world.do("A", "buy", world.ids["n"], kit) == Outcome.BAD_TARGET
    world.play("eeeeeee")
    assert [buy(world, kit), sell(world, bomb)] == [Outcome.TOO_FAR] * 2
    assert world["A"].credits == 1000
