"""Forwards to the new homes, until every importer has moved."""

from protocol.greed import NAME as NAME
from shard.games.greed.limits import DEFAULT_WORLD_SIZE as DEFAULT_SIZE
from shard.games.greed.worldgen.world_plan import Terrain as Terrain
from shard.games.greed.worldgen.world_plan import WorldPlan as WorldPlan

__all__ = ["DEFAULT_SIZE", "NAME", "Terrain", "WorldPlan"]
