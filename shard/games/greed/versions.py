"""Forwards to the new homes, until every importer has moved."""

from shard.games.greed.worldgen.version import GENERATOR_VERSION as GENERATOR_VERSION
from shard.games.greed.worldgen.version import check_generator as check_generator

__all__ = ["GENERATOR_VERSION", "check_generator"]
