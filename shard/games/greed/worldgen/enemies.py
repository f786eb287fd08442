"""Places hostile units in the open: at most one in each small cell, so they spread evenly."""

from collections.abc import Iterator
from itertools import product

from core_ext.engine.engine import CHUNK_SIDE
from shard.games.greed.content import Content
from shard.games.greed.content.schema.encounters import Enemy
from shard.games.greed.content.schema.mechanics import Tile
from shard.games.greed.worldgen.dice import Dice, Purpose
from shard.games.greed.worldgen.geometry import Area, Bytes
from shard.games.greed.worldgen.land import UnitSpawn
from shard.games.greed.worldgen.terrain import Distances
from shard.games.greed.worldgen.villages import VillageMap

CELL_SIDE = 8
VIEW_TILES = 25 * 25
SITE_CLEARANCE = 5  # A site's fight is the one that its map shows.


class Enemies:
    def __init__(self, seed: int, villages: VillageMap, content: Content) -> None:
        self._seed = seed
        self._villages = villages
        self._danger = content.land.danger
        self._max_level = content.rules.max_level
        self._kinds_on_tile = [_kinds_on(tile, content) for tile in content.tiles.values()]

    def place(self, area: Area, tiles: Bytes, distances: Distances) -> Iterator[UnitSpawn]:
        for cell_y, cell_x in product(range(0, CHUNK_SIDE, CELL_SIDE), repeat=2):
            dice = Dice(self._seed, Purpose.ENEMY, area.left + cell_x, area.top + cell_y)
            if dice.below(VIEW_TILES) >= self._danger.enemies_per_view * CELL_SIDE**2:
                continue
            column, row = cell_x + dice.below(CELL_SIDE), cell_y + dice.below(CELL_SIDE)
            if not dice.chance(self._presence_percent(distances, row, column)):
                continue
            x, y = area.left + column, area.top + row
            distance = self._villages.distance_from_start(x, y)
            from_road = distances.road.item(row, column)
            if kind := self.pick_kind(dice, tiles.item(row, column), distance, from_road):
                yield self.spawn(x, y, kind, distance)

    def spawn(self, x: int, y: int, kind: str, distance: int, extra_levels: int = 0) -> UnitSpawn:
        level = min(max(self._villages.level_at_distance(distance) + extra_levels, 1), self._max_level)
        rebuild_s = self._danger.rebuild_s + (level - 1) * self._danger.rebuild_s_per_level
        return UnitSpawn(x, y, kind, level, rebuild_s)

    def _presence_percent(self, distances: Distances, row: int, column: int) -> int:
        from_village = distances.village.item(row, column)
        if from_village <= self._danger.empty_radius or distances.site.item(row, column) <= SITE_CLEARANCE:
            return 0
        percent = self._danger.thin_percent if from_village <= self._danger.thin_radius else 100
        by_road = distances.road.item(row, column) <= self._danger.road_radius
        return min(percent, self._danger.road_percent) if by_road else percent

    def pick_kind(
        self, dice: Dice, tile: int, distance: int, from_road: int = 0, *, is_alone: bool = True
    ) -> str | None:
        """One that is not alone carries no others, or a few would make an army."""
        kinds = [
            (key, kind.weight)
            for key, kind in self._kinds_on_tile[tile]
            if kind.min_distance <= distance <= kind.max_distance
            and (kind.road_radius is None or from_road <= kind.road_radius)
            and (is_alone or not kind.carries)
        ]
        return kinds[dice.weighted([weight for _, weight in kinds])][0] if kinds else None


def _kinds_on(tile: Tile, content: Content) -> list[tuple[str, Enemy]]:
    return [
        (key, kind)
        for key, kind in content.enemies.items()
        if kind.weight and not tile.safe and tile.surface in content.bases[kind.base].crosses
    ]
