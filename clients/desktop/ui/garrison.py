"""The garrison that the player is arranging, and picking a tile for one of its units."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product

from clients.desktop.art import palette as p
from clients.desktop.game import Game
from clients.desktop.scene.frame import Frame
from clients.desktop.ui.menu import likeness
from clients.desktop.ui.tile_picker import TilePicker
from clients.python_bot import Kind, Thing, notices
from clients.python_bot.navigation import Mobility, Place, occupied, steps
from clients.python_bot.pilots.appraisal import Appraiser


class Garrison:
    def __init__(self, game: Game, holding: notices.Holding, management: notices.Management) -> None:
        self.game, self.holding, self.management = game, holding, management
        self.take_in(holding)

    @property
    def is_managed(self) -> bool:
        return self.holding.stance in ("own", "friendly") and self.holding.flag in self.game.view.entities

    @property
    def corners(self) -> tuple[Place, Place]:
        """Of the rectangle round the flag and its tiles."""
        columns, rows = zip(self.holding.place, *self.management.tiles, strict=True)
        return (min(columns), min(rows)), (max(columns), max(rows))

    def take_in(self, latest: notices.Holding) -> None:
        """Only the answer to one's own command has the management, so another's change is asked for."""
        before, self.holding = self.holding, replace(latest, now_s=0, is_bumped=False, management=None)
        if latest.management:
            self.management = latest.management
        elif self.is_managed and self.holding != before:
            self.game.start(self.game.quietly(self.game.actions.ask_holding(latest.flag)))

    def free_tiles(self, unit: Thing | None) -> list[Place]:
        """Those where the unit could be posted, or any unit."""
        view = self.game.view
        taken = {place for place, each in occupied(view).items() if each.kind != Kind.HOSTILE}
        taken |= {each.post for each in self.management.garrison if each.post}
        free = [place for place in self.management.tiles if place not in taken]
        if unit is None:
            return free
        surfaces = Mobility.of(view, unit).surfaces
        return [place for place in free if not (tile := view.tile(*place)) or tile.surface in surfaces]

    def recruits(self) -> list[list[Thing]]:
        """The carried units, in stacks of those that are alike, the dearest first."""
        stacks: dict[object, list[Thing]] = {}
        for unit in sorted(self.game.carried(), key=lambda each: each.id):
            if unit.base:
                stacks.setdefault(likeness(replace(unit, slot=0)), []).append(unit)
        return sorted(stacks.values(), key=lambda stack: -self.worth_of(stack[0]))

    def can_reserve(self, unit: Thing) -> bool:
        """Walls and mines cannot."""
        return bool(unit.turret) and not self.game.view.content("turrets", unit.turret)["explodes"]

    def worth_of(self, unit: Thing) -> int:
        """What it would take of the budget."""
        as_posted = replace(unit, level=min(unit.level, self.management.max_level), cargo=[])
        return Appraiser(self.game.view).price(as_posted)

    def post(self, unit: Thing, place: Place | None, ended: Callable[[bool], object] | None = None) -> None:
        """With no place, in the reserve."""
        actions, flag = self.game.actions, self.holding.flag
        command = actions.station(flag, unit, *place) if place else actions.reserve(flag, unit)
        self.game.start(self.game.play_out(command, "stationed", ended))

    def mark_range(self, frame: Frame, unit: Thing, post: Place) -> None:
        if not unit.turret:
            return
        turret = self.game.view.content("turrets", unit.turret)
        near, far = max(1, turret["min_range"]), turret["max_range"]
        square = product(range(post[0] - far, post[0] + far + 1), range(post[1] - far, post[1] + far + 1))
        in_range = {place for place in square if near <= steps(place, post) <= far}
        self.game.scene.outline(frame, in_range, p.ORANGE, "square", 0.55)


class PostPicker(TilePicker):
    """It stays open while more such units are carried, so that a row of walls takes a click each."""

    def __init__(self, garrison: Garrison, unit: Thing, start: Place | None) -> None:
        game, self._garrison, self._unit = garrison.game, garrison, unit
        self._waiting = next((stack for stack in garrison.recruits() if unit in stack), [unit])
        self._unanswered = 0
        flag = garrison.holding.place
        start = start or min(garrison.free_tiles(unit), key=partial(math.dist, flag), default=flag)
        super().__init__(game, "", start, self._post)

    def is_open(self) -> bool:
        return bool(self._waiting or self._unanswered)

    def prompt(self) -> str:
        left = f" ({len(self._waiting)} left)" * (len(self._waiting) > 1)
        return f"Post it{left}"

    def press(self, control: str) -> None:
        if control == "stow":
            self._post(None)
        elif control == "confirm" and self.game.cursor:
            self._post(self.game.cursor)
        else:
            super().press(control)

    def _post(self, place: Place | None) -> None:
        if self._waiting:
            self._unanswered += 1
            unit = self._waiting.pop(0)
            self._garrison.post(unit, place, partial(self._ended, unit))

    def _ended(self, unit: Thing, is_done: bool) -> None:
        self._unanswered -= 1
        if is_done:
            self.game.play("deploy", 0.6)
        else:
            self._waiting.insert(0, unit)

    def moved(self, cursor: Place, step: Place) -> Place:
        ahead = cursor[0] + step[0], cursor[1] + step[1]
        (left, top), (right, bottom) = self._garrison.corners
        return max(left, min(right, ahead[0])), max(top, min(bottom, ahead[1]))

    def mark(self, frame: Frame) -> None:
        free = self._garrison.free_tiles(self._unit)
        for place in free:
            frame.mark(
                "square", self.game.scene.ground(*place), p.SKY, 0.35 + 0.08 * math.sin(frame.time * 5)
            )
        if (cursor := self.game.cursor) and cursor in free:
            self._garrison.mark_range(frame, self._unit, cursor)
