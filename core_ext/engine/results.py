"""What `Engine` returns."""

from typing import NamedTuple


class JournalEntry(NamedTuple):
    zone: int
    ids_issued: int
    changed_parts: int
    records: bytes


class StepResult(NamedTuple):
    journals: list[JournalEntry]
    entered_zones: dict[int, int]
    """The new zone of each account that has entered one."""


class Checkpoint(NamedTuple):
    ids_issued: int
    inhabited_parts: int
    parts: dict[int, bytes]
    """Those that have changed since the last checkpoint."""


class Departure(NamedTuple):
    """An entity that is bound for another shard's land. Its `account` is 0 unless it is a player's own."""

    account: int
    origin: tuple[int, int]
    destination: tuple[int, int]
    record: bytes


class EngineStats(NamedTuple):
    outcomes: dict[int, int]
    waits: dict[int, int]
    """How many commands waited each number of ticks, from 1."""
    crossings: int
    owned_chunks: int
    ghost_chunks: int
