"""Forwards to the new homes, until every importer has moved."""

from shard.games.greed.content.blueprints import Blueprint as Design
from shard.games.greed.content.blueprints import credits_in as credits_in
from shard.games.greed.content.blueprints import of_chunk as of_chunk
from shard.games.greed.content.blueprints import of_enemy as of_enemy
from shard.games.greed.content.blueprints import of_finds as of_finds
from shard.games.greed.content.blueprints import of_loot as of_loot

__all__ = ["Design", "credits_in", "of_chunk", "of_enemy", "of_finds", "of_loot"]
