"""A quester that also does the quests about holdings. Other bots pass those over, to leave people land."""

from clients.python_bot.navigation import place_of
from clients.python_bot.pilots import garrison, quests, raids
from clients.python_bot.pilots.commands import Candidates, do
from clients.python_bot.pilots.context import Context
from clients.python_bot.pilots.pilot import Quester
from protocol.greed.notices import Task

ACTIONS = frozenset(("claim", "station"))
# The most that it spends at a site in one go.
SITE_TURNS = 300
# An enemy farther from the flag is taken for one that only roams there.
GUARD_TILES = 8


class Settler(Quester):
    actions = quests.ACTIONS | ACTIONS

    def _pursue(self, ctx: Context, task: Task) -> Candidates:
        flag = ctx.occupants.get(task.goal) if task.goal and task.action in ACTIONS else None
        if flag is None:
            yield from super()._pursue(ctx, task)
            return
        holding = ctx.view.holdings.get(flag.id)
        if flag.owner not in (0, ctx.me.id):
            ctx.memory.avoid(("quest", task.quest), 2 * SITE_TURNS)
        elif not ctx.memory.keeps_trying(("quest", task.quest), SITE_TURNS, cooldown=2 * SITE_TURNS):
            return
        elif holding is None or (flag.owner and not holding.management):
            yield do.ask_holding(flag.id)
            yield from self._router.walk(ctx, (flag.x, flag.y))
        elif flag.owner and holding.management:
            yield from garrison.man(ctx, holding, holding.management)
            yield from self._router.walk(ctx, holding.place)
        else:
            for guard in raids.defenders(ctx, holding):
                goal, place = ("guard", guard.id), place_of(guard)
                if raids.tiles_between(place, holding.place) > GUARD_TILES or ctx.memory.avoids(goal):
                    continue
                if ctx.memory.keeps_trying(goal, patience=60, cooldown=30, left=guard.hp):
                    yield from self._router.walk(ctx, place)
            yield from self._router.walk(ctx, holding.place)
