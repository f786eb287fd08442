"""The real shards, gateways and clients under a simulated clock and network, against a real Redis.

All that varies comes from one seed, so a failure replays exactly.
"""
