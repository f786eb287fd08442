"""Forwards to the new homes, until every importer has moved."""

from core_ext.engine.engine import CHUNK_SIDE as CHUNK_SIDE
from core_ext.engine.engine import ZONE_SIDE as ZONE_SIDE
from shard.games.greed.limits import MAX_HEIGHT as MAX_HEIGHT
from shard.games.greed.worldgen.land import CacheSpawn as CacheSpawn
from shard.games.greed.worldgen.land import ChunkPlan as ChunkPlan
from shard.games.greed.worldgen.land import Land as Land
from shard.games.greed.worldgen.land import Spawn as Spawn
from shard.games.greed.worldgen.land import TriggerSpawn as TriggerSpawn
from shard.games.greed.worldgen.land import UnitSpawn as UnitSpawn

__all__ = [
    "CHUNK_SIDE",
    "MAX_HEIGHT",
    "ZONE_SIDE",
    "CacheSpawn",
    "ChunkPlan",
    "Land",
    "Spawn",
    "TriggerSpawn",
    "UnitSpawn",
]
