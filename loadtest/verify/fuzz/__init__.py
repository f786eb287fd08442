"""Fuzzes the project's own parsers in-process, with mutations of real traffic and records."""
