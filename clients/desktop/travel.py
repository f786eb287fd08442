"""Walks the mech to `game.destination`, at the pace of a held key. The SDK finds the way."""

from itertools import islice

from clients.desktop.art import palette as p
from clients.desktop.game import Destination, Game
from clients.desktop.render.canvas import Canvas
from clients.desktop.scene.frame import Frame
from clients.desktop.ui.widgets import banner
from clients.python_bot import Kind, Traveller
from clients.python_bot.navigation import DIRECTIONS, Place, direction_of, place_of

_STEPS_SHOWN = 16


class Travel:
    def __init__(self, game: Game) -> None:
        self._game, self._traveller = game, Traveller(game.view)
        self._under_way: Destination | None = None
        self._looked_from: Place | None = None

    def update(self, is_connected: bool) -> None:
        game, traveller = self._game, self._traveller
        if self._looked_from != (here := place_of(game.view.me)):
            self._looked_from = here
            traveller.look()
        if game.destination is not self._under_way:
            self._under_way = game.destination
            if game.destination:
                traveller.start(game.destination.place)
            else:
                traveller.cancel()
        if not (game.destination and is_connected and game.prediction.wants_repeat(game.now)):
            return
        if step := traveller.next_step(game.prediction.place):
            game.learned.add("travelled")
            game.take_turn(DIRECTIONS.index(step))
        else:
            self._end(game.destination)

    def _end(self, destination: Destination) -> None:
        game, place = self._game, destination.place
        game.destination = None
        match self._traveller.stopped:
            case "enemy":
                game.interrupted = destination
                game.show_error(f"an enemy! Press {game.key('travel')} to travel on")
            case "no_way":
                game.show_error("your mech finds no way there")
            case "arrived" if game.steps_to(place) == 1 and not game.panels:
                if (entity := game.entity_at(place)) and entity.kind == Kind.TRIGGER:
                    game.take_turn(DIRECTIONS.index(direction_of(game.prediction.place, place)))

    def mark(self, frame: Frame) -> None:
        if self._game.destination:
            for place in islice(self._traveller.path, _STEPS_SHOWN):
                frame.mark("disc", self._game.scene.ground(*place), p.GOLD, 0.9, 0.3)

    def draw(self, canvas: Canvas) -> None:
        game = self._game
        if (destination := game.destination) and not game.panels:
            way = f"To {destination.name}: {game.steps_to(destination.place):,}"
            banner(canvas, f"{way}   ·   {game.key('back')} stop", canvas.height - 68, p.GOLD)
