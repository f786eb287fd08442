"""The subcommands of `tessera` that run load tests. `cli.py` declares them, and the rest print results."""
