"""The inside of a village: two streets that cross on a square, and houses with lanes all round them."""

from functools import lru_cache
from itertools import product

import numpy as np

from shard.games.greed.content import Content
from shard.games.greed.land.dice import Dice, Purpose
from shard.games.greed.land.grid import Area, Bytes, tile_positions
from shard.games.greed.land.plan import TriggerSpawn
from shard.games.greed.land.roads import HALF_WIDTH
from shard.games.greed.land.villages import Village

SQUARE_REACH = 4
PAD_OFFSET = 3  # On the square, clear of both streets.
FIRST_PLOT = HALF_WIDTH + 2
PLOT_SIDE = 3
PLOT_PITCH = PLOT_SIDE + 2
CACHED_VILLAGES = 256


class Streets:
    def __init__(self, seed: int, content: Content) -> None:
        self._seed = seed
        self._settings = content.land.villages
        positions, roles = tile_positions(content), content.land.tiles
        self._ground = positions[roles.village_ground]
        self._street = positions[roles.village_street]
        self._house = positions[roles.house]
        self._layout = lru_cache(CACHED_VILLAGES)(self._lay_out)
        self.starting_spots = lru_cache(CACHED_VILLAGES)(self._find_starting_spots)

    def tiles(self, village: Village, area: Area) -> Bytes:
        """A chunk's tiles, valid only inside the village."""
        rows = np.clip(area.ys - village.y, -village.radius, village.radius) + village.radius
        columns = np.clip(area.xs - village.x, -village.radius, village.radius) + village.radius
        return self._layout(village)[rows, columns]

    def repair_pad(self, village: Village) -> TriggerSpawn:
        return TriggerSpawn(village.x + PAD_OFFSET, village.y - PAD_OFFSET, self._settings.repair_trigger)

    def _lay_out(self, village: Village) -> Bytes:
        radius = village.radius
        down, across = abs(np.indices((2 * radius + 1, 2 * radius + 1)) - radius)
        paved = (np.minimum(across, down) <= HALF_WIDTH) | (np.maximum(across, down) <= SQUARE_REACH)
        layout = np.where(paved, self._street, self._ground).astype(np.uint8)
        plots = range(FIRST_PLOT, radius, PLOT_PITCH)
        for plot_x, plot_y, east, south in product(plots, plots, (-1, 1), (-1, 1)):
            dice = Dice(self._seed, Purpose.HOUSE, village.x + east * plot_x, village.y + south * plot_y)
            if max(plot_x, plot_y) <= SQUARE_REACH or not dice.chance(self._settings.house_percent):
                continue
            xs = east * (plot_x + np.arange(PLOT_SIDE - dice.below(2)))[None, :]
            ys = south * (plot_y + np.arange(PLOT_SIDE - dice.below(2)))[:, None]
            # A margin of safe ground leads round every house, whatever lies outside the village.
            if village.tiles_outside(village.x + xs, village.y + ys).max() < -1:
                layout[radius + ys, radius + xs] = self._house
        return layout

    def _find_starting_spots(self, village: Village) -> list[tuple[int, int]]:
        """Every free tile, from the centre outwards. Alternate ones come first, so nobody starts boxed in."""
        left, top = village.x - village.radius, village.y - village.radius
        rows, columns = np.nonzero(self._layout(village) != self._house)
        xs, ys = left + columns, top + rows
        inside = village.tiles_outside(xs, ys) <= 0
        spots = list(zip(xs[inside].tolist(), ys[inside].tolist(), strict=True))
        pad = self.repair_pad(village)
        spots.remove((pad.x, pad.y))

        def order(spot: tuple[int, int]) -> tuple[int, int]:
            x, y = spot
            return (x - village.x) % 2 + (y - village.y) % 2, village.squared_distance(x, y)

        return sorted(spots, key=order)
