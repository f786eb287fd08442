"""The settings in contracts.toml."""

from shard.games.greed.content.schema.fields import Model


class Contracts(Model):
    pass
