"""Pilots: each puts the same skills in its own order."""

import random

from clients.python_bot.navigation import steps
from clients.python_bot.pilots import errands, tactics, trading, upkeep
from clients.python_bot.pilots.appraisal import Appraiser
from clients.python_bot.pilots.commands import Command, Ideas, do
from clients.python_bot.pilots.routes import Router
from clients.python_bot.pilots.scene import Memory, Scene
from clients.python_bot.pilots.tactics import Doctrine, Fight
from clients.python_bot.pilots.town import Town
from clients.python_bot.view import View
from protocol.limits import FIRST_REFUSAL

# In a row, so that a pilot's play moves on even if two of its skills undo each other's work.
MAX_FREE_ACTIONS = 6
REFUSAL_TURNS = 4
LOOTING_STEPS = 10
FETCHING_TURNS = 600
# How far a fighter strays from the last repair pad, since enemies grow stronger with distance.
LEASH_STEPS = 110


class Pilot:
    """Roams and fights. Send what `decide` returns, and pass its outcome to `learn` before asking again."""

    def __init__(self, rng: random.Random | None = None, doctrine: Doctrine = "counters") -> None:
        self._memory = Memory(rng or random.Random())
        self._doctrine = doctrine
        self._router = Router()
        self._town = Town(self._router)
        self._appraiser: Appraiser | None = None
        self._appraised: object = None
        self._free_actions = 0
        self._last = do.wait()

    def decide(self, view: View) -> Command:
        if self._appraiser is None or self._appraised is not view.catalog:
            self._appraiser, self._appraised = Appraiser(view), view.catalog
        scene = Scene(view, self._memory, self._appraiser)
        self._memory.chart.survey(view, scene.triggers)
        self._town.note_teleporters(scene)
        ideas = self._ideas(scene) if view.me.hp else iter(())
        if self._free_actions >= MAX_FREE_ACTIONS:
            # A step would close a shop or a dialogue, where waiting keeps it open.
            ideas = (idea for idea in ideas if idea.is_turn and not (view.shop or view.dialogue))
        self._last = next((idea for idea in ideas if not self._memory.shuns(idea)), do.wait())
        return self._last

    def learn(self, outcome: int | None) -> None:
        """None stands for a command that was lost to a rollback."""
        if outcome is not None and outcome >= FIRST_REFUSAL:
            self._memory.shun(self._last, REFUSAL_TURNS)
        if self._last.is_turn:
            self._memory.end_turn()
            self._free_actions = 0
        else:
            self._free_actions += 1

    def _ideas(self, scene: Scene) -> Ideas:
        yield from self._survive(scene, None, hunting_steps=2 * scene.view.catalog["view_radius"])
        yield from self._town.make_calls(scene, shops=False)
        yield from self._town.at_counter(scene)
        yield from self._town.retreat(scene)
        yield from self._patrol(scene)

    def _survive(self, scene: Scene, quarry: str | None, hunting_steps: int) -> Ideas:
        fight = Fight(scene, self._doctrine, quarry, hunting_steps)
        for idea in fight.ideas():
            if idea.is_turn:
                yield from upkeep.sort_slots(scene, fight)
            yield idea
        yield from upkeep.tend(scene)
        yield from tactics.regroup(scene)
        yield from self._fetch_strays(scene, within=30)
        if not scene.view.trade:
            yield from upkeep.sort_slots(scene, fight)
        yield from tactics.loot(scene, LOOTING_STEPS)

    def _fetch_strays(self, scene: Scene, within: int) -> Ideas:
        """Units that were left out of sight, or behind at a death."""
        for posting in sorted(scene.view.army, key=lambda each: steps(scene.here, (each.x, each.y))):
            seen = scene.view.entities.get(posting.id)
            place = (seen.x, seen.y) if seen else (posting.x, posting.y)
            distance = steps(scene.here, place)
            if distance > within:
                break
            patience = 80 if distance <= 30 else FETCHING_TURNS
            if not self._memory.persists(("stray", posting.id, patience), patience, rest=10):
                yield do.disband(posting)
            yield from self._town.travel(scene, place)
            yield from self._router.roam(scene)

    def _patrol(self, scene: Scene) -> Ideas:
        yield from self._fetch_strays(scene, within=2 * LEASH_STEPS)
        for pad in self._memory.chart.find("repair", scene.here)[:1]:
            if steps(scene.here, pad) > LEASH_STEPS:
                self._memory.shun("roaming", LEASH_STEPS // 2)
            if self._memory.shuns("roaming"):
                yield from self._router.walk(scene, pad, slack=LEASH_STEPS // 4)
        yield from self._router.roam(scene)


class Shopper(Pilot):
    """Makes one round of the shops and the repair pad that it can see."""

    is_done = False

    def _ideas(self, scene: Scene) -> Ideas:
        yield from self._town.at_counter(scene)
        yield from self._survive(scene, None, hunting_steps=0)
        yield from self._town.make_calls(scene, shops=True)
        self.is_done = True


class Trader(Pilot):
    """Stays where it is, and trades with whoever asks."""

    def _ideas(self, scene: Scene) -> Ideas:
        yield from trading.haggle(scene)


class Quester(Pilot):
    """Follows the quest log, shops and trades on the way, and roams when no quest is left."""

    def _ideas(self, scene: Scene) -> Ideas:
        task = errands.next_task(scene)
        yield from trading.haggle(scene)
        yield from errands.converse(scene)
        for each in scene.view.quests.tasks:
            yield from errands.at_once(scene, each)
        yield from self._town.at_counter(scene)
        is_defeating = task is not None and task.action == "defeat"
        quarry = task.subject if task and is_defeating else None
        if task is None or (is_defeating and quarry is None):
            hunting_steps = 2 * scene.view.catalog["view_radius"]
        else:
            hunting_steps = 9 if scene.me.level < task.level else 5
        yield from self._survive(scene, quarry, hunting_steps)
        yield from self._town.make_calls(scene, shops=True)
        yield from self._town.retreat(scene)
        yield from self._fetch_strays(scene, within=FETCHING_TURNS)
        if task:
            yield from errands.pursue(scene, task, self._town, self._router)
            yield from self._router.roam(scene)
        yield from self._patrol(scene)
