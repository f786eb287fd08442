"""Forwards to the new homes, until every importer has moved."""

from shard.games.greed.content.checks.reload import LAND_FIELDS as LAND_FIELDS
from shard.games.greed.content.checks.reload import LAND_FILES as LAND_FILES
from shard.games.greed.content.checks.reload import SAVED_BY_KEY as SAVED_BY_KEY
from shard.games.greed.content.checks.reload import SEAMS as SEAMS
from shard.games.greed.content.checks.reload import incompatibilities as incompatibilities

__all__ = ["LAND_FIELDS", "LAND_FILES", "SAVED_BY_KEY", "SEAMS", "incompatibilities"]
