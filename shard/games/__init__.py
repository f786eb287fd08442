"""One package a game, each behind `shard.game.Game`."""
