"""Flat drawing over the world, all in one call. Its pixels are a whole number of screen pixels."""

from collections.abc import Callable, Hashable
from typing import Literal, NamedTuple

import numpy as np
from pyglet import gl

from clients.desktop.art import font
from clients.desktop.art.icons import stamp
from clients.desktop.art.palette import INK, WHITE, Colour
from clients.desktop.art.shapes import Floats, Pixels
from clients.desktop.render import gpu, shaders
from clients.desktop.render.system_font import system_glyph
from protocol.text import without_invisibles

SMALLEST = 560, 340
"""Every panel fits a canvas of this size."""
_UNTINTED = 1, 1, 1, 1
_ATLAS = 1024
_GLYPH_ROWS = _ATLAS * 3 // 4
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def inset(self, by: float) -> "Box":
        return Box(self.x + by, self.y + by, self.width - 2 * by, self.height - 2 * by)


class Hotspot(NamedTuple):
    """A part of the canvas that takes the mouse."""

    box: Box
    click: Callable[[], object] | None
    hover: Callable[[], object] | None


Align = Literal["left", "centre", "right"]
Region = tuple[int, int, int, int]
Recipe = tuple[Callable[..., Pixels], *tuple[Hashable, ...]]


class Canvas:
    def __init__(self) -> None:
        self.width = self.height = self.scale = 1
        self._screen = (1, 1)
        self._program = gpu.program(shaders.CANVAS_VERTEX, shaders.CANVAS_FRAGMENT)
        self._quads = gpu.Quads((2, 2, 4))
        self._atlas = gpu.Texture(_ATLAS, _ATLAS)
        self._atlas.paste(0, 0, np.full((2, 2, 4), 255, np.uint8))
        self._regions: dict[Hashable, Region] = {}
        self._shelf = (2, 0, 2)
        self._floats: list[float] = []
        self._shapes: list[tuple[int, Floats]] = []
        """Vertices that are no upright boxes, each batch with the number of boxes beneath it."""
        self._hotspots: list[Hotspot] = []

    def begin(self, width: int, height: int) -> None:
        self._screen = width, height
        self.scale = max(1, min(width // SMALLEST[0], height // SMALLEST[1]))
        self.width, self.height = width // self.scale, height // self.scale
        self._floats, self._shapes, self._hotspots = [], [], []
        if self._shelf[1] > _GLYPH_ROWS:
            self.forget_pictures()

    def forget_pictures(self) -> None:
        self._regions.clear()
        self._shelf = (2, 0, 2)

    def finish(self) -> None:
        rows = gpu.packed(self._floats).reshape(-1, 1, 12)
        corners = np.round(rows[..., 0:2] * self.scale) + np.round(rows[..., 2:4] * self.scale) * _CORNERS
        texels = (rows[..., 4:6] + rows[..., 6:8] * _CORNERS) / _ATLAS
        gl.glViewport(0, 0, *self._screen)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)
        self._program["size"] = self._screen
        self._program.use()
        self._atlas.bind()
        self._quads.bind()
        quads = np.concatenate([corners, texels, rows[..., 8:].repeat(4, 1)], axis=2)
        for beneath, shapes in reversed(self._shapes):
            quads = np.concatenate([quads[:beneath], shapes, quads[beneath:]])
        self._quads.vertices.fill(quads)
        self._quads.draw(0, len(quads))

    def shapes(self, corners: Floats, colours: Floats) -> None:
        """Fill shapes of four corners each. A colour has its opacity as a fourth number."""
        quads = np.full((len(corners), 4, 8), 1 / _ATLAS, np.float32)
        quads[..., :2], quads[..., 4:] = corners * self.scale, colours[:, None]
        self._shapes.append((len(self._floats) // 12, quads))

    def fill(
        self, x: float, y: float, width: float, height: float, colour: Colour, opacity: float = 1
    ) -> None:
        self._floats += (x, y, width, height, 1, 1, 0, 0, *colour, opacity)

    def bar(self, box: Box, share: float, colour: Colour) -> None:
        self.fill(*box, INK)
        x, y, width, height = box.inset(1)
        if share > 0:
            self.fill(x, y, max(1, width * min(1, share)), height, colour)
            self.fill(x, y, max(1, width * min(1, share)), 1, WHITE, 0.35)

    def picture(
        self, key: Hashable, make: Callable[[], Pixels], x: float, y: float, scale: float = 1
    ) -> None:
        """Draw a picture by its middle. It is made only when its key is new."""
        self._blit(self._regions.get(key) or self._store(key, make()), x, y, scale)

    def sprite(self, recipe: Recipe, x: float, y: float, scale: float = 1) -> None:
        """As `picture`, for one that is made by a function and its arguments, which are also its key."""
        self._blit(self._regions.get(recipe) or self._store(recipe, recipe[0](*recipe[1:])), x, y, scale)

    def repaint(self, key: Hashable, pixels: Pixels) -> None:
        """Replace a picture with another of its size."""
        if region := self._regions.get(key):
            self._atlas.paste(*region[:2], pixels)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        colour: Colour = WHITE,
        align: Align = "left",
        scale: int = 1,
        opacity: float = 1,
    ) -> float:
        """Returns where the text ends. No character has any special meaning."""
        if align != "left":
            x -= self.measure(text) * scale // (2 if align == "centre" else 1)
        for character in text:
            region = self._regions.get(character) or self._glyph(character)
            if character != " ":
                self._floats += (x, y, region[2] * scale, region[3] * scale, *region, *colour, opacity)
            x += region[2] * scale
        return x

    def measure(self, text: str) -> int:
        return sum((self._regions.get(each) or self._glyph(each))[2] for each in text)

    def shorten(self, text: str, width: float) -> str:
        if self.measure(text) <= width:
            return text
        return text[: self._fitting(text, width - 6)] + "..."

    def wrap(self, text: str, width: float) -> list[str]:
        lines = []
        for rest in text.splitlines():
            while (count := max(1, self._fitting(rest, width))) < len(rest):
                space = rest.rfind(" ", 1, count + 1)
                lines.append(rest[: space if space > 0 else count])
                rest = rest[len(lines[-1]) :].lstrip(" ")
            lines.append(rest)
        return lines

    def paragraph(self, text: str, x: float, y: float, width: float, colour: Colour = WHITE) -> float:
        """Returns where the next line would go."""
        return self.lines(self.wrap(text, width), x, y, colour)

    def lines(self, lines: list[str], x: float, y: float, colour: Colour, align: Align = "left") -> float:
        for line in lines:
            self.text(line, x, y, colour, align)
            y += font.LINE
        return y

    def hotspot(
        self, box: Box, click: Callable[[], object] | None = None, hover: Callable[[], object] | None = None
    ) -> None:
        self._hotspots.append(Hotspot(box, click, hover))

    def hotspot_at(self, x: float, y: float) -> Hotspot | None:
        """The topmost hotspot under a screen pixel."""
        return next(
            (s for s in reversed(self._hotspots) if s.box.holds(x / self.scale, y / self.scale)), None
        )

    def _blit(self, region: Region, x: float, y: float, scale: float) -> None:
        _, _, width, height = region
        left, top = x - width // 2 * scale, y - height // 2 * scale
        self._floats += (left, top, width * scale, height * scale, *region, *_UNTINTED)

    def _fitting(self, text: str, width: float) -> int:
        for count, character in enumerate(text):
            width -= (self._regions.get(character) or self._glyph(character))[2]
            if width < 0:
                return count
        return len(text)

    def _glyph(self, character: str) -> Region:
        if not without_invisibles(character):
            return 0, 0, 0, 0
        # Chat can bring more different characters than the atlas has room for.
        if self._shelf[1] > _GLYPH_ROWS and character not in font.GLYPHS:
            return self._regions.get(font.MISSING) or self._glyph(font.MISSING)
        if (mask := font.glyph(character)) is None:
            mask = system_glyph(character)
        return self._store(character, stamp(font.GLYPHS[font.MISSING] if mask is None else mask))

    def _store(self, key: Hashable, pixels: Pixels) -> Region:
        height, width = pixels.shape[:2]
        x, y, tallest = self._shelf
        if x + width > _ATLAS:
            x, y, tallest = 0, y + tallest, 0
        self._shelf = x + width, y, max(tallest, height)
        self._atlas.paste(x, y, pixels)
        self._regions[key] = x, y, width, height
        return self._regions[key]
