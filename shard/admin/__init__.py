"""What admin verbs are built from, both Tessera's own and a game's."""
