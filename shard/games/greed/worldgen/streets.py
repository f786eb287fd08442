"""The inside of a village: two streets that cross on a square, and houses with lanes all round them."""

from functools import lru_cache
from itertools import product

import numpy as np

from shard.games.greed.content import Content
from shard.games.greed.worldgen.dice import Dice, Purpose
from shard.games.greed.worldgen.geometry import Area, Bytes, tile_positions
from shard.games.greed.worldgen.residents import Residents, monument_offsets
from shard.games.greed.worldgen.roads import HALF_WIDTH
from shard.games.greed.worldgen.terrain import Distances
from shard.games.greed.worldgen.villages import Village

SQUARE_REACH = 4
FIRST_PLOT = HALF_WIDTH + 2
PLOT_SIDE = 3
PLOT_PITCH = PLOT_SIDE + 2
FIELD_PITCH = 7
FIELD_PERCENT = 55
FARMLAND = 14  # Tiles from the village within which its fields lie.
CACHED_VILLAGES = 256


class Streets:
    def __init__(self, seed: int, residents: Residents, content: Content) -> None:
        self._residents = residents
        self._seed = seed
        self._settings = content.land.villages
        self._has_monuments = content.additions is not None
        positions, roles = tile_positions(content), content.land.tiles
        self._ground = positions[roles.village_ground]
        self._street = positions[roles.village_street]
        self._house = positions[roles.house]
        self._crops = positions[roles.crops]
        self._is_arable = np.isin(
            list(content.tiles), [each.ground for each in content.land.regions.values()]
        )
        self._farmland = lru_cache(CACHED_VILLAGES)(self._lay_out_farmland)
        self._layout = lru_cache(CACHED_VILLAGES)(self._lay_out)
        self.starting_spots = lru_cache(CACHED_VILLAGES)(self._find_starting_spots)

    def build(self, village: Village, area: Area, distances: Distances, tiles: Bytes) -> Bytes:
        """A chunk's tiles with whatever it holds of the village and its fields."""
        if distances.village.min() > FARMLAND:
            return tiles
        sown = _in_chunk(self._farmland(village), village, area) & self._is_arable[tiles]
        sown &= np.minimum(distances.road, distances.site - 2) > 1
        tiles = np.where(sown, np.uint8(self._crops), tiles)
        return np.where(distances.village <= 0, _in_chunk(self._layout(village), village, area), tiles)

    def _lay_out_farmland(self, village: Village) -> Bytes:
        reach = village.radius + FARMLAND
        sown = np.zeros((2 * reach + 1, 2 * reach + 1), dtype=np.uint8)
        plots = range(FIRST_PLOT, reach - FIELD_PITCH + 2, FIELD_PITCH)
        for plot_x, plot_y, east, south in product(plots, plots, (-1, 1), (-1, 1)):
            if Dice(self._seed, Purpose.FIELD, village.x + east * plot_x, village.y + south * plot_y).chance(
                FIELD_PERCENT
            ):
                xs = east * (plot_x + np.arange(FIELD_PITCH - 1))[None, :]
                ys = south * (plot_y + np.arange(FIELD_PITCH - 1))[:, None]
                outside = village.tiles_outside(village.x + xs, village.y + ys)
                if outside.max() <= FARMLAND:
                    sown[reach + ys, reach + xs] = outside > 1
        return sown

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
        for resident in self._residents.in_zone(village.zone):
            spots.remove((resident.x, resident.y))
        for east, south in monument_offsets(village.radius) if self._has_monuments else ():
            spots.remove((village.x + east, village.y + south))

        def rank(spot: tuple[int, int]) -> tuple[int, int]:
            x, y = spot
            return (x - village.x) % 2 + (y - village.y) % 2, village.squared_distance(x, y)

        return sorted(spots, key=rank)


def _in_chunk(square: Bytes, village: Village, area: Area) -> Bytes:
    """A chunk's part of a square centred on the village. Beyond the square, its rim repeats."""
    reach = len(square) // 2
    rows = np.clip(area.ys - village.y, -reach, reach) + reach
    return square[rows, np.clip(area.xs - village.x, -reach, reach) + reach]
