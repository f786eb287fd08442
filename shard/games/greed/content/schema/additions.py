"""The settings in additions.toml."""

from pydantic import Field

from shard.games.greed.content.schema.fields import Key, Level, Model


class Flags(Model):
    """Its keys need not be in `Content.sites`, which is the world's own and cannot change."""

    sites: list[Key] = Field(max_length=255)
    stand_ins: list[Key] = Field(max_length=255)
    min_level: Level


class Additions(Model):
    flags: Flags
