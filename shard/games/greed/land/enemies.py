"""Places hostile units: at most one in each small cell, so they spread evenly and never share a tile."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, product

from shard.games.greed.content import Content, Enemy, Tile
from shard.games.greed.land.dice import Dice, Purpose
from shard.games.greed.land.grid import Area, Bytes, Ints
from shard.games.greed.land.plan import CHUNK_SIDE, UnitSpawn
from shard.games.greed.land.villages import VillageMap

CELL_SIDE = 8
VIEW_TILES = 25 * 25


class Enemies:
    def __init__(self, seed: int, villages: VillageMap, content: Content) -> None:
        self._seed = seed
        self._villages = villages
        self._danger = content.land.danger
        self._max_level = content.rules.max_level
        self._kinds_on_tile = [_kinds_on(tile, content) for tile in content.tiles.values()]

    def place(self, area: Area, tiles: Bytes, from_village: Ints) -> Iterator[UnitSpawn]:
        for cell_y, cell_x in product(range(0, CHUNK_SIDE, CELL_SIDE), repeat=2):
            dice = Dice(self._seed, Purpose.ENEMY, area.left + cell_x, area.top + cell_y)
            if dice.below(VIEW_TILES) >= self._danger.enemies_per_view * CELL_SIDE**2:
                continue
            column, row = cell_x + dice.below(CELL_SIDE), cell_y + dice.below(CELL_SIDE)
            if not dice.chance(self._presence_percent(from_village.item(row, column))):
                continue
            x, y = area.left + column, area.top + row
            distance = self._villages.distance_from_start(x, y)
            if kind := self._pick_kind(dice, tiles.item(row, column), distance):
                level = min(1 + distance // self._danger.tiles_per_level, self._max_level)
                yield UnitSpawn(x, y, kind, level, 90)

    def _presence_percent(self, from_village: int) -> int:
        if from_village <= self._danger.empty_radius:
            return 0
        return self._danger.thin_percent if from_village <= self._danger.thin_radius else 100

    def _pick_kind(self, dice: Dice, tile: int, distance: int) -> str | None:
        kinds = [
            (key, kind)
            for key, kind in self._kinds_on_tile[tile]
            if kind.min_distance <= distance <= kind.max_distance
        ]
        if not kinds:
            return None
        totals = list(accumulate(kind.weight for _, kind in kinds))
        return kinds[bisect_right(totals, dice.below(totals[-1]))][0]


def _kinds_on(tile: Tile, content: Content) -> list[tuple[str, Enemy]]:
    if tile.safe:
        return []
    return [
        (key, kind)
        for key, kind in content.enemies.items()
        if tile.surface in content.bases[kind.base].crosses
    ]
