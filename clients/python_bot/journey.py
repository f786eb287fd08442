"""Travel to a far place, step by step and without I/O, over land that may not have been seen yet."""

import random
from typing import Literal

from clients.python_bot.actions import DirectionName
from clients.python_bot.fights import close_enemies, is_attacking
from clients.python_bot.limits import MAX_STEPS_ASTRAY, MAX_STEPS_IN_PLACE
from clients.python_bot.navigation import DIRECTIONS, Mobility, Place, place_of, steps
from clients.python_bot.pilots.appraisal import Appraiser
from clients.python_bot.pilots.context import Context, Memory
from clients.python_bot.pilots.routes import Router
from clients.python_bot.view import View
from protocol.greed import Kind

Stop = Literal["arrived", "enemy", "no_way", "destroyed", "cancelled"]


class Traveller:
    """Finds its way as the bots do. Keep one for a session, since it remembers the land."""

    def __init__(self, view: View) -> None:
        self.goal: Place | None = None
        """None unless it is on its way."""
        self.stopped: Stop | None = None
        """Why the last journey ended."""
        self._view = view
        self._memory = Memory(random.Random(0))
        self._router = Router(self._memory.rng)
        self._met: dict[int, bool] = {}
        """The enemies that were close at the start, and whether each was attacking."""
        self._deaths = self._nearest = self._steps_astray = self._steps_in_place = 0
        self._last_place: Place | None = None

    @property
    def path(self) -> list[Place]:
        """The tiles that it means to walk, as far as it has planned."""
        return list(self._router.path) if self.goal else []

    def look(self) -> None:
        """Remember the land in view. Travel does so by itself."""
        triggers = [each for each in self._view.entities.values() if each.kind == Kind.TRIGGER]
        self._memory.known_map.update(self._view, triggers)

    def start(self, goal: Place) -> None:
        """Enemies that are close already do not stop it, unless they begin to attack."""
        view = self._view
        known_map, self._memory = self._memory.known_map, Memory(self._memory.rng)
        self._memory.known_map, self._router = known_map, Router(self._memory.rng)
        self.goal, self.stopped, self._last_place = goal, None, None
        self._met = {each.id: is_attacking(view, each) for each in close_enemies(view)}
        self._deaths, self._nearest, self._steps_astray = view.me.deaths, steps(place_of(view.me), goal), 0

    def cancel(self) -> None:
        if self.goal:
            self._stop("cancelled")

    def next_step(self, place: Place | None = None) -> DirectionName | None:
        """The move to send, or None once it has `stopped`. `place` is where unconfirmed moves should lead."""
        if (goal := self.goal) is None:
            return None
        view = self._view
        ctx = Context(view, self._memory, Appraiser(view))
        ctx.here = place or ctx.here
        self.look()
        slack = self._slack(ctx, goal)
        if view.me.deaths != self._deaths or not view.me.hp:
            self._stop("destroyed")
        elif steps(ctx.here, goal) <= slack:
            self._stop("arrived")
        elif self._meets_enemy(ctx.here):
            self._stop("enemy")
        elif self._is_lost(ctx.here, goal) or not (move := next(self._router.walk(ctx, goal, slack), None)):
            self._stop("no_way")
        else:
            self._memory.end_turn()
            return DIRECTIONS[move.arguments[0]]
        return None

    def _stop(self, reason: Stop) -> None:
        self.goal, self.stopped = None, reason

    def _slack(self, ctx: Context, goal: Place) -> int:
        """The steps from the goal to the nearest tile that the mech could stand on, for all it knows."""
        known_map, surfaces = self._memory.known_map, Mobility.of(ctx.view, ctx.me).surfaces

        def is_open(place: Place) -> bool:
            tile = known_map.tile(*place)
            is_taken = place in known_map.landmarks or ctx.occupants.get(place, ctx.me) is not ctx.me
            return not is_taken and (tile is None or tile.surface in surfaces)

        farthest = steps(ctx.here, goal)
        for away in range(farthest):
            for dx in range(-away, away + 1):
                if any(is_open((goal[0] + dx, goal[1] + side * (away - abs(dx)))) for side in (-1, 1)):
                    return away
        return farthest

    def _meets_enemy(self, place: Place) -> bool:
        return any(
            each.id not in self._met or is_attacking(self._view, each) > self._met[each.id]
            for each in close_enemies(self._view, place)
        )

    def _is_lost(self, place: Place, goal: Place) -> bool:
        self._steps_in_place = self._steps_in_place + 1 if place == self._last_place else 0
        self._steps_astray = self._steps_astray + 1 if steps(place, goal) >= self._nearest else 0
        self._last_place, self._nearest = place, min(self._nearest, steps(place, goal))
        return self._steps_astray > MAX_STEPS_ASTRAY or self._steps_in_place > MAX_STEPS_IN_PLACE
