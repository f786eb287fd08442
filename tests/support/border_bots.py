"""SDK bots that walk to and fro over the border between two shards."""

import asyncio
import contextlib
from dataclasses import dataclass

from clients.python_bot import Bot, OutcomeUnknown, connect
from core_ext.engine.engine import ZONE_SIDE
from shard.games.greed.tools import mech_actions
from store.client.connections import BlockingConnection
from store.world import presence
from tests.support.wait import eventually

# Two zones across, so that every bot starts close to a border.
WORLD = {"terrain": "open", "world_size": 2 * ZONE_SIDE, "seed": 1, "tick_ms": 50}
LIMIT_S = 90


@dataclass
class Walker:
    bot: Bot
    turns: int = 0
    crossings: int = 0
    unknown_outcomes: int = 0
    is_stopping: bool = False

    async def walk(self):
        while not self.is_stopping:
            was_west = self.bot.me.x < ZONE_SIDE
            try:
                await self.bot.move("east" if was_west else "west")
            except OutcomeUnknown as error:
                assert error.code == "rolled_back"
                self.unknown_outcomes += 1
            else:
                self.turns += 1
                self.crossings += was_west != (self.bot.me.x < ZONE_SIDE)


@dataclass
class BorderBots:
    walkers: list[Walker]
    walks: list[asyncio.Task]

    async def cross(self, times):
        """Wait until every bot has crossed this many times more."""
        goals = [(walker, walker.crossings + times) for walker in self.walkers]

        def have_crossed():
            for walk in self.walks:
                if walk.done():
                    walk.result()
            return all(walker.crossings >= goal for walker, goal in goals)

        await eventually(have_crossed, LIMIT_S)

    async def stop(self):
        """Wait until no command is pending."""
        for walker in self.walkers:
            walker.is_stopping = True
        await asyncio.wait_for(asyncio.gather(*self.walks), LIMIT_S)


@contextlib.asynccontextmanager
async def crossing_bots(world_url, redis_url, count):
    async with contextlib.AsyncExitStack() as held:
        store = held.enter_context(contextlib.closing(BlockingConnection(redis_url)))
        names = [f"walker{number}" for number in range(count)]
        walkers = [Walker(await held.enter_async_context(connect(world_url, name=name))) for name in names]

        async def place(number, x):
            await asyncio.to_thread(mech_actions.teleport, store, names[number], x, 100 + 2 * number)

        def is_a_shard_border():
            owners = store.call(presence.overview("greed")).owners
            return len({owners.get("0,0"), owners.get("1,0")} - {None}) == 2

        # With half of the players on either side, placement gives the two zones to two shards.
        await asyncio.gather(*(place(number, ZONE_SIDE - number % 2) for number in range(count)))
        await eventually(is_a_shard_border, LIMIT_S)
        crowd = BorderBots(walkers, [asyncio.create_task(walker.walk()) for walker in walkers])
        for walk in crowd.walks:
            held.callback(walk.cancel)
        await crowd.cross(1)
        yield crowd
