"""Arrays that cover one chunk."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shard.games.greed.content import Content
from shard.games.greed.land.plan import CHUNK_SIDE

Ints = NDArray[np.int64]
Bytes = NDArray[np.uint8]

CHUNK_SHAPE = (CHUNK_SIDE, CHUNK_SIDE)


class Area(NamedTuple):
    """A chunk's world coordinates: `xs` is a row and `ys` a column, so together they broadcast."""

    left: int
    top: int
    xs: Ints
    ys: Ints


def area_of(chunk_x: int, chunk_y: int) -> Area:
    left, top = chunk_x * CHUNK_SIDE, chunk_y * CHUNK_SIDE
    offsets = np.arange(CHUNK_SIDE, dtype=np.int64)
    return Area(left, top, left + offsets[None, :], top + offsets[:, None])


def tile_positions(content: Content) -> dict[str, int]:
    return {key: position for position, key in enumerate(content.tiles)}
