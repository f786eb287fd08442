"""Finds and repairs the damage in a world's keys that needs no knowledge of its games."""
