"""Makes the `Land` of a terrain, a seed and a size."""

from core_ext.engine.engine import ZONE_SIDE
from shard.games.greed.content import Content
from shard.games.greed.limits import MAX_WORLD_SIZE, MIN_WORLD_SIZE
from shard.games.greed.worldgen.land import Land
from shard.games.greed.worldgen.open_land import OpenLand
from shard.games.greed.worldgen.wild_land import WildLand
from shard.games.greed.worldgen.world_plan import TerrainKind


def make_land(terrain: TerrainKind, seed: int, size: int, content: Content) -> Land:
    """Raises ValueError for a terrain, seed or size that cannot be generated."""
    if terrain not in MIN_WORLD_SIZE:
        raise ValueError(f"the terrain must be {' or '.join(MIN_WORLD_SIZE)}, not {terrain!r}")
    if not 0 <= seed < 2**63:
        raise ValueError(f"the seed must be from 0 to {2**63 - 1}, not {seed}")
    if not (smallest := MIN_WORLD_SIZE[terrain]) <= size <= MAX_WORLD_SIZE:
        raise ValueError(
            f"the size of {terrain} land must be from {smallest} to {MAX_WORLD_SIZE}, not {size}"
        )
    if terrain == "open":
        return OpenLand(seed, size, content)
    if size % ZONE_SIDE:
        raise ValueError(f"the size of wild land must be a multiple of {ZONE_SIDE}, not {size}")
    return WildLand(seed, size, content)
