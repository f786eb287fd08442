"""The solids that models are built from.

Sizes are in sixteenths of a tile, which are the flat view's pixels. x is to the right, y forwards and z up.
A solid is placed by the middle of its underside.
"""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clients.desktop.art.palette import Colour

Point = tuple[float, float, float]
Floats = NDArray[np.float32]
Pixels = NDArray[np.uint8]

TILE = 16
# Paint is a colour, or a number for that much of the owner's tint.
Paint = Colour | float
TINT, DARK_TINT = 1.0, 0.62
# In square sixteenths. The edge of a wing or the mouth of a barrel costs as much to draw as a side.
SMALLEST_UNIT_SIDE = 8.1


class Motion(IntEnum):
    RIGHT_LEG = -1
    STILL = 0
    LEFT_LEG = 1
    ROTOR = 2


class Face(NamedTuple):
    corners: tuple[Point, Point, Point, Point]
    """Anticlockwise from outside."""
    paint: Paint
    motion: Motion = Motion.STILL


Model = list[Face]


def _solid(lower: Sequence[Point], upper: Sequence[Point], paint: Paint) -> Model:
    count = len(lower)
    sides = [(lower[i - 1], lower[i], upper[i], upper[i - 1]) for i in range(count)]
    lid = [(upper[0], upper[i], upper[i + 1], upper[i + 2]) for i in range(1, count - 2, 2)]
    return [Face(corners, paint) for corners in sides + lid]


def box(
    at: Point, size: Point, paint: Paint, top: tuple[float, float] = (1, 1), nose: float = 1, lean: float = 0
) -> Model:
    """`top` shrinks the lid, `nose` narrows the front, and `lean` slides the lid forwards."""
    (x, y, z), (width, depth, height) = at, size
    outline = [(-1, -1), (1, -1), (nose, 1), (-nose, 1)]
    lower = [(x + a * width / 2, y + b * depth / 2, z) for a, b in outline]
    upper = [(x + a * top[0] * width / 2, y + lean + b * top[1] * depth / 2, z + height) for a, b in outline]
    return _solid(lower, upper, paint)


def drum(at: Point, radius: float, height: float, paint: Paint, top: float = 1, sides: int = 6) -> Model:
    x, y, z = at
    angles = [math.tau * (i + 0.5 * (sides != 6)) / sides for i in range(sides)]
    lower = [(x + radius * math.cos(a), y + radius * math.sin(a), z) for a in angles]
    upper = [(x + top * radius * math.cos(a), y + top * radius * math.sin(a), z + height) for a in angles]
    return _solid(lower, upper, paint)


def plate(at: Point, width: float, depth: float, paint: Paint, nose: float = 1) -> Model:
    """A marking that lies flat."""
    return box(at, (width, depth, 0.1), paint, nose=nose)[-1:]


def panel(at: Point, width: float, height: float, paint: Paint) -> Model:
    """A marking that stands up and faces backwards."""
    return box(at, (width, 0.2, height), paint)[1:2]


def moving(model: Model, motion: Motion) -> Model:
    return [face._replace(motion=motion) for face in model]


def pair(model: Model) -> Model:
    """With its mirror image. A leg's twin steps in turn."""
    twins = []
    for (a, b, c, d), paint, motion in model:
        a, b, c, d = ((-x, y, z) for x, y, z in (d, c, b, a))
        twins.append(Face((a, b, c, d), paint, Motion(-motion) if abs(motion) == 1 else motion))
    return model + twins


def placed(model: Model, at: Point = (0, 0, 0), scale: float = 1, degrees: float = 0) -> Model:
    cos, sin = (scale * f(math.radians(degrees)) for f in (math.cos, math.sin))
    faces = []
    for face in model:
        a, b, c, d = (
            (at[0] + x * cos + y * sin, at[1] - x * sin + y * cos, at[2] + z * scale)
            for x, y, z in face.corners
        )
        faces.append(face._replace(corners=(a, b, c, d)))
    return faces


def vertices(model: Model, smallest_side: float = 0) -> Floats:
    """Four rows a face, each a position in tiles, a normal, a colour, whether it is tinted, and a motion."""
    corners = np.array([face.corners for face in model], np.float32) / TILE
    normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
    areas = np.linalg.norm(normals, axis=1, keepdims=True)
    looks = [(*(p if isinstance(p, tuple) else (p, p, p)), not isinstance(p, tuple), m) for _, p, m in model]
    shared = np.hstack([normals / np.maximum(areas, 1e-9), np.array(looks)])
    rows = np.concatenate([corners, np.repeat(shared[:, None], 4, axis=1)], axis=2)
    kept = areas[:, 0] * TILE**2 / 2 > np.where(shared[:, 2] > 0.5, 0, smallest_side) + 1e-4
    return np.ascontiguousarray(rows[kept].reshape(-1, 11), np.float32)
