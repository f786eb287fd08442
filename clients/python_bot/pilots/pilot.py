"""Pilots: each puts the same skills in its own order."""

import random

from clients.python_bot.limits import MAX_FREE_ACTIONS
from clients.python_bot.navigation import steps
from clients.python_bot.pilots import quests, tactics, trade, upkeep
from clients.python_bot.pilots.appraisal import Appraiser
from clients.python_bot.pilots.commands import Candidates, Command, do
from clients.python_bot.pilots.context import Context, Memory
from clients.python_bot.pilots.evasion import evade
from clients.python_bot.pilots.routes import Router
from clients.python_bot.pilots.tactics import Doctrine, Fight
from clients.python_bot.pilots.town import Town
from clients.python_bot.view import View
from protocol.greed import Outcome
from protocol.greed.notices import Task
from protocol.limits import FIRST_REFUSAL

REFUSAL_TURNS = 4
# These have causes that outlast a few turns.
LASTING_REFUSALS = (Outcome.NO_EFFECT, Outcome.WOULD_REPLACE, Outcome.IN_THE_WAY, Outcome.TOO_STRONG)
LASTING_REFUSAL_TURNS = 40
LOOTING_STEPS = 10
FETCHING_TURNS = 600
# How far a fighter strays from the last repair pad, since enemies grow stronger with distance.
LEASH_STEPS = 110


class Pilot:
    """Roams and fights. Send what `decide` returns, and pass its outcome to `learn` before asking again."""

    def __init__(self, rng: random.Random | None = None, doctrine: Doctrine = "counters") -> None:
        self._memory = Memory(rng or random.Random())
        self._doctrine = doctrine
        self._router = Router(self._memory.rng)
        self._town = Town(self._router)
        self._appraiser: Appraiser | None = None
        self._appraised: object = None
        self._free_actions = 0
        self._last = do.wait()

    def decide(self, view: View) -> Command:
        if self._appraiser is None or self._appraised is not view.catalog:
            self._appraiser, self._appraised = Appraiser(view), view.catalog
        ctx = Context(view, self._memory, self._appraiser)
        self._memory.known_map.update(view, ctx.triggers)
        self._town.note_teleporters(ctx)
        candidates = self._candidates(ctx) if view.me.hp else iter(())
        if self._free_actions >= MAX_FREE_ACTIONS:
            # A step would close a shop or a dialogue, where waiting keeps it open.
            candidates = (each for each in candidates if each.is_turn and not (view.shop or view.dialogue))
        self._last = next((each for each in candidates if not self._memory.avoids(each)), do.wait())
        if self._last.is_turn:
            self._last = evade(ctx, self._last)
        return self._last

    def learn(self, outcome: int | None) -> None:
        """None stands for a command that was lost to a rollback."""
        if outcome is not None and outcome >= FIRST_REFUSAL:
            self._memory.avoid(
                self._last, LASTING_REFUSAL_TURNS if outcome in LASTING_REFUSALS else REFUSAL_TURNS
            )
        if self._last.is_turn:
            self._memory.end_turn()
            self._free_actions = 0
        else:
            self._free_actions += 1

    def _candidates(self, ctx: Context) -> Candidates:
        yield from self._survive(ctx, None, hunting_steps=2 * ctx.view.catalog["view_radius"])
        yield from self._town.visit_services(ctx, shops=False)
        yield from self._town.use_shop(ctx)
        yield from self._town.retreat(ctx)
        yield from self._patrol(ctx)

    def _survive(self, ctx: Context, quest_enemy: str | None, hunting_steps: int) -> Candidates:
        fight = Fight(ctx, self._doctrine, quest_enemy, hunting_steps)
        for each in fight.candidates():
            if each.is_turn:
                yield from upkeep.sort_slots(ctx, fight)
            yield each
        yield from upkeep.maintain(ctx)
        yield from tactics.regroup(ctx)
        yield from self._fetch_strays(ctx, within=30)
        if not ctx.view.trade:
            yield from upkeep.sort_slots(ctx, fight)
        yield from tactics.loot(ctx, LOOTING_STEPS)

    def _fetch_strays(self, ctx: Context, within: int) -> Candidates:
        """Units that were left out of sight, or behind at a death."""
        for deployed in sorted(ctx.view.army, key=lambda each: steps(ctx.here, (each.x, each.y))):
            seen = ctx.view.entities.get(deployed.id)
            place = (seen.x, seen.y) if seen else (deployed.x, deployed.y)
            distance = steps(ctx.here, place)
            if distance > within:
                break
            patience = 80 if distance <= 30 else FETCHING_TURNS
            if not self._memory.keeps_trying(("stray", deployed.id, patience), patience, cooldown=10):
                yield do.disband(deployed)
            yield from self._town.go_to(ctx, place)
            yield from self._router.roam(ctx)

    def _patrol(self, ctx: Context) -> Candidates:
        yield from self._fetch_strays(ctx, within=2 * LEASH_STEPS)
        for pad in self._memory.known_map.find("repair", ctx.here)[:1]:
            if steps(ctx.here, pad) > LEASH_STEPS:
                self._memory.avoid("roaming", LEASH_STEPS // 2)
            if self._memory.avoids("roaming"):
                yield from self._router.walk(ctx, pad, slack=LEASH_STEPS // 4)
        yield from self._router.roam(ctx)


class Shopper(Pilot):
    """Makes one round of the shops and the repair pad that it can see."""

    is_done = False

    def _candidates(self, ctx: Context) -> Candidates:
        yield from self._town.use_shop(ctx)
        yield from self._survive(ctx, None, hunting_steps=0)
        yield from self._town.visit_services(ctx, shops=True)
        self.is_done = True


class Trader(Pilot):
    """Stays where it is, and trades with whoever asks."""

    def _candidates(self, ctx: Context) -> Candidates:
        yield from trade.negotiate(ctx)


class Quester(Pilot):
    """Follows the quest log, shops and trades on the way, and roams when no quest is left."""

    actions = quests.ACTIONS
    """The steps that it can take. It passes over a quest that asks for any other."""

    def _candidates(self, ctx: Context) -> Candidates:
        task = quests.next_task(ctx, self.actions)
        yield from trade.negotiate(ctx)
        yield from quests.accept_quests(ctx)
        for each in ctx.view.quests.tasks:
            yield from quests.immediate_steps(ctx, each)
        yield from self._town.use_shop(ctx)
        is_defeating = task is not None and task.action == "defeat"
        quest_enemy = task.subject if task and is_defeating else None
        if task is None or (is_defeating and quest_enemy is None):
            hunting_steps = 2 * ctx.view.catalog["view_radius"]
        else:
            hunting_steps = 9 if ctx.me.level < task.level else 5
        yield from self._survive(ctx, quest_enemy, hunting_steps)
        yield from self._town.visit_services(ctx, shops=True)
        yield from self._town.retreat(ctx)
        yield from self._fetch_strays(ctx, within=FETCHING_TURNS)
        if task:
            yield from self._pursue(ctx, task)
            yield from self._router.roam(ctx)
        yield from self._patrol(ctx)

    def _pursue(self, ctx: Context, task: Task) -> Candidates:
        return quests.pursue(ctx, task, self._town, self._router)
