"""The smooth fields that shape the land, sampled every few tiles and interpolated between."""

from typing import NamedTuple

import numpy as np

from core_ext.engine.engine import CHUNK_SIDE
from shard.games.greed.worldgen.geometry import Area, Ints
from shard.games.greed.worldgen.noise import LEVEL, Noise, Octave
from shard.games.greed.worldgen.villages import Village

# ELEVATION and CRAGS may not get steeper without a larger HEIGHT_STEP in terrain.py.
ELEVATION = (Octave(420, 105), Octave(130, 52), Octave(36, 22))
WARMTH = (Octave(700, 120), Octave(170, 30), Octave(30, 9))
MOISTURE = (Octave(420, 115), Octave(110, 35), Octave(26, 10))
COVER = (Octave(21, 105), Octave(9, 65))
CRAGS = (Octave(40, 120), Octave(16, 24))
RIVERS = (Octave(560, 1200), Octave(140, 330), Octave(44, 70))  # A river runs where this field is zero.

SPACING = 4
SAMPLES = CHUNK_SIDE // SPACING + 1
RIVER_DISTANCE_CAP = 16  # Tiles beyond which the distance to a river does not matter.
RIVER_DETOUR = 60  # Tiles from a village's centre within which rivers bend away.

# One more sample each way gives the river field's slope.
_SAMPLE_YS, _SAMPLE_XS = SPACING * np.indices((SAMPLES + 1, SAMPLES + 1), dtype=np.int64).reshape(2, -1)
_WEIGHTS = np.maximum(0, SPACING - abs(np.arange(CHUNK_SIDE)[:, None] - SPACING * np.arange(SAMPLES)))


class ChunkFields(NamedTuple):
    """A chunk's fields, in units of `LEVEL`."""

    elevation: Ints
    warmth: Ints
    moisture: Ints
    cover: Ints
    crags: Ints
    river_distance: Ints  # In tiles from the middle of the river.
    village_elevation: int


class NoiseFields:
    def __init__(self, seed: int) -> None:
        self._noise = Noise(seed, (ELEVATION, WARMTH, MOISTURE, COVER, CRAGS, RIVERS))

    def fields(self, area: Area, village: Village) -> ChunkFields:
        xs, ys = area.left + _SAMPLE_XS, area.top + _SAMPLE_YS
        samples, village_elevation = self._sample(xs, ys, village)
        grids = samples.reshape(-1, SAMPLES + 1, SAMPLES + 1)
        grids[-1, :-1, :-1] = _signed_distance_to_zero(grids[-1])
        elevation, warmth, moisture, cover, crags, river = (
            _WEIGHTS @ grids[:, :-1, :-1] @ _WEIGHTS.T // SPACING**2
        )
        return ChunkFields(elevation, warmth, moisture, cover, crags, abs(river), village_elevation)

    def elevation_and_rivers(self, xs: Ints, ys: Ints, village: Village) -> tuple[Ints, Ints]:
        """The elevation and the river field at some points of the village's zone."""
        samples, _ = self._sample(xs, ys, village)
        return samples[0], samples[-1]

    def _sample(self, xs: Ints, ys: Ints, village: Village) -> tuple[Ints, int]:
        sampled = self._noise.sample(np.append(xs, village.x), np.append(ys, village.y))
        at_village, samples = sampled[:, -1], sampled[:, :-1]
        # Pushing the field further from zero round the village keeps the river out of it.
        nearness = np.maximum(0, RIVER_DETOUR**2 - (xs - village.x) ** 2 - (ys - village.y) ** 2)
        push = 70 * LEVEL * nearness**2 // RIVER_DETOUR**4
        samples[-1] += push if at_village[-1] > 0 else -push
        return samples, int(at_village[0])


def _signed_distance_to_zero(grid: Ints) -> Ints:
    """Dividing by the slope gives rivers an even width, where a threshold would give pools and threads."""
    here = grid[:-1, :-1]
    east, south = abs(grid[:-1, 1:] - here), abs(grid[1:, :-1] - here)
    slope = np.maximum(east, south) + np.minimum(east, south) // 3 + LEVEL
    distance: Ints = np.clip(
        here * SPACING * LEVEL // slope, -RIVER_DISTANCE_CAP * LEVEL, RIVER_DISTANCE_CAP * LEVEL
    )
    return distance
