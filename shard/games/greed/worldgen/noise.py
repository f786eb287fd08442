"""Gradient noise in fixed point. All octaves share one pass, since a numpy call costs more than its work."""

from collections.abc import Sequence
from itertools import accumulate, cycle
from typing import NamedTuple

import numpy as np

from shard.games.greed.worldgen.dice import Dice, Purpose
from shard.games.greed.worldgen.geometry import Ints

FRACTION_BITS = 16
ONE = 1 << FRACTION_BITS
SLOPE_BITS = 7
LEVEL = 1 << 8  # One noise level, as land.toml counts them.

# Pythagorean triples turn each octave's lattice another way, so that no grid shows.
ROTATIONS = ((4, 3, 5), (5, 12, 13), (15, 8, 17), (20, 21, 29), (24, 7, 25))


class Octave(NamedTuple):
    wavelength: int
    amplitude: int  # In levels. The standard deviation is about a fifth of it.


class Noise:
    """Several independent fields, each a sum of octaves."""

    def __init__(self, seed: int, fields: Sequence[Sequence[Octave]]) -> None:
        octaves = [octave for field in fields for octave in field]
        self._first_octaves = [0, *accumulate(len(field) for field in fields[:-1])]
        rows = []
        for index, (octave, (cos, sin, length)) in enumerate(zip(octaves, cycle(ROTATIONS))):
            scale = length * octave.wavelength
            offsets = [Dice(seed, Purpose.NOISE, index, axis).below(ONE << 30) for axis in range(2)]
            rows.append((cos * ONE // scale, sin * ONE // scale, *offsets, octave.amplitude))
        columns = np.array(rows, dtype=np.int64).T[:, :, None]
        self._cos, self._sin, self._u_offset, self._v_offset, self._amplitude = columns

    def sample(self, xs: Ints, ys: Ints) -> Ints:
        """Each field's values, as one row, at the points in two flat arrays."""
        u = xs * self._cos + ys * self._sin + self._u_offset
        v = ys * self._cos - xs * self._sin + self._v_offset
        u_sides = np.stack((u, u + ONE))[None, :] >> FRACTION_BITS
        v_sides = np.stack((v, v + ONE))[:, None] >> FRACTION_BITS
        slope_u, slope_v = _slopes(u_sides, v_sides)
        corners = slope_u * (u - (u_sides << FRACTION_BITS)) + slope_v * (v - (v_sides << FRACTION_BITS))
        edges = _blend(corners[0], corners[1], v & ONE - 1)
        octaves = _blend(edges[0], edges[1], u & ONE - 1) * self._amplitude
        fields: Ints = np.add.reduceat(octaves, self._first_octaves)
        return fields * LEVEL >> FRACTION_BITS + SLOPE_BITS


def ease(fraction: Ints) -> Ints:
    """Map 0..ONE onto itself, flat at both ends."""
    return fraction * fraction * (3 * ONE - 2 * fraction) >> 2 * FRACTION_BITS


def _blend(start: Ints, end: Ints, fraction: Ints) -> Ints:
    return start + ((end - start) * ease(fraction) >> FRACTION_BITS)


def _slopes(u: Ints, v: Ints) -> tuple[Ints, Ints]:
    """Two hashed numbers from -128 to 127 for each lattice point. The products wrap on purpose."""
    bits = u * 0x5851F42D4C957F2D ^ v * 0x2545F4914F6CDD1D
    bits ^= bits >> 29
    bits *= 0x369DEA0F31A53F85
    return bits >> 56, bits << 8 >> 56
