"""Arrays that cover one chunk."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core_ext.engine.engine import CHUNK_SIDE
from shard.games.greed.content import Content

Ints = NDArray[np.int64]
Bytes = NDArray[np.uint8]

CHUNK_SHAPE = (CHUNK_SIDE, CHUNK_SIDE)


class Area(NamedTuple):
    """A chunk's world coordinates: `xs` is a row and `ys` a column, so together they broadcast."""

    left: int
    top: int
    xs: Ints
    ys: Ints


class Box(NamedTuple):
    """A rectangle of tiles, with all four sides included."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def between(cls, corner: tuple[int, int], opposite: tuple[int, int]) -> "Box":
        (left, right), (top, bottom) = map(sorted, zip(corner, opposite, strict=True))
        return cls(left, top, right, bottom)

    def grown(self, tiles: int) -> "Box":
        return Box(self.left - tiles, self.top - tiles, self.right + tiles, self.bottom + tiles)

    def meets(self, other: "Box") -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.top <= other.bottom and other.top <= self.bottom

    def distance(self, area: Area) -> Ints:
        """0 on the outermost tiles, and negative inside them."""
        across = np.maximum(self.left - area.xs, area.xs - self.right)
        distance: Ints = np.maximum(across, np.maximum(self.top - area.ys, area.ys - self.bottom))
        return distance


def area_of(chunk_x: int, chunk_y: int) -> Area:
    left, top = chunk_x * CHUNK_SIDE, chunk_y * CHUNK_SIDE
    offsets = np.arange(CHUNK_SIDE, dtype=np.int64)
    return Area(left, top, left + offsets[None, :], top + offsets[:, None])


def tile_positions(content: Content) -> dict[str, int]:
    return {key: position for position, key in enumerate(content.tiles)}
