"""Labelled boxes to type in, one of which has the focus."""

import time
from dataclasses import dataclass, field
from functools import partial

from clients.desktop.art import palette as p
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.ui.widgets import backdrop
from protocol.text import with_plain_spaces, without_controls

PITCH = 23
BACKSPACE, CLEAR = "\b", "\x15"


@dataclass(eq=False)
class TextField:
    label: str
    text: str = field(default="", repr=False)
    hint: str = ""
    """Shown while it is empty."""
    is_secret: bool = False
    max_length: int = 255
    """Beyond any rule, so that the server's reason is shown and nothing is quietly cut."""

    def type(self, typed: str) -> None:
        if typed in (BACKSPACE, CLEAR):
            self.text = self.text[:-1] if typed == BACKSPACE else ""
        else:
            # Some keyboards type a space of another width.
            self.text = (self.text + without_controls(with_plain_spaces(typed)))[: self.max_length]

    def draw(self, canvas: Canvas, x: float, y: float, width: float, has_focus: bool = True) -> Box:
        box, shown = Box(x, y, width, 17), "*" * len(self.text) if self.is_secret else self.text
        backdrop(canvas, box, p.GOLD if has_focus else p.IRON)
        while canvas.measure(shown) > width - 14:
            shown = shown[1:]
        end = canvas.text(shown, x + 5, y + 5)
        if has_focus and time.monotonic() % 1 < 0.6:
            canvas.fill(end + 1, y + 4, 1, 9, p.GOLD)
        if not self.text:
            canvas.text(self.hint, x + 9, y + 5, p.STEEL, opacity=0.7)
        return box


class Form:
    def __init__(self, *fields: TextField) -> None:
        self.fields, self.focus = fields, fields[0]

    def move(self, control: str) -> None:
        if control in ("up", "down"):
            index = self.fields.index(self.focus) + (1 if control == "down" else -1)
            self.focus = self.fields[index % len(self.fields)]

    def draw(self, canvas: Canvas, x: float, y: float, width: float) -> float:
        """Returns where the next field would go."""
        indent = max(canvas.measure(each.label) for each in self.fields) + 8
        for each in self.fields:
            canvas.text(each.label, x, y + 5, p.SILVER)
            box = each.draw(canvas, x + indent, y, width - indent, each is self.focus)
            canvas.hotspot(box, partial(setattr, self, "focus", each))
            y += PITCH
        return y
