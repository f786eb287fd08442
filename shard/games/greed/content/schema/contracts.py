"""The settings in contracts.toml."""

from pydantic import Field

from protocol.greed.limits import MAX_LEVEL
from shard.games.greed.content.schema import keys
from shard.games.greed.content.schema.fields import Level, Model, Name, Table, Text


class Job(Model):
    """A kind of contract: to defeat `count` enemies round a site, and then any `wanted` one."""

    title: Name
    offer: Text
    count: int = Field(ge=1, le=100)
    wanted: keys.Enemy | None = None
    min_level: Level = 1
    max_level: Level = MAX_LEVEL
    loot: keys.Loot
    xp_per_level: int = Field(default=0, ge=0, le=10_000)


class Trophy(Model):
    base: keys.Base
    turret: keys.Turret
    level: Level


class Contracts(Model):
    board: keys.Trigger
    per_day: int = Field(ge=1, le=6)
    margin: int = Field(ge=0, le=32)
    jobs: Table[Job]
    trophies: dict[keys.Enemy, Trophy] = Field(default={})
