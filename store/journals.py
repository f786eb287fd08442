"""A zone's journal as it is read back: by the shard that takes the zone, and by those that watch it."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self


class Entry(NamedTuple):
    order: int
    """Of its commit, among all the commits of the world."""
    records: bytes


@dataclass(frozen=True)
class SavedZone:
    head: bytes | None
    checkpoint: int
    """The position in the journal that the head and the parts are up to date with."""
    position: int
    entries: dict[int, Entry]

    @classmethod
    def from_reply(cls, reply: list[Any]) -> Self:
        head, checkpoint, position, entries = reply
        return cls(
            head, checkpoint, position, {stream_position(id_): _entry(fields) for id_, fields in entries}
        )

    def since(self, position: int) -> list[Entry] | None:
        """The entries after a position, or None if any of them is gone."""
        found = [entry for at, entry in self.entries.items() if position < at <= self.position]
        return found if len(found) == self.position - position else None


def stream_position(entry_id: bytes) -> int:
    return int(entry_id.partition(b"-")[2])


def _entry(fields: list[bytes]) -> Entry:
    match fields:
        case [b"order", order, b"records", records] if order.isdigit():
            return Entry(int(order), records)
    # Empty records are what a game cannot read.
    return Entry(0, b"")
