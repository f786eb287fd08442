"""The world generator: any chunk follows from the seed, the size and the content, in integers only."""

from typing import Literal

from shard.games.greed.content import Content
from shard.games.greed.versions import GENERATOR_VERSION
from shard.games.greed.worldgen.open import OpenLand
from shard.games.greed.worldgen.plan import ZONE_SIDE, CacheSpawn, ChunkPlan, Land, TriggerSpawn, UnitSpawn
from shard.games.greed.worldgen.wild import WildLand

__all__ = [
    "GENERATOR_VERSION",
    "MAX_SIZE",
    "MIN_SIZE",
    "CacheSpawn",
    "ChunkPlan",
    "Land",
    "TriggerSpawn",
    "UnitSpawn",
    "make_land",
]

MIN_SIZE: dict[str, int] = {"wild": 2 * ZONE_SIDE, "open": 16}
MAX_SIZE = 65536


def make_land(terrain: Literal["wild", "open"], seed: int, size: int, content: Content) -> Land:
    """Raises ValueError for a terrain, seed or size that cannot be generated."""
    if terrain not in MIN_SIZE:
        raise ValueError(f"the terrain must be {' or '.join(MIN_SIZE)}, not {terrain!r}")
    if not 0 <= seed < 2**63:
        raise ValueError(f"the seed must be from 0 to {2**63 - 1}, not {seed}")
    if not MIN_SIZE[terrain] <= size <= MAX_SIZE:
        raise ValueError(
            f"the size of {terrain} land must be from {MIN_SIZE[terrain]} to {MAX_SIZE}, not {size}"
        )
    if terrain == "open":
        return OpenLand(seed, size, content)
    if size % ZONE_SIDE:
        raise ValueError(f"the size of wild land must be a multiple of {ZONE_SIDE}, not {size}")
    return WildLand(seed, size, content)
