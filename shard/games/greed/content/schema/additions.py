"""The settings in additions.toml."""

from pydantic import Field

from shard.games.greed.content.schema import keys
from shard.games.greed.content.schema.fields import Distance, Key, Level, Model, Table
from shard.games.greed.limits import MAX_DISTANCE


class Flags(Model):
    """Its keys need not be in `Content.sites`, which is the world's own and cannot change."""

    sites: list[Key] = Field(max_length=255)
    stand_ins: list[Key] = Field(max_length=255)
    min_level: Level


class RoadEvent(Model):
    weight: int = Field(ge=0, le=1_000)
    min_distance: Distance = 0
    max_distance: Distance = MAX_DISTANCE
    trigger: keys.Trigger | None = None
    enemies: int = Field(default=0, ge=0, le=6)
    """How many, of the kinds that roam there."""
    posts: list[keys.Enemy] = Field(default=[], max_length=2)
    """Enemies of just these kinds."""
    extra_levels: int = Field(default=0, ge=-20, le=20)


class Roads(Model):
    spacing: int = Field(ge=60, le=1_000)  # Any less, and one could fall inside a village.
    events: Table[RoadEvent]


class Additions(Model):
    flags: Flags
    roads: Roads
    monuments: dict[Key, keys.Trigger] = Field(max_length=255)
    """By region. Its keys need not be in `Content.land` either."""
