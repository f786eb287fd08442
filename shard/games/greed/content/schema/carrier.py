"""The settings in carrier.toml."""

from shard.games.greed.content.schema.fields import Model


class Carrier(Model):
    pass
