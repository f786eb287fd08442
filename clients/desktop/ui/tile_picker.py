"""Choosing a tile, with direction keys or the mouse."""

import math
from collections.abc import Callable
from functools import partial

from clients.desktop.art import palette as p
from clients.desktop.bindings import DIRECTIONS
from clients.desktop.game import Game
from clients.desktop.render.canvas import Canvas
from clients.desktop.scene.frame import Frame
from clients.desktop.ui.panel import Panel
from clients.desktop.ui.slots import deploy, stow
from clients.desktop.ui.widgets import banner
from clients.python_bot import Thing, enemies
from clients.python_bot.navigation import OFFSETS, Mobility, Place, occupied, place_of, places_in_reach, steps


def nearest_enemy(game: Game) -> Place | None:
    return next(map(place_of, enemies(game.view)), None)


class TilePicker(Panel):
    uses_land = True

    def __init__(self, game: Game, prompt: str, start: Place, done: Callable[[Place], object]) -> None:
        self.game, self._prompt, self._done = game, prompt, done
        game.cursor = start

    def press(self, control: str) -> None:
        game = self.game
        cursor = game.cursor or game.prediction.place
        if control in DIRECTIONS:
            game.cursor = self.moved(cursor, OFFSETS[(DIRECTIONS.index(control) + game.scene.camera.up) % 4])
        elif control in ("confirm", "back"):
            game.close(self)
            game.cursor = None
            if control == "confirm":
                self._done(cursor)

    def prompt(self) -> str:
        return self._prompt

    def moved(self, cursor: Place, step: Place) -> Place:
        ahead, me = (cursor[0] + step[0], cursor[1] + step[1]), self.game.view.me
        seen = max(abs(ahead[0] - me.x), abs(ahead[1] - me.y)) <= self.game.view.catalog["view_radius"]
        return ahead if seen and self.game.view.tile(*ahead) else cursor

    def draw(self, canvas: Canvas) -> None:
        keys = f"{self.game.key('confirm')} or click   ·   {self.game.key('back')} cancel"
        banner(canvas, f"{self.prompt()}   ·   {keys}", canvas.height - 68, p.GOLD, 520)


class DeployPicker(TilePicker):
    """Shows the mech's reach, and starts on the tile that most likely is meant."""

    def __init__(self, game: Game, thing: Thing) -> None:
        self.game, self._thing = game, thing
        enemy, (x, y) = nearest_enemy(game), game.prediction.place
        towards = enemy or (x + 9 * game.prediction.heading[0], y + 9 * game.prediction.heading[1])
        start = min(self._places(), key=lambda place: math.dist(place, towards), default=(x, y))
        prompt = (
            f"{'Drop' if thing.item else 'Deploy'} the {game.view.label(thing)}   ·   {game.key('stow')} stow"
        )
        super().__init__(game, prompt, start, partial(deploy, game, thing))

    def press(self, control: str) -> None:
        if control == "stow":
            stow(self.game, self._thing)
        super().press("back" if control == "stow" else control)

    def is_open(self) -> bool:
        return any(each.id == self._thing.id for each in self.game.view.slots)

    def moved(self, cursor: Place, step: Place) -> Place:
        ahead, (x, y) = super().moved(cursor, step), self.game.prediction.place
        within = 0 < steps(ahead, (x, y)) <= self.game.view.me.reach
        return ahead if within else (x + step[0], y + step[1])

    def mark(self, frame: Frame) -> None:
        for place in self._places():
            frame.mark("square", self.game.scene.ground(*place), p.SKY, 0.5 + 0.1 * math.sin(frame.time * 5))

    def _places(self) -> list[Place]:
        view = self.game.view
        places = places_in_reach(view, self.game.prediction.place)
        tiles = {place: tile for place in places if (tile := view.tile(*place)) and not tile.safe}
        if self._thing.item:
            return list(tiles)
        taken, surfaces = occupied(view), Mobility.of(view, self._thing).surfaces
        return [place for place, tile in tiles.items() if tile.surface in surfaces and place not in taken]
