"""The land of a simulation: a small battlefield on the corner where four zones meet.

It is strewn with caches and enemies that soon come back. Players may fight in its south, and a village lies
across the border in its north.
"""

import random
from functools import cache

from core_ext.engine.engine import CHUNK_SIDE, ZONE_SIDE
from shard.games.greed.content import Content, load_content
from shard.games.greed.content.schema.encounters import Find, Loot
from shard.games.greed.worldgen.land import (
    CacheSpawn,
    ChunkPlan,
    HoldingSite,
    ScatteredSite,
    TriggerSpawn,
    UnitSpawn,
    VillageInfo,
)

CORNER = ZONE_SIDE
SIZE = CORNER + 2 * CHUNK_SIDE
FIELD_RADIUS = 12
WALL_SHARE = 0.08
HOSTILE_SHARE = 0.035
CACHE_RADIUS = 5
CACHE_SHARE = 0.18
REBUILD_S = 4
# These three are measured from the corner.
VILLAGE = range(-6, 3), range(-6, -2)
TRIGGERS = {
    (-2, -5): "shop",
    (-4, -4): "person",
    (1, -5): "shop",
    (-5, -6): "teleporter",
    (2, -4): "teleporter",
}
CHEST = (2, 1)

# Many small kinds, since the oracle reads every spawner at each commit.
_CACHES = 25


@cache
def corner_content() -> Content:
    """The shipped content, with caches of every item, and no long waits."""
    content = load_content()
    items = [Find(item=key, percent=60) for key in content.items]
    units = [
        Find(base=each.base, turret=each.turret, percent=90)
        for each in map(content.enemies.__getitem__, _land_enemies(content))
    ]
    caches = {
        f"corner_{number}": Loot(
            credits_per_level=40, finds=(units[number::_CACHES] + items[number::_CACHES])
        )
        for number in range(_CACHES)
    }
    rules = content.rules.model_copy(
        update={"shield_s": 2, "duel_s": 2, "reserved_s": 3, "reach_levels": [1, 1]}
    )
    return content.model_copy(update={"loot": content.loot | caches, "rules": rules})


def _land_enemies(content: Content) -> list[str]:
    return [
        key
        for key, each in content.enemies.items()
        if each.weight and "ground" in content.bases[each.base].crosses
    ]


class CornerLand:
    def __init__(self, seed: int, content: Content) -> None:
        self._seed = seed
        self._content = content
        tiles = list(content.tiles)
        self._ground = tiles.index(content.land.tiles.open_ground)
        self._wall = tiles.index(content.land.tiles.world_edge)
        self._village = tiles.index(content.land.tiles.village_ground)
        self._wilds = next(
            row for row, tile in enumerate(content.tiles.values()) if tile.wild and tile.surface == "ground"
        )
        self._enemies = _land_enemies(content)

    def chunk(self, chunk_x: int, chunk_y: int) -> ChunkPlan:
        rng = random.Random(f"{self._seed} {chunk_x} {chunk_y}")
        tiles = bytearray([self._ground]) * CHUNK_SIDE**2
        units, triggers, caches = [], [], []
        for index in range(len(tiles)):
            x, y = chunk_x * CHUNK_SIDE + index % CHUNK_SIDE, chunk_y * CHUNK_SIDE + index // CHUNK_SIDE
            east, south = x - CORNER, y - CORNER
            if (distance := max(abs(east), abs(south))) > FIELD_RADIUS:
                continue
            tiles[index] = self._wilds if south > 0 else self._ground
            if east in VILLAGE[0] and south in VILLAGE[1]:
                tiles[index] = self._village
                if effect := TRIGGERS.get((east, south)):
                    triggers.append(TriggerSpawn(x, y, self._any_trigger(effect, rng)))
            elif (east, south) == CHEST:
                triggers.append(TriggerSpawn(x, y, self._any_trigger("chest", rng)))
            elif (roll := rng.random()) < WALL_SHARE:
                tiles[index] = self._wall
            elif roll < WALL_SHARE + HOSTILE_SHARE:
                units.append(UnitSpawn(x, y, rng.choice(self._enemies), 1, rng.choice((0, REBUILD_S))))
            elif roll > 1 - CACHE_SHARE and distance <= CACHE_RADIUS:
                caches.append(CacheSpawn(x, y, f"corner_{rng.randrange(_CACHES)}", 1, REBUILD_S))
        return ChunkPlan(bytes(tiles), bytes(len(tiles)), tuple(units), tuple(triggers), tuple(caches))

    def _any_trigger(self, effect: str, rng: random.Random) -> str:
        return rng.choice([key for key, each in self._content.triggers.items() if each.effect == effect])

    def start_for(self, account: int) -> tuple[int, int]:
        return CORNER - 3 + account * 5 % 7, CORNER - 3 + account * 3 % 7

    def nearest_village(self, x: int, y: int) -> tuple[int, int]:
        return CORNER - 3 + (x + y) % 5, CORNER - 3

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
        return "the corner"
