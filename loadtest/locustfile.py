"""Tessera's users for locust. `tessera swarm` runs this file, and docs/load-testing.md describes it."""

# They are defined elsewhere because locust loads this file anew, even if a tester's file has imported it.
from loadtest.users.locust_kinds import Explorer, Fighter, Idler, Islander, Raider, Returner, Trader

__all__ = ["Explorer", "Fighter", "Idler", "Islander", "Raider", "Returner", "Trader"]
