"""The view, sorted once for each decision, and what a pilot remembers between decisions."""

import random
from collections.abc import Hashable

from clients.python_bot.navigation import place_of, steps
from clients.python_bot.pilots.appraisal import Appraiser
from clients.python_bot.pilots.chart import Chart
from clients.python_bot.view import Entity, View
from protocol.greed import Kind


class Memory:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.chart = Chart()
        self.turn = 0
        self._shunned_until: dict[Hashable, int] = {}
        self._tries: dict[Hashable, tuple[int, int, int]] = {}

    def shun(self, subject: Hashable, turns: int) -> None:
        self._shunned_until[subject] = self.turn + turns

    def shuns(self, subject: Hashable) -> bool:
        return self._shunned_until.get(subject, 0) > self.turn

    def persists(self, aim: Hashable, patience: int, rest: int, left: int = 0) -> bool:
        """Count this turn as spent on an aim. It is shunned for `rest` after `patience` turns in vain.

        The count starts again whenever `left`, a measure of what remains to be done, goes down.
        """
        spent, last_turn, was_left = self._tries.get(aim, (0, -1, left))
        spent = 0 if left < was_left else spent
        self._tries[aim] = spent + (last_turn != self.turn), self.turn, left
        if spent >= patience:
            del self._tries[aim]
            self.shun(aim, rest)
        return not self.shuns(aim)

    def end_turn(self) -> None:
        self.turn += 1
        if self.turn % 64 == 0:
            self._shunned_until = {key: end for key, end in self._shunned_until.items() if end > self.turn}
            self._tries = {key: tries for key, tries in self._tries.items() if tries[1] > self.turn - 64}


class Scene:
    def __init__(self, view: View, memory: Memory, appraiser: Appraiser) -> None:
        self.view = view
        self.memory = memory
        self.appraiser = appraiser
        self.me = me = view.me
        self.here = place_of(me)
        self.is_safe = self.is_safe_at(*self.here)
        self.hostiles: list[Entity] = []
        self.allies: list[Entity] = []
        self.piles: list[Entity] = []
        self.triggers: list[Entity] = []
        self.strangers: list[Entity] = []
        self.occupants: dict[tuple[int, int], Entity] = {}
        for entity in sorted(view.entities.values(), key=lambda each: (self.steps_to(each), each.id)):
            if entity.kind == Kind.LOOT:
                if entity.owner in (0, me.id):
                    self.piles.append(entity)
                continue
            self.occupants[entity.x, entity.y] = entity
            if entity.kind == Kind.TRIGGER:
                self.triggers.append(entity)
            elif entity.kind == Kind.HOSTILE:
                self.hostiles.append(entity)
            elif entity.kind == Kind.ALLY and entity.owner == me.id:
                self.allies.append(entity)
            elif entity is not me:
                self.strangers.append(entity)
        self.carried = [*view.slots, *view.inventory]
        self.units = [thing for thing in self.carried if thing.base]
        self.items = [thing for thing in self.carried if thing.item]

    @property
    def can_deploy(self) -> bool:
        return self.me.deployed < self.me.deployments

    def steps_to(self, entity: Entity) -> int:
        return steps(self.here, (entity.x, entity.y))

    def is_safe_at(self, x: int, y: int) -> bool:
        tile = self.view.tile(x, y)
        return bool(tile and tile.safe)
