"""The ready-made bots, through real sockets."""

import asyncio
import random

import pytest

from clients.python_bot import barter, connect, quest, shop, travel
from clients.python_bot.navigation import steps
from tests.support.live_world import LiveWorld
from tests.support.wait import eventually

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def village(tmp_path_factory):
    with LiveWorld(data=tmp_path_factory.mktemp("village"), terrain="wild", world_size=2048) as world:
        yield world.up()


async def test_the_questing_bot_finishes_the_first_quest(village):
    async with connect(village.url, name="Quester") as bot:
        await quest(bot, quests=1, turns=500, rng=random.Random(1))

        assert bot.view.quests.finished == ["Windfall"]
        assert bot.view.army or any(thing.base for thing in bot.view.slots + bot.view.inventory)


async def test_a_bot_shops_and_another_trades_with_it_at_a_fair_price(village):
    async with connect(village.url, name="Seller") as seller, connect(village.url, name="Buyer") as buyer:
        await shop(seller, turns=400, rng=random.Random(1))
        kit = next(thing for thing in seller.view.slots + seller.view.inventory if thing.item == "repair_kit")
        price = seller.view.content("items", kit.item)["price"]
        purses = seller.me.credits, buyer.me.credits
        trading = asyncio.create_task(barter(buyer))

        await seller.trade(buyer.me)
        await eventually(lambda: seller.view.trade.state == "open")
        await seller.offer(kit)
        await eventually(lambda: seller.view.trade.theirs.confirmed)
        await seller.confirm_trade(seller.view.trade.revision)
        await eventually(lambda: buyer.view.slots + buyer.view.inventory)
        trading.cancel()

        assert [thing.id for thing in buyer.view.slots + buyer.view.inventory] == [kit.id]
        assert (seller.me.credits, buyer.me.credits) == (purses[0] + price, purses[1] - price)


async def test_a_bot_travels_to_its_quests_goal(village):
    async with connect(village.url, name="Traveller") as bot:
        await eventually(lambda: bot.view.quests.tasks)
        goal = bot.view.quests.tasks[0].goal
        while (stopped := await travel(bot)) == "enemy":
            pass

        assert (stopped, steps((bot.me.x, bot.me.y), goal)) == ("arrived", 1)
