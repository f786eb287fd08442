"""A zone's journal as it is read back: by the shard that takes the zone, and by its subscribers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from store.checksums import Corrupt, place_in_zone, unseal

Parts = Mapping[int, bytes | None]


class Entry(NamedTuple):
    commit_number: int
    """Among all the commits of the world."""
    records: bytes


@dataclass(frozen=True)
class SavedZone:
    """The head, and the records of any entry, may be `Corrupt`."""

    head: bytes | None
    checkpoint: int
    """The position in the journal that the head and the parts are up to date with."""
    position: int
    entries: dict[int, Entry]

    @classmethod
    def from_reply(cls, zone: str, reply: list[Any]) -> Self:
        head, checkpoint, position, entries = reply
        place = place_in_zone(zone, "journal")
        return cls(
            None if head is None else unseal(head, place_in_zone(zone, "head")),
            checkpoint,
            position,
            {stream_position(id_): _entry(fields, place) for id_, fields in entries},
        )

    def since(self, position: int) -> list[Entry] | None:
        """The entries after a position, or None if any of them is gone."""
        found = [entry for at, entry in self.entries.items() if position < at <= self.position]
        return found if len(found) == self.position - position else None

    def since_checkpoint(self) -> list[bytes]:
        """The records that recovery replays. A gap among them stands as an empty entry."""
        found = [entry.records for position, entry in self.entries.items() if position > self.checkpoint]
        return [b"", *found] if self.since(self.checkpoint) is None else found


def stream_position(entry_id: bytes) -> int:
    return int(entry_id.partition(b"-")[2])


def unseal_parts(zone: str, parts: Iterable[int], found: Iterable[bytes | None]) -> dict[int, bytes | None]:
    return {
        part: None if stored is None else unseal(stored, place_in_zone(zone, part))
        for part, stored in zip(parts, found, strict=True)
    }


def _entry(fields: list[bytes], place: str) -> Entry:
    match fields:
        case [_, number, _, records]:
            # Only subscribers use the number, so damage there is no reason to lose the records.
            return Entry(int(number) if number.isdigit() else 0, unseal(records, place))
    return Entry(0, Corrupt(b"\0".join(fields)))
