"""The first screen: a name, perhaps a password, and the address of a world."""

import math
import time
from functools import partial

import numpy as np

from clients.desktop.art import bases, font, icons, turrets
from clients.desktop.art import palette as p
from clients.desktop.art.shapes import Pixels
from clients.desktop.errors import ClientError, PasswordNeeded
from clients.desktop.limits import MAX_TYPED_NAME
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.ui.form import Form, TextField
from clients.desktop.ui.panel import Panel
from clients.desktop.ui.widgets import backdrop, button, full_sentence, window

_TAGLINE = "One mech. An army inside it. A world that waits for your move."
_NAMES_SHOWN = 12
_PARADE = (
    (-228, "car", "flame", 50, p.YOURS),
    (-168, "mech", "machine_gun", 84, p.YOURS),
    (170, "tank", "cannon", 72, p.HOSTILE),
    (232, "hovercraft", "missile", 50, p.HOSTILE),
)


class JoinScreen(Panel):
    def __init__(self, name: str, url: str, message: str = "", invitation: str = "") -> None:
        self.name = TextField("Name", name, "empty for a random one", max_length=MAX_TYPED_NAME)
        self.password = TextField("Password", hint="only if you have set one", is_secret=True)
        self.invitation = TextField("Invitation", invitation, "a friend's code, to start together")
        self.world = TextField("World", url)
        self._form = Form(self.name, self.password, self.invitation, self.world)
        self.message = message
        self.submitted = self.busy = self.cancelled = False
        self.delay: str | None = None
        """What a login is waiting for."""
        self.known_names: list[str] = []
        """Those that this computer has a key for, in the world that is typed in."""
        self._was_disconnected = False

    def refuse(self, error: ClientError, *, was_playing: bool) -> None:
        # Whoever is thrown out is still pressing keys, which must not land in their name.
        self.message, self._was_disconnected = str(error), was_playing
        if isinstance(error, PasswordNeeded):
            self._form.focus = self.password

    def is_typing(self) -> bool:
        return True

    def type(self, text: str) -> None:
        if not (self.busy or self._was_disconnected):
            self._form.focus.type(text)

    def press(self, control: str) -> None:
        if self._was_disconnected:
            self._was_disconnected = control not in ("confirm", "back")
        elif self.busy:
            self.cancelled |= control == "back"
        elif control == "confirm":
            self.submitted = True
        else:
            self._form.move(control)

    def draw(self, canvas: Canvas) -> None:
        now, middle, horizon = time.monotonic(), canvas.width // 2, canvas.height // 2 + 40
        _draw_dusk(canvas, horizon)
        for x, base, turret, size, tint in _PARADE:
            _draw_unit(canvas, base, turret, size, tint, middle + x, horizon + 60 - size // 2)
        for x, base, tint in ((-200, "small_plane", p.YOURS), (196, "large_plane", p.HOSTILE)):
            _draw_unit(canvas, base, "laser", 56, tint, middle + x, horizon - 90 + 3 * math.sin(now * 2 + x))
        canvas.picture("logo", _logo, middle, horizon - 146, 2)
        canvas.text(_TAGLINE, middle, horizon - 102, p.SAND, "centre")
        if self._was_disconnected:
            self._draw_disconnected(canvas, middle, horizon)
        else:
            self._draw_form(canvas, middle, horizon)

    def _draw_disconnected(self, canvas: Canvas, middle: int, horizon: int) -> None:
        lines = canvas.wrap(full_sentence(self.message), 216)
        box = Box(middle - 120, horizon - 76, 240, 66 + 11 * len(lines))
        inside = window(canvas, box, "Disconnected")
        canvas.lines(lines, middle, inside.y + 5, p.WHITE, "centre")
        place = Box(middle - 50, box.bottom - 31, 100, 21)
        button(canvas, place, "OK  (Enter)", partial(self.press, "confirm"), lit=True)

    def _draw_form(self, canvas: Canvas, middle: int, horizon: int) -> None:
        box = Box(middle - 120, horizon - 84, 240, 139)
        backdrop(canvas, box, p.STEEL)
        action = Box(middle - 50, box.bottom - 33, 100, 21)
        self._form.draw(canvas, box.x + 12, box.y + 12, box.width - 24)
        label, control = ("Cancel  (Esc)", "back") if self.busy else ("Play  (Enter)", "confirm")
        button(canvas, action, label, partial(self.press, control), lit=not self.busy)
        note, colour = self._note()
        canvas.lines(canvas.wrap(note, 440), middle, horizon + 72, colour, "centre")

    def _note(self) -> tuple[str, p.Colour]:
        if self.busy:
            return self.delay or "Joining...", p.WHITE
        others = [name for name in self.known_names if name != self.name.text.strip().lower()]
        if others and not self.message:
            more = ", and more in tokens.toml" * (len(others) > _NAMES_SHOWN)
            return f"This computer can come back as: {', '.join(others[-_NAMES_SHOWN:])}{more}", p.SILVER
        return full_sentence(self.message), p.ORANGE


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


def _draw_unit(canvas: Canvas, base: str, turret: str, size: int, tint: p.Colour, x: float, y: float) -> None:
    def portrait() -> Pixels:
        model = bases.BY_CLASS[base].with_turret(turrets.BY_CLASS[turret])
        return icons.portrait(model, tint, size, 125 if tint == p.YOURS else 235)

    canvas.picture((base, size), portrait, x, y)


def _logo() -> Pixels:
    letters = np.hstack([np.pad(font.GLYPHS[each], ((0, 0), (0, 1))) for each in "GREED"])
    mask = np.pad(letters.repeat(4, 0).repeat(4, 1), 3)
    mask |= np.roll(mask, 2, 1)
    pixels = icons.filled(np.roll(mask, 2, 0), p.WINE)
    for y, row in enumerate(mask):
        pixels[y, row] = icons.opaque(
            p.mix(p.WHITE, p.GOLD, y / 16) if y < 17 else p.mix(p.ORANGE, p.GOLD, (y - 17) / 20)
        )
    return icons.outlined(pixels)
