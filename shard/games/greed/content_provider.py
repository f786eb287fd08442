"""Forwards to the new homes, until every importer has moved."""

from shard.games.greed.content.stored import STORED as STORED
from shard.games.greed.content.stored import content_of as content_of
from shard.games.greed.startup import GreedContentProvider as GreedContentProvider

__all__ = ["STORED", "GreedContentProvider", "content_of"]
