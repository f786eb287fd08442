"""Turning a square of tiles into a picture of the ground, its shape, and the scenery on it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clients.desktop.art import palette, props
from clients.desktop.art.ground import BUILT, SWATCH, Look, look_of, map_colour, swatch
from clients.desktop.art.models import ModelName
from clients.desktop.art.shapes import TILE, Floats, Pixels, Point
from clients.desktop.art.villages import village_looks
from clients.python_bot import View

SIDE = 16
MARGIN = 6
"""Tiles of the neighbours that a patch looks at. No house is drawn larger than this."""
Grid = NDArray[np.uint8]

_PIXELS = SIDE * TILE
_SQUARE = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])
_SIDES = ((0, 1), (-1, 0), (0, -1), (1, 0))
# Where one natural tile meets another, each pixel looks this far aside for its kind.
_RAGGED = np.random.default_rng(1).integers(-2, 3, (2, 87, 87)).repeat(3, 1).repeat(3, 2)[:, :258, :258]
_ROWS, _COLUMNS = np.mgrid[-1 : _PIXELS + 1, -1 : _PIXELS + 1] + MARGIN * TILE
_WIDE = SIDE + 2 * MARGIN
_OWN_TILE = _ROWS // TILE * _WIDE + _COLUMNS // TILE
_NEAR_TILE = (_ROWS + _RAGGED[0]) // TILE * _WIDE + (_COLUMNS + _RAGGED[1]) // TILE
_IN_SWATCH = ((_ROWS - MARGIN * TILE) % SWATCH * SWATCH + (_COLUMNS - MARGIN * TILE) % SWATCH)[1:-1, 1:-1]
_GLINTS = np.random.default_rng(2).integers(3, 256, (_PIXELS, _PIXELS // 8), np.uint8).repeat(8, 1)


@dataclass(eq=False)
class Patch:
    picture: Pixels
    vertices: Floats
    scenery: dict[ModelName, Floats]
    """Instances, with z in levels."""


class Tileset:
    """The looks of a world's tiles, by their place in the catalog, with villages in one region's style."""

    def __init__(self, view: View, region: str) -> None:
        rows, local = view.catalog["tiles"], village_looks(region)
        self.region = region
        self.numbers = {row["key"]: number for number, row in enumerate(rows)}
        self.looks: list[Look] = [local.get(row["key"]) or look_of(row) for row in rows]
        self.swatches = 255 * np.concatenate([swatch(look).reshape(-1, 3) for look in self.looks])
        self.water = np.array([row["surface"] == "water" for row in rows])
        self.built = np.array([look.pattern in BUILT for look in self.looks])
        self.houses = np.array(["house" in look.props for look in self.looks])
        self.map_colours = np.array(
            [
                (*(255 * each for each in map_colour(look, row["surface"])), 255)
                for look, row in zip(self.looks, rows, strict=True)
            ],
            np.uint8,
        )


def build_patch(tileset: Tileset, left: int, top: int, tiles: Grid, levels: Grid) -> Patch:
    """`tiles` and `levels` reach MARGIN beyond the patch on every side."""
    light = np.ones((_PIXELS, _PIXELS), np.float32)
    scenery: defaultdict[ModelName, list[float]] = defaultdict(list)
    kinds, heights = tiles.tolist(), levels.tolist()
    for row in range(MARGIN, MARGIN + SIDE):
        for column in range(MARGIN, MARGIN + SIDE):
            x, y, level = left + column - MARGIN, top + row - MARGIN, heights[row][column]
            look = tileset.looks[kinds[row][column]]
            square = light[(y - top) * TILE : (y - top + 1) * TILE, (x - left) * TILE : (x - left + 1) * TILE]
            for side, (east, south) in enumerate(_SIDES):
                if (other := heights[row + south][column + east]) != level:
                    _shade_edge(np.rot90(square, side + 2), level - other)
                for step in range(other, level):
                    for name in ("cliff", "brink")[: 1 + (step == level - 1)]:
                        scenery[name,] += _instance((x, y, step), side * np.pi / 2, look.colour, rank=0)
            noise = _noise(x, y)
            name = look.props[noise % len(look.props)] if look.props else ""
            if name and name != "house":
                scenery[name,] += _plant(name, x, y, level, look, noise >> 8, square)
    for column, row, columns, rows in _rectangles(tileset.houses[tiles], MARGIN):
        x, y = column - MARGIN, row - MARGIN
        shadow_x, shadow_y = (
            slice(max(0, a * TILE + 3), max(0, (a + b) * TILE + 3)) for a, b in ((x, columns), (y, rows))
        )
        light[shadow_y, shadow_x] *= 0.7
        if 0 <= x < SIDE and 0 <= y < SIDE:
            at = left + x + (columns - 1) / 2, top + y + (rows - 1) / 2, heights[row][column]
            variant = _noise(left + x, top + y) % 4
            scenery["house", columns, rows, variant, tileset.region] += _instance(at, 0, (1, 1, 1), rank=0.55)
    return Patch(
        _paint(tileset, left, top, tiles, levels, light),
        _shape(left, top, levels[MARGIN:-MARGIN, MARGIN:-MARGIN]),
        {name: np.array(floats, np.float32).reshape(-1, 12) for name, floats in scenery.items()},
    )


def _instance(at: Point, yaw: float, tint: palette.Colour, rank: float, scale: float = 1) -> list[float]:
    """One that is not animated, laid out as `frame.INSTANCE_FLOATS` says."""
    return [*at, yaw, *tint, rank, scale, 0, 0, 0]


def _noise(x: int, y: int) -> int:
    mixed = (x * 73856093 ^ y * 19349663) * 2654435761 & 0xFFFFFFFFFFFF
    return (mixed ^ mixed >> 23) >> 8


def _shade_edge(square: Floats, drop: int) -> None:
    """Mark a change of height along the top row: a bright brink above, and shade below, deeper for cliffs."""
    if drop > 0:
        square[0] *= 1.22
    elif drop == -1:
        square[0] *= 0.68
        square[1] *= 0.86
    else:
        square[:4] *= np.array([0.3, 0.45, 0.38, 0.7], np.float32)[:, None]


def _plant(name: str, x: int, y: int, level: int, look: Look, noise: int, square: Floats) -> list[float]:
    if name in props.ALIGNED:
        return _instance((x, y, level), noise % 2 * np.pi, look.colour, rank=0.5)
    spread = 4 if name in props.LOW else 2
    east, south = noise % (2 * spread + 1) - spread, (noise >> 4) % (2 * spread + 1) - spread
    radius = 3 if name in props.LOW else 5
    for wide, tall in ((radius, radius - 2), (radius - 1, radius - 1)):
        square[max(0, 9 + south - tall) : 9 + south + tall, max(0, 9 + east - wide) : 9 + east + wide] *= 0.86
    rank, scale = 0.1 + 0.03 * (y % 8) + 0.015 * (x % 2), 0.88 + (noise >> 8) % 4 * 0.07
    at, yaw = (x + east / TILE, y + south / TILE, level), (noise >> 10) % 4 * 0.4
    return _instance(at, yaw, look.colour, rank, scale)


def _rectangles(taken: NDArray[np.bool_], max_length: int) -> Iterator[tuple[int, int, int, int]]:
    for row, column in np.argwhere(taken).tolist():
        if taken[row, column]:
            columns = rows = 1
            while columns < max_length and taken[row, column + columns : column + columns + 1].any():
                columns += 1
            while (
                rows < max_length
                and row + rows < len(taken)
                and taken[row + rows, column : column + columns].all()
            ):
                rows += 1
            taken[row : row + rows, column : column + columns] = False
            yield column, row, columns, rows


def _paint(tileset: Tileset, left: int, top: int, tiles: Grid, levels: Grid, light: Floats) -> Pixels:
    own, near = tiles.take(_OWN_TILE), tiles.take(_NEAR_TILE)
    heights = levels.take(_OWN_TILE)
    straight = tileset.built.take(own) | tileset.built.take(near) | (heights != levels.take(_NEAR_TILE))
    kinds = np.where(straight, own, near)
    wet, built = tileset.water.take(kinds), tileset.built.take(kinds)
    inner = np.s_[1:-1, 1:-1]
    foam = wet[inner] & ~(wet[:-2, 1:-1] & wet[2:, 1:-1] & wet[1:-1, :-2] & wet[1:-1, 2:])
    kerb = built[inner] & ~(built[:-2, 1:-1] & built[2:, 1:-1] & built[1:-1, :-2] & built[1:-1, 2:])
    # A faint chequer lets a player count tiles, and higher ground is brighter.
    chequer = np.add.outer(np.arange(SIDE) + top, np.arange(SIDE) + left) % 2
    tone = (0.92 + 0.025 * chequer + 0.028 * levels[MARGIN:-MARGIN, MARGIN:-MARGIN]).astype(np.float32)
    light *= tone.repeat(TILE, 0).repeat(TILE, 1)
    light[kerb] *= 0.8
    colours = tileset.swatches.take(kinds[inner].astype(np.intp) * SWATCH**2 + _IN_SWATCH, axis=0)
    colours[foam] = 255 * np.array(palette.FROST)
    picture = np.empty((_PIXELS, _PIXELS, 4), np.uint8)
    picture[..., :3] = np.minimum(colours * light[..., None], 255)
    picture[..., 3] = _GLINTS * (foam | wet[inner] & (_GLINTS.T < 40) & (_GLINTS < 128))
    return picture


def _shape(left: int, top: int, levels: Grid) -> Floats:
    """One quad for each rectangle of level ground, since software OpenGL pays by the triangle."""
    corners = [
        (left + x - 0.5, top + y - 0.5, level, x / SIDE, y / SIDE)
        for level in np.unique(levels).tolist()
        for column, row, columns, rows in _rectangles(levels == level, SIDE)
        for x, y in _SQUARE * (columns, rows) + (column, row)
    ]
    return np.array(corners, np.float32)
