"""Forwards to the new homes, until every importer has moved."""

from shard.games.greed.worldgen.wild_land import Landmark as Landmark
from shard.games.greed.worldgen.wild_land import WildLand as WildLand

__all__ = ["Landmark", "WildLand"]
