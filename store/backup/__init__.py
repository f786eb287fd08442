"""Snapshots, backup files and restoring."""
