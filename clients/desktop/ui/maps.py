"""The minimap, and the menu's map."""

from functools import partial

from clients.desktop.art import palette as p
from clients.desktop.game import Game
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.scene.actors import UNITS, tint_of
from clients.desktop.ui.menu import Menu, Row
from clients.python_bot import Kind


class MapView:
    """The land that has been seen, north up, with the mech in the middle."""

    def __init__(self, game: Game, scale: int) -> None:
        self._game, self._scale = game, scale
        self._painted: object = None

    def draw(self, canvas: Canvas, box: Box) -> None:
        game, scale = self._game, self._scale
        view, land, (x, y) = game.view, game.scene.land, game.prediction.place
        width, height = int(box.width // scale), int(box.height // scale)
        key, paint = ("map", width, height), partial(land.map_image, x, y, width, height)
        if self._painted != (key, x, y, land.revision):
            self._painted = key, x, y, land.revision
            canvas.repaint(key, paint())
        middle_x, middle_y = box.x + width * scale // 2, box.y + height * scale // 2
        canvas.picture(key, paint, middle_x, middle_y, scale)

        def dot(east: int, south: int, colour: p.Colour, size: int) -> None:
            # What is off the map sits on its edge, in the right direction.
            shrink = max(1, abs(east - x) / (width / 2 - 3), abs(south - y) / (height / 2 - 3))
            left, top = middle_x + (east - x) * scale // shrink, middle_y + (south - y) * scale // shrink
            if size > 2:
                canvas.fill(left - 2, top - 2, size + 2, size + 2, p.INK)
            canvas.fill(left - (size > 2), top - (size > 2), size, size, colour)

        for each in view.entities.values():
            colour = (
                tint_of(view, each) if each.kind in UNITS else p.GOLD if each.kind == Kind.LOOT else p.WHITE
            )
            dot(each.x, each.y, colour, 2)
        for posting in view.army:
            if posting.id not in view.entities:
                dot(posting.x, posting.y, p.YOURS, 2)
        if game.task and game.task.goal:
            dot(*game.task.goal, p.GOLD if game.now % 1 < 0.7 else p.WHITE, 4)
        dot(x, y, p.YOURS, 4)


class Map(Menu):
    title = "Map"

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._maps = [MapView(game, scale) for scale in (3, 2, 1)]

    def rows(self) -> list[Row]:
        return [Row("")] * len(self._maps)  # So that up and down zoom.

    def draw_page(self, canvas: Canvas, box: Box) -> None:
        self._maps[self.index].draw(canvas, box._replace(height=box.height - 12))
        x, y = box.x + 3, box.bottom - 8
        for label, colour in (
            ("you", p.YOURS),
            ("goal", p.GOLD),
            ("enemies", p.HOSTILE),
            ("players", p.STRANGER),
        ):
            canvas.fill(x, y + 2, 4, 4, colour)
            x = canvas.text(label, x + 7, y, p.SILVER) + 10
        canvas.text(f"{self.game.key('up')} {self.game.key('down')} zoom", box.right - 3, y, p.STEEL, "right")
