"""The settings in carrier.toml."""

from pydantic import Field

from shard.games.greed.content.schema import keys
from shard.games.greed.content.schema.fields import Level, Model, Seconds


class Carrier(Model):
    enemy: keys.Enemy
    first_after_s: Seconds
    away_s: Seconds
    stay_s: Seconds
    step_s: int = Field(ge=1, le=4)  # Any slower, and the land round it could be evicted between two steps.
    min_level: Level
    max_level: Level
    extra_levels: int = Field(ge=0, le=20)
    crowd: int = Field(ge=1, le=100)
    army: list[keys.Enemy] = Field(min_length=1, max_length=12)
    waves: int = Field(ge=1, le=20)
    units_per_player: int = Field(ge=0, le=12)
    max_army: int = Field(ge=1, le=64)
    reward: keys.Loot
