"""Forwards to the new homes, until every importer has moved."""

from shard.games.greed.content.stored import read_content_version as read_content_version
from shard.games.greed.content.stored import read_stored_content as read_stored_content
from shard.games.greed.startup import Settings as Settings
from shard.games.greed.startup import check_stored_plan as check_stored_plan
from shard.games.greed.startup import lay_out as lay_out
from shard.games.greed.startup import prepare_shard as prepare_shard
from shard.games.greed.startup import propose_plan as propose_plan
from shard.games.greed.startup import read_plan as read_plan

__all__ = [
    "Settings",
    "check_stored_plan",
    "lay_out",
    "prepare_shard",
    "propose_plan",
    "read_content_version",
    "read_plan",
    "read_stored_content",
]
