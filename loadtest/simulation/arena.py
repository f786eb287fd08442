"""The land of a simulation: a small battlefield on the corner where four zones meet."""

import random

from core_ext.engine.engine import CHUNK_SIDE, ZONE_SIDE
from shard.games.greed.content import Content
from shard.games.greed.land import ChunkPlan, UnitSpawn

CORNER = ZONE_SIDE
SIZE = CORNER + 2 * CHUNK_SIDE
FIELD_RADIUS = 14
WALL_SHARE = 0.08
HOSTILE_SHARE = 0.045


class Arena:
    def __init__(self, seed: int, content: Content) -> None:
        self._seed = seed
        tiles = list(content.tiles)
        self._ground = tiles.index(content.land.tiles.open_ground)
        self._wall = tiles.index(content.land.tiles.world_edge)
        self._enemies = [
            key
            for key, each in content.enemies.items()
            if each.weight and "ground" in content.bases[each.base].crosses
        ]

    def chunk(self, chunk_x: int, chunk_y: int) -> ChunkPlan:
        rng = random.Random(f"{self._seed} {chunk_x} {chunk_y}")
        tiles = bytearray([self._ground]) * CHUNK_SIDE**2
        units = []
        for index in range(len(tiles)):
            x, y = chunk_x * CHUNK_SIDE + index % CHUNK_SIDE, chunk_y * CHUNK_SIDE + index // CHUNK_SIDE
            if max(abs(x - CORNER), abs(y - CORNER)) > FIELD_RADIUS:
                continue
            if (roll := rng.random()) < WALL_SHARE:
                tiles[index] = self._wall
            elif roll < WALL_SHARE + HOSTILE_SHARE:
                units.append(UnitSpawn(x, y, rng.choice(self._enemies), 1))
        return ChunkPlan(bytes(tiles), bytes(len(tiles)), tuple(units), ())

    def start_for(self, account: int) -> tuple[int, int]:
        return CORNER - 3 + account * 5 % 7, CORNER - 3 + account * 3 % 7

    def nearest_village(self, x: int, y: int) -> tuple[int, int]:
        return self.start_for(x + y)

    def locate(self, subject: str, x: int, y: int) -> tuple[int, int] | None:
        return None

    def place_name(self, x: int, y: int) -> str:
        return "the corner"
