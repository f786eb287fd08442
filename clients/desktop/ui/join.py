"""The first screen: a name, and the address of a world."""

import math
import time
from functools import partial

import numpy as np

from clients.desktop.art import bases, font, icons, turrets
from clients.desktop.art import palette as p
from clients.desktop.art.shapes import Pixels, placed
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.ui.menu import edited, field
from clients.desktop.ui.panel import Panel
from clients.desktop.ui.widgets import button, plaque, sentence
from clients.python_bot import MAX_NAME_CHARACTERS

_PARADE = (
    (-228, "car", "flame", 50, p.YOURS),
    (-168, "mech", "machine_gun", 84, p.YOURS),
    (170, "tank", "cannon", 72, p.HOSTILE),
    (232, "hovercraft", "missile", 50, p.HOSTILE),
)


class JoinScreen(Panel):
    def __init__(self, name: str, url: str, message: str = "") -> None:
        self.values = {"Name": name, "World": url}
        self.message = message
        self.submitted = self.busy = False
        self._focus = "Name"

    def is_typing(self) -> bool:
        return True

    def type(self, text: str) -> None:
        longest = MAX_NAME_CHARACTERS if self._focus == "Name" else 255
        self.values[self._focus] = edited(self.values[self._focus], text, longest)

    def press(self, command: str) -> None:
        if command in ("up", "down"):
            self._focus = "World" if self._focus == "Name" else "Name"
        elif command == "confirm" and not self.busy:
            self.submitted = True

    def draw(self, canvas: Canvas) -> None:
        now, middle, horizon = time.monotonic(), canvas.width // 2, canvas.height // 2 + 40
        _draw_dusk(canvas, horizon)
        for x, base, turret, size, tint in _PARADE:
            canvas.picture(
                (base, size),
                partial(_portrait, base, turret, size, tint),
                middle + x,
                horizon + 60 - size // 2,
            )
        for x, base, tint in ((-200, "small_plane", p.YOURS), (196, "large_plane", p.HOSTILE)):
            y = horizon - 90 + 3 * math.sin(now * 2 + x)
            canvas.picture((base, 56), partial(_portrait, base, "laser", 56, tint), middle + x, y)
        canvas.picture("logo", _logo, middle, horizon - 146, 2)
        canvas.text(
            "One mech. An army inside it. A world that waits for your move.",
            middle,
            horizon - 102,
            p.SAND,
            "centre",
        )
        box = Box(middle - 105, horizon - 62, 210, 104)
        plaque(canvas, box, p.STEEL)
        for index, (label, value) in enumerate(self.values.items()):
            line = Box(box.x + 46, box.y + 14 + 25 * index, 152, 17)
            canvas.text(label, box.x + 12, line.y + 5, p.SILVER)
            field(canvas, line, value, now if label == self._focus else None)
            canvas.spot(line, partial(setattr, self, "_focus", label))
        label = "Joining..." if self.busy else "Play  (Enter)"
        button(canvas, Box(middle - 50, box.y + 70, 100, 21), label, partial(self.press, "confirm"), lit=True)
        for index, part in enumerate(canvas.wrap(sentence(self.message), 420)):
            canvas.text(part, middle, horizon + 72 + 11 * index, p.ORANGE, "centre")


def _draw_dusk(canvas: Canvas, horizon: int) -> None:
    for band in range(16):
        colour = p.mix(p.INK, p.PLUM, band / 10) if band < 10 else p.mix(p.PLUM, p.ORANGE, (band - 10) / 6)
        canvas.fill(0, band * horizon // 16, canvas.width, horizon // 16 + 1, colour)
    for star in range(40):
        canvas.fill(star**3 * 37 % canvas.width, star**2 * 53 % (horizon // 2), 1, 1, p.FROST, 0.6)
    for layer, colour in enumerate((p.mix(p.WINE, p.PLUM, 0.5), p.mix(p.NIGHT, p.WINE, 0.3))):
        for x in range(0, canvas.width + 6, 6):
            height = round(26 - 14 * layer + 11 * math.sin(x / 53 + 4 * layer) + 5 * math.sin(x / 17 + layer))
            canvas.fill(x, horizon - height, 6, height + 8, colour)
    canvas.fill(0, horizon + 4, canvas.width + 1, canvas.height, p.mix(p.NIGHT, p.PLUM, 0.25))


def _portrait(base: str, turret: str, size: int, tint: p.Colour) -> Pixels:
    chassis = bases.BY_CLASS[base]
    model = chassis.model + placed(turrets.BY_CLASS[turret], (0, 0, chassis.deck), chassis.turret_scale)
    return icons.portrait(model, tint, size, 125 if tint == p.YOURS else 235)


def _logo() -> Pixels:
    letters = np.hstack([np.pad(font.GLYPHS[each], ((0, 0), (0, 1))) for each in "GREED"])
    mask = np.pad(letters.repeat(4, 0).repeat(4, 1), 3)
    mask |= np.roll(mask, 2, 1)
    pixels = np.zeros((*mask.shape, 4), np.uint8)
    pixels[np.roll(mask, 2, 0)] = icons.opaque(p.WINE)
    for y, row in enumerate(mask):
        pixels[y, row] = icons.opaque(
            p.mix(p.WHITE, p.GOLD, y / 16) if y < 17 else p.mix(p.ORANGE, p.GOLD, (y - 17) / 20)
        )
    return icons.outlined(pixels)
