"""A flat, empty plain for benchmarks."""

import numpy as np

from shard.games.greed.content import Content
from shard.games.greed.worldgen.dice import Dice, Purpose
from shard.games.greed.worldgen.geometry import area_of, tile_positions
from shard.games.greed.worldgen.land import ChunkPlan, HoldingSite, ScatteredSite, VillageInfo


class OpenLand:
    def __init__(self, seed: int, size: int, content: Content) -> None:
        self._seed = seed
        self._size = size
        positions = tile_positions(content)
        self._ground = positions[content.land.tiles.open_ground]
        self._edge = positions[content.land.tiles.world_edge]

    def chunk(self, chunk_x: int, chunk_y: int) -> ChunkPlan:
        _, _, xs, ys = area_of(chunk_x, chunk_y)
        inside = (xs >= 0) & (xs < self._size) & (ys >= 0) & (ys < self._size)
        tiles = np.where(inside, self._ground, self._edge).astype(np.uint8)
        return ChunkPlan(tiles.tobytes(), bytes(tiles.size), (), ())

    def start_for(self, account: int) -> tuple[int, int]:
        dice = Dice(self._seed, Purpose.START, account)
        return dice.below(self._size), dice.below(self._size)

    def nearest_village(self, x: int, y: int) -> tuple[int, int]:
        return self._size // 2, self._size // 2

    def locate(self, subject: str, x: int, y: int) -> tuple[int, int] | None:
        return None

    def village_at(self, x: int, y: int) -> VillageInfo | None:
        return None

    def holding_sites(self, x: int, y: int) -> list[HoldingSite]:
        return []

    def scattered_sites(self, x: int, y: int) -> list[ScatteredSite]:
        return []

    def carrier_route(self, number: int) -> None:
        return None

    def place_name(self, x: int, y: int) -> str:
        return "the Plain"
