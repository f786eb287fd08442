"""A site's map as arrays, which can be rotated to face a road and placed anywhere."""

from typing import NamedTuple

import numpy as np

from shard.games.greed.content import Content
from shard.games.greed.content.checks.sites import Cell, SiteGraph, flag_cell
from shard.games.greed.content.schema.sites import Site
from shard.games.greed.worldgen.geometry import Area, Box, Bytes, Ints, tile_positions
from shard.games.greed.worldgen.land import CacheSpawn, Spawn, TriggerSpawn, UnitSpawn

BARE = -1
# The way in is at the bottom of a map. Each of these turns it a quarter further, as numpy.rot90 does.
FACINGS = ((0, 1), (1, 0), (0, -1), (-1, 0))


class SiteTemplate:
    def __init__(self, key: str, content: Content) -> None:
        self.site = site = content.sites[key]
        self._key = key
        self._flag = flag_cell(key, content)
        self._content = content
        self._width, self._height = len(site.rows[0]), len(site.rows)
        self.reach = max(self._width, self._height) // 2
        self.layers = np.zeros((2, self._height, self._width), dtype=np.int64)
        self.layers[0] = BARE
        positions, cells = tile_positions(content), list(site.cells(content.marks))
        for x, y, mark in cells:
            tile = mark.tile or site.floor
            self.layers[:, y, x] = positions[tile] if tile else BARE, mark.rise
        graph = SiteGraph(site, content)
        # A world's maps cannot be mended, but its posts can be moved.
        moved = graph.posts_out_of_reach() if content.additions else {}
        self._things = [
            (moved.get((x, y), (x, y)), mark)
            for x, y, mark in cells
            if mark.enemy or mark.trigger or mark.cache
        ]
        self.subjects = {each for _, mark in self._things if (each := mark.enemy or mark.trigger)}
        self._goals = graph.goals()

    def instantiate(
        self, x: int, y: int, facing: tuple[int, int], level: int, elevation: int
    ) -> "PlacedSite":
        east, south = facing

        def in_world(cell: Cell) -> tuple[int, int]:
            right, forward = cell[0] - self._width // 2, cell[1] - self._height // 2
            return x + right * south + forward * east, y + forward * south - right * east

        spawns: list[Spawn] = []
        for cell, mark in self._things:
            own_level = min(max(level + mark.extra_levels, 1), self._content.rules.max_level)
            rebuild_s = mark.rebuild_s or self.site.rebuild_s
            if mark.enemy:
                spawns.append(UnitSpawn(*in_world(cell), mark.enemy, own_level, rebuild_s))
            elif mark.cache:
                spawns.append(CacheSpawn(*in_world(cell), mark.cache, own_level, rebuild_s))
            elif mark.trigger:
                goal = in_world(self._goals[cell]) if mark.link else None
                shuts_s = rebuild_s if self._content.triggers[mark.trigger].effect == "door" else 0
                spawns.append(TriggerSpawn(*in_world(cell), mark.trigger, own_level, goal, shuts_s))
        box = Box.between(in_world((0, 0)), in_world((self._width - 1, self._height - 1)))
        layers = np.rot90(self.layers, FACINGS.index(facing), axes=(1, 2))
        flag = self._flag and in_world(self._flag)
        return PlacedSite(self._key, self.site, box, level, elevation, layers, spawns, flag)

    def entrance(self, x: int, y: int, facing: tuple[int, int]) -> tuple[int, int]:
        """The tile just outside the way in."""
        forward = self._height - self._height // 2
        return x + forward * facing[0], y + forward * facing[1]


class PlacedSite(NamedTuple):
    key: str
    site: Site
    box: Box
    level: int
    elevation: int
    layers: Ints
    spawns: list[Spawn]
    flag: tuple[int, int] | None
    """Where its flag stands, if it is chosen to have one."""

    def build(self, area: Area, tiles: Bytes, heights: Bytes) -> None:
        """Change a chunk, whose ground under the site is already level and clear."""
        rows, columns = np.nonzero(self.box.distance(area) <= 0)
        drawn, rise = self.layers[:, rows + area.top - self.box.top, columns + area.left - self.box.left]
        tiles[rows, columns] = np.where(drawn == BARE, tiles[rows, columns], drawn)
        heights[rows, columns] += rise.astype(np.uint8)
