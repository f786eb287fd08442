"""Letters that the game's own font lacks, such as Greek and Cyrillic, borrowed from the system's."""

from functools import cache
from typing import Any

import numpy as np
import pyglet

from clients.desktop.art.font import LINE, Mask

_BASELINE = 7
_WIDEST = 12


@cache
def _font() -> Any:
    return pyglet.font.load(["DejaVu Sans", "Arial"], 7, dpi=96)


def system_glyph(character: str) -> Mask | None:
    try:
        glyph = _font().get_glyphs(character)[0][0]
        data = glyph.get_image_data().get_bytes("RGBA", glyph.width * 4)
    except Exception:  # A bare machine has no fonts, and each platform says so differently.
        return None
    ink = np.frombuffer(data, np.uint8).reshape(glyph.height, glyph.width, 4)[..., 3] > 90
    if glyph.tex_coords[1] < glyph.tex_coords[7]:
        ink = ink[::-1]
    above = _BASELINE - glyph.vertices[3]
    ink = np.pad(ink, ((max(0, above), 0), (0, 0)))[max(0, -above) :][: LINE - 1, :_WIDEST]
    return ink if ink.any() else None
