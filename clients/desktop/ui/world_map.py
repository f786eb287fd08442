"""The menu's map: the land that the account has explored, and a list of the places to travel to."""

from functools import partial

import numpy as np

from clients.desktop.art import palette as p
from clients.desktop.art.icons import opaque
from clients.desktop.art.shapes import Pixels
from clients.desktop.game import Destination, Game
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.ui.maps import Marker, draw_marker, markers
from clients.desktop.ui.menu import Menu, Row
from clients.desktop.ui.widgets import sentence
from clients.python_bot import notices
from clients.python_bot.navigation import Place

_LIST_WIDTH = 150
_TILES_A_PIXEL = 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64
# Beyond this the land's own tiles are too many to paint, and too small to tell from the explored squares.
_DETAILED_UP_TO = 2
_MARGIN = 12
_POINTING_PIXELS = 6
_MAX_LABELS = 40


def explored_image(world_map: notices.WorldMap | None, columns: np.ndarray, rows: np.ndarray) -> Pixels:
    """A pixel for each of these tiles' columns and rows, which ascend."""
    if not world_map or not world_map.explored:
        return np.full((len(rows), len(columns), 4), opaque(p.INK), np.uint8)
    columns, rows = columns // world_map.cell, rows // world_map.cell
    squares = np.full((rows[-1] - rows[0] + 1, columns[-1] - columns[0] + 1, 4), opaque(p.INK), np.uint8)
    x, y, rgb = (np.array(world_map.explored) - (columns[0], rows[0], 0)).T
    shown = (x >= 0) & (x < squares.shape[1]) & (y >= 0) & (y < squares.shape[0])
    # Darker than the land itself, so that names and markers stand out.
    squares[y[shown], x[shown], :3] = (rgb[shown, None] >> (16, 8, 0) & 0xFF) * 0.7
    pixels: Pixels = squares[np.ix_(rows - rows[0], columns - columns[0])]
    return pixels


class Map(Menu):
    title = "Map"
    row_height = 13

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._zoom: int | None = None
        """None until the player zooms or picks a place. Then the map no longer fits itself to the places."""
        self._fitted = 0
        self._middle: tuple[float, float] = game.prediction.place
        self._box = Box(0, 0, 1, 1)
        self._canvas_scale = 1
        self._painted: object = None

    @property
    def _scale(self) -> float:
        return _TILES_A_PIXEL[self._fitted if self._zoom is None else self._zoom]

    @property
    def _mouse(self) -> tuple[float, float] | None:
        """On the canvas, while it is over the map."""
        if self.game.mouse is None:
            return None
        x, y = (each / self._canvas_scale for each in self.game.mouse)
        return (x, y) if self._box.holds(x, y) else None

    def _markers(self) -> list[Marker]:
        return sorted(markers(self.game), key=lambda each: (each.rank, self.game.steps_to(each.place)))

    def rows(self) -> list[Row]:
        game = self.game
        return [
            Row(
                sentence(each.name),
                partial(game.travel_to, Destination(each.name, each.place)),
                f"{game.steps_to(each.place):,}",
                colour=each.colour,
            )
            for each in self._markers()
        ]

    def keys_hint(self, sideways: str = "") -> str:
        key = self.game.key
        zoom = f"{key('zoom_out')} {key('zoom_in')} or wheel zoom"
        return f"{zoom}   ·   {super().keys_hint(sideways).replace('choose', 'or click travel')}"

    def press(self, control: str) -> None:
        super().press("confirm" if control == "travel" else control)
        if control in ("up", "down") and (found := self._markers()):
            self.game.mouse = None
            if not self._box.inset(_MARGIN).holds(*self._pixel(place := found[self.index].place)):
                self._zoom, self._middle = _TILES_A_PIXEL.index(self._scale), place

    def zoom(self, steps: int) -> bool:
        """About the mouse, or else about the chosen place."""
        found = self._markers()
        chosen = found[self.index].place if self.index < len(found) else self.game.prediction.place
        x, y = self._place(*self._mouse) if self._mouse else chosen
        before = self._scale
        self._zoom = max(0, min(len(_TILES_A_PIXEL) - 1, _TILES_A_PIXEL.index(before) - steps))
        share = self._scale / before
        self._middle = x + (self._middle[0] - x) * share, y + (self._middle[1] - y) * share
        return True

    def scroll(self, steps: int) -> None:
        if self._mouse:
            self.zoom(steps)
        else:
            super().scroll(steps)

    def _pixel(self, place: Place) -> tuple[int, int]:
        box, (x, y) = self._box, self._middle
        across, down = (place[0] - x) / self._scale, (place[1] - y) / self._scale
        return round(box.x + box.width // 2 + across), round(box.y + box.height // 2 + down)

    def _place(self, x: float, y: float) -> Place:
        box, last = self._box, self.game.view.catalog["size"] - 1
        east = self._middle[0] + (x - box.x - box.width // 2) * self._scale
        south = self._middle[1] + (y - box.y - box.height // 2) * self._scale
        return max(0, min(last, round(east))), max(0, min(last, round(south)))

    def _fit(self, places: list[Place]) -> None:
        (left, top), (right, bottom) = np.min(places, axis=0), np.max(places, axis=0)
        room = self._box.inset(2 * _MARGIN)
        needed = max(0.5, (right - left) / room.width, (bottom - top) / room.height)
        self._fitted = min(len(_TILES_A_PIXEL) - 1, int(np.searchsorted(_TILES_A_PIXEL, needed)))
        self._middle = (left + right) // 2, (top + bottom) // 2

    def _pointed_at(self, found: list[Marker]) -> Marker | None:
        if not (mouse := self._mouse):
            return None

        def distance(marker: Marker) -> float:
            return float(np.abs(np.subtract(self._pixel(marker.place), mouse)).max())

        return min((each for each in found if distance(each) <= _POINTING_PIXELS), key=distance, default=None)

    def _click(self) -> None:
        if marker := self._pointed_at(self._markers()):
            self.game.travel_to(Destination(marker.name, marker.place))
        elif self._mouse:
            x, y = self._place(*self._mouse)
            self.game.travel_to(Destination(f"{x}, {y}", (x, y)))

    def _paint(self) -> Pixels:
        game, scale, width, height = self.game, self._scale, int(self._box.width), int(self._box.height)
        columns, rows = (
            np.floor(middle + 0.5 + (np.arange(size) - size // 2) * scale).astype(int)
            for middle, size in zip(self._middle, (width, height), strict=True)
        )
        pixels = explored_image(game.view.world_map, columns, rows)
        if scale <= _DETAILED_UP_TO:
            across, down = int(columns[-1] - columns[0] + 1), int(rows[-1] - rows[0] + 1)
            land = game.scene.land.map_image(columns[0] + across // 2, rows[0] + down // 2, across, down)
            land = land[np.ix_(rows - rows[0], columns - columns[0])]
            pixels = np.where((land != opaque(p.INK)).any(axis=2, keepdims=True), land, pixels)
        return pixels

    def draw_page(self, canvas: Canvas, box: Box) -> None:
        game, found = self.game, self._markers()
        game.learned.add("map")
        game.keep_fresh(game.actions.ask_map)
        self.empty = "You know of no place yet."
        self.draw_list(canvas, box._replace(width=_LIST_WIDTH))
        self._box = area = Box(box.x + _LIST_WIDTH + 4, box.y, box.width - _LIST_WIDTH - 4, box.height - 13)
        self._canvas_scale = canvas.scale
        if self._zoom is None:
            self._fit([game.prediction.place, *(each.place for each in found)])
        key = "world map", area.width, area.height
        if self._painted != (
            state := (self._middle, self._scale, game.view.world_map, game.scene.land.revision)
        ):
            self._painted = state
            canvas.repaint(key, self._paint())
        canvas.picture(key, self._paint, area.x + area.width // 2, area.y + area.height // 2)
        canvas.hotspot(area, self._click)
        chosen = self._pointed_at(found) if self._mouse else found[self.index] if found else None
        self._draw_markers(canvas, found, chosen)
        caption = f"{sentence(chosen.name)}: {chosen.about}" if chosen else ""
        if self._mouse and not chosen:
            caption = "{}, {}".format(*self._place(*self._mouse))
        canvas.text(canvas.shorten(caption, area.width), area.x, area.bottom + 5, p.SILVER)

    def _draw_markers(self, canvas: Canvas, found: list[Marker], chosen: Marker | None) -> None:
        area, game = self._box.inset(4), self.game
        for posting in game.view.army:
            if area.holds(*(at := self._pixel((posting.x, posting.y)))):
                canvas.fill(*at, 2, 2, p.YOURS)
        shown = [(each, at) for each in found if area.holds(*(at := self._pixel(each.place)))]
        for marker, at in reversed(shown):
            draw_marker(canvas, marker.shape, marker.colour, *at)
        labels: list[Box] = []
        for marker, (x, y) in sorted(shown, key=lambda pair: pair[0] != chosen)[:_MAX_LABELS]:
            name = canvas.shorten(sentence(marker.name), 120)
            width = canvas.measure(name) + 3
            top = y + 6 if y + 17 < area.bottom else y - 17
            label = Box(max(area.x, min(x - width // 2, area.right - width)), top, width, 11)
            if not any(_overlap(label, each) for each in labels):
                labels.append(label)
                canvas.fill(*label.inset(-1), p.WHITE, marker == chosen)
                canvas.fill(*label, p.INK, 1 if marker == chosen else 0.6)
                canvas.text(name, label.x + 2, top + 2, marker.colour)
        if area.holds(*(at := self._pixel(game.prediction.place))):
            draw_marker(canvas, "you", p.YOURS if game.now % 1 < 0.7 else p.WHITE, *at)


def _overlap(first: Box, second: Box) -> bool:
    return first.x < second.right and second.x < first.right and abs(first.y - second.y) < first.height
