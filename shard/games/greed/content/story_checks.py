"""Forwards to the new homes, until every importer has moved."""

from shard.games.greed.content.checks.story import EFFECT_OF_SUBJECT as EFFECT_OF_SUBJECT
from shard.games.greed.content.checks.story import EFFECTS_USING_FIELD as EFFECTS_USING_FIELD
from shard.games.greed.content.checks.story import story_problems as broken_story

__all__ = ["EFFECTS_USING_FIELD", "EFFECT_OF_SUBJECT", "broken_story"]
