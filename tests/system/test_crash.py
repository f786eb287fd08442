"""Seen is saved: kill -9 of every process in mid-fight."""

import asyncio
import contextlib
import copy
import random

from clients.python_bot import EventKind, Kind, connect, fight
from loadtest.verify.fault_proxy import FaultProxy
from tests.support.live_world import LiveWorld
from tests.support.wait import eventually

# Among enemies, and too far apart for one player's turns to move what another sees.
HUNTING_GROUNDS = [(1122, 1176), (1430, 1180), (1072, 1424)]
LIMIT_S = 120


class Hunter:
    def __init__(self, bot):
        self.bot = bot
        self.kills = set()
        self._rng = random.Random(0)

    async def hunt(self, until=lambda: False):
        while not until():
            await fight(self.bot, turns=1, rng=self._rng)
            self.kills |= {
                event.target.id
                for event in self.bot.events
                if event.kind == EventKind.DESTROYED and event.target and event.target.kind == Kind.HOSTILE
            }


async def test_the_world_comes_back_with_all_that_was_shown(tmp_path):
    async with contextlib.AsyncExitStack() as stack:
        world = stack.enter_context(
            LiveWorld(data=tmp_path, terrain="wild", world_size=2048, grace_ms=60_000)
        ).up()
        # It keeps the players' address the same when the world comes back on another port.
        door = await stack.enter_async_context(FaultProxy(world.address))
        hunters = []
        for number, ground in enumerate(HUNTING_GROUNDS):
            bot = await stack.enter_async_context(connect(door.url("tcp"), name=f"Hunter {number}"))
            await asyncio.to_thread(world.teleport, bot.me.name, *ground)
            hunters.append(Hunter(bot))
        witness, *others = hunters

        # The witness has just had a turn confirmed, and the others have one under way.
        hunting = [asyncio.create_task(each.hunt()) for each in others]
        async with asyncio.timeout(LIMIT_S):
            await witness.hunt(
                until=lambda: (
                    all(each.kills and each.bot.me.hp > 0 for each in hunters)
                    and witness.bot.me.hp < witness.bot.me.max_hp
                )
            )
        world.supervisor.kill()
        await eventually(lambda: not any(each.bot.connected for each in hunters))
        for task in hunting:
            task.cancel()
        shown = {each: copy.deepcopy(each.bot.view.entities) for each in hunters}

        door.upstream = (await asyncio.to_thread(world.up)).address
        await eventually(lambda: all(each.bot.connected for each in hunters), timeout=LIMIT_S)

        await eventually(lambda: witness.bot.view.entities.keys() >= shown[witness].keys())
        assert witness.bot.view.entities == shown[witness]
        for hunter in others:
            now, before = hunter.bot.me, shown[hunter][hunter.bot.me.id]
            if now.deaths == before.deaths:
                assert abs(now.x - before.x) + abs(now.y - before.y) <= 1
                repaired = any(each.kind == Kind.TRIGGER for each in shown[hunter].values())
                assert now.hp <= before.hp or repaired
                assert now.credits >= before.credits
            for entity in hunter.bot.view.entities.values():
                assert entity.kind != Kind.HOSTILE or entity.hp <= shown[hunter].get(entity.id, entity).hp

        await asyncio.gather(*(fight(each.bot, turns=5) for each in hunters))
        for hunter in hunters:
            assert hunter.kills.isdisjoint(hunter.bot.view.entities)
