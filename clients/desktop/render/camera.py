"""The two cameras. Places are in tiles, with x east, y south and z up; the screen's origin is top left."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from clients.desktop.art.props import LEVEL
from clients.desktop.art.shapes import TILE, Floats, Point

_FLAT_LIFT = 0.55
"""How far up the screen the flat view moves what is one tile high, so that things show their fronts."""
_PITCH = math.radians(58)
_DISTANCE_IN_SCREENS = 1.6
_TILES_DOWN = 16
_LOOK_AHEAD = 1.6
_HIGHEST_LEVEL = 7
# The share of the screen's width and height that a fight is kept within, clear of the slots and the plates.
_CLEAR = 0.86, 0.66
_SMALLEST_SHARE, _LARGEST_SHARE = 0.5, 1.6
# It magnifies only a fight of so many, and closes in only to gain this much, so that it does not pump.
_CROWD, _WORTH_CLOSING_IN = 10, 1.2


def ease(value: float, goal: float, rate: float, seconds: float) -> float:
    return goal + (value - goal) * math.exp(-rate * seconds)


def turn_towards(angle: float, goal: float, rate: float, seconds: float) -> float:
    return ease(angle, angle + math.remainder(goal - angle, math.tau), rate, seconds)


class Camera:
    def __init__(self) -> None:
        self.slanted = False
        self.quarter_turns = 0
        """The direction that is up in the slanted view: 0 is north and 1 east."""
        self.x = self.y = self.z = self.yaw = 0.0
        self.width = self.height = self.zoom = self.pixel = 1
        self._lead = (0.0, 0.0)
        self._share = self._share_goal = 1.0
        """Of the chosen zoom. It changes to fit a fight to the screen."""
        self.is_zoomed_in = False
        """By the player, who then wants no fight to move it."""
        self._matrix: Floats = np.eye(4, dtype=np.float32)

    @property
    def up(self) -> int:
        return self.quarter_turns % 4 if self.slanted else 0

    @property
    def level_height(self) -> float:
        return LEVEL / TILE if self.slanted else 0

    def fit(self, width: int, height: int, zoom_steps: int) -> None:
        """`zoom` screen pixels make a sixteenth of a tile, and the world is drawn in squares of `pixel`."""
        self.width, self.height = width, height
        natural = max(1, round(height / TILE / _TILES_DOWN))
        self.zoom = max(1, natural + zoom_steps)
        self.pixel = max(1, round(min(natural, self.zoom) * 0.6))
        self.is_zoomed_in = zoom_steps > 0

    @property
    def tile_pixels(self) -> float:
        """A tile's width on the screen, at the focus."""
        size = TILE * self.zoom * self._share
        return size if self.slanted else round(size / self.pixel) * self.pixel

    @property
    def grid(self) -> float:
        """The steps in a tile. The flat view moves by whole pixels, and perspective has none to keep to."""
        return 1024 if self.slanted else self.tile_pixels / self.pixel

    def follow(
        self,
        x: float,
        y: float,
        z: float,
        heading: tuple[int, int],
        seconds: float,
        shown: Sequence[Point] = (),
    ) -> None:
        """It looks ahead, or else keeps the places in `shown` on the screen."""
        ahead = heading[0] * _LOOK_AHEAD, heading[1] * _LOOK_AHEAD
        if shown:
            ahead = self._frame(np.array([(x, y, z), *shown]))
        else:
            self._share_goal = 1
        self._share = ease(self._share, self._share_goal, 3 if shown else 1.5, seconds)
        lead_x, lead_y = (ease(a, b, 1.6, seconds) for a, b in zip(self._lead, ahead, strict=True))
        self._lead = lead_x, lead_y
        if abs(x - self.x) + abs(y - self.y) > 14:
            self.x, self.y, self.z, self._lead = x, y, z, (0, 0)
        self.x, self.y = ease(self.x, x + lead_x, 8, seconds), ease(self.y, y + lead_y, 8, seconds)
        self.z = ease(self.z, z, 5, seconds) if self.slanted else 0
        self.yaw = turn_towards(self.yaw, self.up * math.pi / 2, 10, seconds) if self.slanted else 0
        self._matrix = self.matrix(self.width, self.height)

    def _frame(self, places: Floats) -> tuple[float, float]:
        """Returns the way from the first place to the middle of them all."""
        self._matrix = self.matrix(self.width, self.height)  # The window or the view may have changed.
        focus, half = (places.min(axis=0) + places.max(axis=0)) / 2, np.array([self.width, self.height]) / 2
        pixels = self.project(places - focus + (self.x, self.y, self.z))
        overshoot = max(0.1, float((abs(pixels - half) / half / _CLEAR).max()))
        fitting = min(max(_SMALLEST_SHARE, self._share / overshoot), _LARGEST_SHARE)
        closer = fitting if len(places) >= _CROWD else min(1, fitting)
        if fitting < self._share_goal:
            self._share_goal = fitting
        elif closer > _WORTH_CLOSING_IN * self._share_goal:
            self._share_goal = closer
        east, south, _ = (focus - places[0]).tolist()
        return east, south

    def matrix(self, width: float, height: float) -> Floats:
        """From a place relative to the focus to clip space, for a picture of so many screen pixels."""
        across, down = 2 * self.tile_pixels / width, 2 * self.tile_pixels / height
        if not self.slanted:
            rows = [[across, 0, 0, 0], [0, -down, down * _FLAT_LIFT, 0], [0, -0.003, -0.005, 0], [0, 0, 0, 1]]
            return np.array(rows, np.float32)
        right = np.array([math.cos(self.yaw), math.sin(self.yaw), 0, 0])
        ahead = np.array([math.sin(self.yaw), -math.cos(self.yaw), 0, 0])
        sky, one = np.eye(4)[2:]
        up = ahead * math.sin(_PITCH) + sky * math.cos(_PITCH)
        depth = one + (ahead * math.cos(_PITCH) - sky * math.sin(_PITCH)) / self._distance
        # Clipped at a fifth of the distance to the focus, and at four times it.
        return np.array([right * across, up * down, 1.105 * depth - 0.421 * one, depth], np.float32)

    @property
    def _distance(self) -> float:
        return _DISTANCE_IN_SCREENS * self.height / self.tile_pixels

    @property
    def eye(self) -> tuple[float, float, float]:
        """Relative to the focus."""
        if not self.slanted:
            return 0, 1e5 * _FLAT_LIFT, 1e5
        back = self._distance * math.cos(_PITCH)
        return -back * math.sin(self.yaw), back * math.cos(self.yaw), self._distance * math.sin(_PITCH)

    def project(self, places: Floats | list[tuple[float, float, float]]) -> Floats:
        """The screen pixel of each place."""
        relative = np.asarray(places, np.float64).reshape(-1, 3) - (self.x, self.y, self.z)
        clip = relative @ self._matrix[:, :3].T + self._matrix[:, 3]
        unit = clip[:, :2] / np.maximum(clip[:, 3:], 0.01)
        return np.asarray((unit * (1, -1) + 1) * (self.width / 2, self.height / 2), np.float32)

    def tile_at(
        self, x: float, y: float, level_of: Callable[[int, int], int], lift: float = 0
    ) -> tuple[int, int]:
        """The tile under a screen pixel, were all the land higher by `lift`."""
        across = self._matrix[0] - (2 * x / self.width - 1) * self._matrix[3]
        down = self._matrix[1] - (1 - 2 * y / self.height) * self._matrix[3]
        ray = np.array([across, down])
        for level in range(_HIGHEST_LEVEL, -1, -1):
            z = level * self.level_height + lift - self.z
            east, south = np.linalg.solve(ray[:, :2], -ray[:, 2] * z - ray[:, 3])
            tile = round(self.x + east), round(self.y + south)
            if level_of(*tile) >= level:
                break
        return tile
