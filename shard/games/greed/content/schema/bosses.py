"""The settings in bosses.toml."""

from shard.games.greed.content.schema.fields import Model


class Bosses(Model):
    pass
