"""Ready-made bots. Each plays for `turns` turns, or until it is done or cancelled."""

import random
from collections.abc import Callable
from itertools import count

from clients.python_bot.errors import ROLLED_BACK, OutcomeUnknown, Refused
from clients.python_bot.greed import Bot
from clients.python_bot.journey import Stop, Traveller
from clients.python_bot.navigation import Place, Wanderer
from clients.python_bot.pilots.commands import Command, do
from clients.python_bot.pilots.pilot import Pilot, Quester, Shopper, Trader
from clients.python_bot.pilots.raider import Raider
from clients.python_bot.pilots.temper import Temper


async def _send(bot: Bot, command: Command) -> int | None:
    try:
        return await command.send(bot)
    except Refused as refusal:
        return refusal.outcome
    except OutcomeUnknown as error:
        if error.code != ROLLED_BACK:
            raise
        return None


async def run_pilot(
    bot: Bot, pilot: Pilot, turns: int | None, is_done: Callable[[], bool] = lambda: False
) -> None:
    taken = 0
    while (turns is None or taken < turns) and not is_done():
        command = pilot.decide(bot.view)
        pilot.learn(await _send(bot, command))
        taken += command.is_turn


async def wander(bot: Bot, *, turns: int | None = None, rng: random.Random | None = None) -> None:
    """Roam, and pick no fights."""
    wanderer = Wanderer(rng or random.Random(), turn_chance=0.06)
    for _ in count() if turns is None else range(turns):
        direction = wanderer.choose(bot.view)
        await _send(bot, do.move(direction) if direction else do.wait())


async def travel(bot: Bot, goal: Place | None = None, *, traveller: Traveller | None = None) -> Stop:
    """Walk to a place, or else to the first quest's goal, until an enemy comes close. Returns why it stopped.

    Pass the same `traveller` each time, and it remembers the land.
    """
    goal = goal or next((task.goal for task in bot.view.quests.tasks if task.goal), None)
    if goal is None:
        return "no_way"
    traveller = traveller or Traveller(bot.view)
    traveller.start(goal)
    while direction := traveller.next_step():
        await _send(bot, do.move(direction))
    return traveller.stopped or "cancelled"


async def fight(bot: Bot, *, turns: int | None = None, rng: random.Random | None = None) -> None:
    """Roam and attack what is in view: deploy counters, collect them again, loot and repair."""
    await run_pilot(bot, Pilot(rng), turns)


async def quest(
    bot: Bot, *, quests: int | None = None, turns: int | None = None, rng: random.Random | None = None
) -> None:
    """Follow the quest log until so many `quests` are finished, or all. Fights, shops and trades."""

    def is_done() -> bool:
        log = bot.view.quests
        return log.total > 0 and len(log.finished) >= min(log.total, log.total if quests is None else quests)

    await run_pilot(bot, Quester(rng), turns, is_done)


async def raid(
    bot: Bot, *, turns: int | None = None, rng: random.Random | None = None, temper: Temper | None = None
) -> None:
    """Claim, garrison and tend holdings, and raid those that it should beat. Between times it quests."""
    await run_pilot(bot, Raider(rng, temper=temper), turns)


async def shop(bot: Bot, *, turns: int | None = None, rng: random.Random | None = None) -> None:
    """Make one round of the shops in view: repair, sell what is spare, and buy supplies and units."""
    shopper = Shopper(rng)
    await run_pilot(bot, shopper, turns, lambda: shopper.is_done)


async def barter(bot: Bot, *, turns: int | None = None) -> None:
    """Stand still and trade with whoever asks, at the catalog's prices."""
    await run_pilot(bot, Trader(), turns)
