"""Forwards to the new homes, until every importer has moved."""

from shard.games.greed.content.schema.encounters import Enemy as Enemy
from shard.games.greed.content.schema.encounters import Find as Find
from shard.games.greed.content.schema.encounters import Loot as Loot
from shard.games.greed.content.schema.encounters import Shop as Shop
from shard.games.greed.content.schema.encounters import Trigger as Trigger
from shard.games.greed.content.schema.story import Choice as Choice
from shard.games.greed.content.schema.story import Quest as Quest
from shard.games.greed.content.schema.story import QuestAction as Deed
from shard.games.greed.content.schema.story import QuestStep as QuestStep
from shard.games.greed.content.schema.story import Speech as Speech

__all__ = ["Choice", "Deed", "Enemy", "Find", "Loot", "Quest", "QuestStep", "Shop", "Speech", "Trigger"]
