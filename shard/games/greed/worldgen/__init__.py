"""Forwards to the new homes, until every importer has moved."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shard.games.greed.limits import MAX_WORLD_SIZE as MAX_SIZE
    from shard.games.greed.limits import MIN_WORLD_SIZE as MIN_SIZE
    from shard.games.greed.worldgen.generator import make_land as make_land
    from shard.games.greed.worldgen.land import CacheSpawn as CacheSpawn
    from shard.games.greed.worldgen.land import ChunkPlan as ChunkPlan
    from shard.games.greed.worldgen.land import Land as Land
    from shard.games.greed.worldgen.land import TriggerSpawn as TriggerSpawn
    from shard.games.greed.worldgen.land import UnitSpawn as UnitSpawn
    from shard.games.greed.worldgen.version import GENERATOR_VERSION as GENERATOR_VERSION
else:

    def __getattr__(name: str) -> object:
        homes = {
            "make_land": ("shard.games.greed.worldgen.generator", "make_land"),
            "MAX_SIZE": ("shard.games.greed.limits", "MAX_WORLD_SIZE"),
            "GENERATOR_VERSION": ("shard.games.greed.worldgen.version", "GENERATOR_VERSION"),
            "MIN_SIZE": ("shard.games.greed.limits", "MIN_WORLD_SIZE"),
            "CacheSpawn": ("shard.games.greed.worldgen.land", "CacheSpawn"),
            "ChunkPlan": ("shard.games.greed.worldgen.land", "ChunkPlan"),
            "Land": ("shard.games.greed.worldgen.land", "Land"),
            "TriggerSpawn": ("shard.games.greed.worldgen.land", "TriggerSpawn"),
            "UnitSpawn": ("shard.games.greed.worldgen.land", "UnitSpawn"),
        }
        if name not in homes:
            raise AttributeError(name)
        return getattr(import_module(homes[name][0]), homes[name][1])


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
