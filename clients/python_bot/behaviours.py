"""Ready-made bots. Each plays for `turns` turns, or until it is cancelled."""

import random
from collections.abc import Callable
from itertools import count

from clients.python_bot.actions import DirectionName
from clients.python_bot.client import Bot
from clients.python_bot.errors import ROLLED_BACK, OutcomeUnknown
from clients.python_bot.navigation import Navigator
from clients.python_bot.view import Entity, View
from protocol.greed import Kind

_TURN_CHANCE = 0.06


class Wanderer:
    """Keeps a heading for a while, which gets it much further than random steps would."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._heading: DirectionName | None = None

    def choose(self, view: View) -> DirectionName | None:
        ways = Navigator(view).open_directions()
        if self._heading not in ways or self._rng.random() < _TURN_CHANCE:
            self._heading = self._rng.choice(ways) if ways else None
        return self._heading


class Fighter(Wanderer):
    """Goes for the nearest enemy or loot, or a repair pad when it is hurt."""

    def choose(self, view: View) -> DirectionName | None:
        goals = {(each.x, each.y) for each in view.entities.values() if _is_worth_a_visit(view, each)}
        return Navigator(view).step_towards(goals) or super().choose(view)


def _is_worth_a_visit(view: View, entity: Entity) -> bool:
    me = view.me
    if entity.kind == Kind.TRIGGER:
        return me.hp < me.max_hp and view.content("triggers", entity.trigger)["effect"] == "repair"
    if entity.kind == Kind.HOSTILE:
        # Blows from safe ground do not count, so an enemy at the village's edge would hold it for ever.
        here = view.tile(me.x, me.y)
        return not (here and here.safe)
    return entity.kind == Kind.LOOT


async def _play(bot: Bot, choose: Callable[[View], DirectionName | None], turns: int | None) -> None:
    for _ in count() if turns is None else range(turns):
        direction = choose(bot.view)
        try:
            await (bot.move(direction) if direction else bot.wait())
        except OutcomeUnknown as error:
            if error.code != ROLLED_BACK:
                raise


async def wander(bot: Bot, *, turns: int | None = None, rng: random.Random | None = None) -> None:
    """Roam, and pick no fights."""
    await _play(bot, Wanderer(rng or random.Random()).choose, turns)


async def fight(bot: Bot, *, turns: int | None = None, rng: random.Random | None = None) -> None:
    """Roam, attack every hostile unit in view, and pick up what it drops."""
    await _play(bot, Fighter(rng or random.Random()).choose, turns)
