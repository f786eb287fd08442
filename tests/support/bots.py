"""Helpers for players who share an open world with other tests."""

import itertools
from dataclasses import replace

_numbers = itertools.count(1)


def new_name():
    return f"Guest {next(_numbers)}"


def place(entity):
    return entity.x, entity.y


class StraightWalk:
    """A straight walk away from the nearer edge, which knows where the mech must be."""

    def __init__(self, bot):
        self._bot = bot
        self._step = 1 if bot.me.x < bot.view.catalog["size"] // 2 else -1
        self.expected = place(bot.me)

    async def step(self):
        await self._bot.move("east" if self._step > 0 else "west")
        self.expected = self.expected[0] + self._step, self.expected[1]

    async def steps(self, count):
        for _ in range(count):
            await self.step()
        assert place(self._bot.me) == self.expected


def unshielded(mech):
    """A mech without the one field that each login renews."""
    return replace(mech, shield_until=0)
