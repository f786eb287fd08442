"""The view, sorted once for each decision, and what a pilot remembers between decisions."""

import random
from collections.abc import Hashable

from clients.python_bot.navigation import Place, place_of, steps
from clients.python_bot.pilots.appraisal import Appraiser
from clients.python_bot.pilots.known_map import KnownMap
from clients.python_bot.view import Entity, View
from protocol.greed import Kind
from protocol.greed.limits import HOLDING_RADIUS


class Memory:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.known_map = KnownMap()
        self.turn = 0
        self.raided_flag = 0
        """The one holding whose garrison it fights, and whose land it enters. It leaves all others alone."""
        self._avoided_until: dict[Hashable, int] = {}
        self._tries: dict[Hashable, tuple[int, int, int]] = {}

    def avoid(self, subject: Hashable, turns: int) -> None:
        self._avoided_until[subject] = self.turn + turns

    def avoids(self, subject: Hashable) -> bool:
        return self._avoided_until.get(subject, 0) > self.turn

    def keeps_trying(self, goal: Hashable, patience: int, cooldown: int, left: int = 0) -> bool:
        """Count this turn as spent on a goal. It is avoided for `cooldown` after `patience` turns in vain.

        The count starts again whenever `left`, a measure of what remains to be done, goes down.
        """
        spent, last_turn, was_left = self._tries.get(goal, (0, -1, left))
        spent = 0 if left < was_left else spent
        self._tries[goal] = spent + (last_turn != self.turn), self.turn, left
        if spent >= patience:
            del self._tries[goal]
            self.avoid(goal, cooldown)
        return not self.avoids(goal)

    def end_turn(self) -> None:
        self.turn += 1
        if self.turn % 64 == 0:
            self._avoided_until = {key: end for key, end in self._avoided_until.items() if end > self.turn}
            self._tries = {key: tries for key, tries in self._tries.items() if tries[1] > self.turn - 64}


class Context:
    def __init__(self, view: View, memory: Memory, appraiser: Appraiser) -> None:
        self.view = view
        self.memory = memory
        self.appraiser = appraiser
        self.me = me = view.me
        self.here = place_of(me)
        self.is_safe = self.is_safe_at(*self.here)
        self.hostiles: list[Entity] = []
        self.garrisons: list[Entity] = []
        """Those that would fight it, and that it leaves alone."""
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
            elif view.is_hostile(entity):
                (self.hostiles if entity.owner in (0, memory.raided_flag) else self.garrisons).append(entity)
            elif entity.kind == Kind.ALLY and entity.owner == me.id:
                self.allies.append(entity)
            elif entity is not me:
                self.strangers.append(entity)
        self.marked = barrage.tiles() if (barrage := me.barrage) else set()
        self.carried = [*view.slots, *view.inventory]
        self.units = [thing for thing in self.carried if thing.base]
        self.items = [thing for thing in self.carried if thing.item]

    @property
    def can_deploy(self) -> bool:
        return self.me.deployed < self.me.deployments

    def steps_to(self, entity: Entity) -> int:
        return steps(self.here, (entity.x, entity.y))

    def steps_from_enemies(self, place: Place) -> int:
        return min((steps(place, place_of(each)) for each in (*self.hostiles, *self.garrisons)), default=0)

    def is_in_rival_holding(self, place: Place) -> bool:
        flags = (each for each in self.triggers if each.owner not in (0, self.me.id))
        near = [place_of(flag) for flag in flags if flag.id != self.memory.raided_flag]
        return any(steps(place, post) <= HOLDING_RADIUS for post in (*near, *map(place_of, self.garrisons)))

    def is_safe_at(self, x: int, y: int) -> bool:
        tile = self.view.tile(x, y)
        return bool(tile and tile.safe)
