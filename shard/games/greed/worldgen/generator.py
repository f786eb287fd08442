"""Makes the `Land` of a terrain, a seed and a size."""

from core_ext.engine.engine import ZONE_SIDE
from shard.games.greed.content import Content
from shard.games.greed.limits import MAX_WORLD_SIZE, MIN_WORLD_SIZE
from shard.games.greed.worldgen.land import Land
from shard.games.greed.worldgen.open_land import OpenLand
from shard.games.greed.worldgen.wild_land import WildLand
from shard.games.greed.worldgen.world_plan import TerrainKind

SMALLEST_SIZES = {"wild": 2 * ZONE_SIDE, "open": MIN_WORLD_SIZE}


def make_land(terrain: TerrainKind, seed: int, size: int, content: Content) -> Land:
    """Raises ValueError for a terrain, seed or size that cannot be generated."""
    if terrain not in SMALLEST_SIZES:
        raise ValueError(f"the terrain must be {' or '.join(SMALLEST_SIZES)}, not {terrain!r}")
    if not 0 <= seed < 2**63:
        raise ValueError(f"the seed must be from 0 to {2**63 - 1}, not {seed}")
    if problem := size_problem(terrain, size):
        raise ValueError(problem)
    return OpenLand(seed, size, content) if terrain == "open" else WildLand(seed, size, content)


def size_problem(terrain: TerrainKind, size: int) -> str | None:
    smallest, step = SMALLEST_SIZES[terrain], ZONE_SIDE if terrain == "wild" else 1
    if size in range(smallest, MAX_WORLD_SIZE + 1, step):
        return None
    needed = f"a multiple of {step}" if step > 1 else "a size"
    return f"{terrain} terrain needs {needed} from {smallest} to {MAX_WORLD_SIZE}"
