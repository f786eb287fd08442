"""Labelled boxes to type in, one of which has the focus."""

import time
from dataclasses import dataclass, field
from functools import partial

from clients.desktop.art import palette as p
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.ui import menu

PITCH = 23


@dataclass(eq=False)
class TextField:
    label: str
    text: str = field(default="", repr=False)
    hint: str = ""
    """Shown while it is empty."""
    is_secret: bool = False
    max_length: int = 255
    """Beyond any rule, so that the server's reason is shown and nothing is quietly cut."""


class Form:
    def __init__(self, *fields: TextField) -> None:
        self.fields, self.focus = fields, fields[0]

    def type(self, text: str) -> None:
        self.focus.text = menu.edited(self.focus.text, text, self.focus.max_length)

    def move(self, control: str) -> None:
        if control in ("up", "down"):
            index = self.fields.index(self.focus) + (1 if control == "down" else -1)
            self.focus = self.fields[index % len(self.fields)]

    def draw(self, canvas: Canvas, x: float, y: float, width: float) -> float:
        """Returns where the next field would go."""
        indent = max(canvas.measure(each.label) for each in self.fields) + 8
        for each in self.fields:
            box = Box(x + indent, y, width - indent, 17)
            canvas.text(each.label, x, y + 5, p.SILVER)
            shown = "*" * len(each.text) if each.is_secret else each.text
            menu.text_box(canvas, box, shown, time.monotonic() if each is self.focus else None)
            if not each.text:
                canvas.text(each.hint, box.x + 9, y + 5, p.STEEL, opacity=0.7)
            canvas.hotspot(box, partial(setattr, self, "focus", each))
            y += PITCH
        return y
