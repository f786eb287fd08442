"""The settings in additions.toml."""

from shard.games.greed.content.schema.fields import Model


class Additions(Model):
    pass
