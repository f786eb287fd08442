"""Forwards to the new homes, until every importer has moved."""

from shard.games.greed.content.catalog import SHOWN as SHOWN
from shard.games.greed.content.catalog import encode_catalog as encode_catalog

__all__ = ["SHOWN", "encode_catalog"]
