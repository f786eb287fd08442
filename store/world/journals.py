"""A journal is an incarnation's write-ahead log: an entry for each commit, with a section for each zone.

An entry has two fields. `records` is its sections, end to end. `index` is sealed, and lists their zones,
sizes and checksums, so damage to one section spoils no other.
"""

import contextlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, Self

import msgpack

from store.checksums import (
    JOURNAL_INDEX,
    SEAL_BYTES,
    Corrupt,
    correct,
    place_in_zone,
    seal,
    sum_of_section,
    unseal,
)

RawEntries = Iterable[tuple[bytes, Sequence[bytes]]]

GAP = b""
"""Stands for sections that may have been lost."""


class JournalStart(NamedTuple):
    """The first entry of a journal with a section that a zone's checkpoint lacks."""

    journal: str
    position: int


@dataclass(frozen=True)
class SavedZone:
    head: bytes | None
    """None before the first checkpoint. It may be `Corrupt`, and one that has gone missing is empty."""
    starts: Sequence[JournalStart] = ()
    """One for each incarnation that has changed the zone since its checkpoint, in their order."""
    sections: Sequence[bytes] = ()
    """What those journals have of it, once they have been read. Any may be `Corrupt`, or a `GAP`."""

    @classmethod
    def from_reply(cls, zone: str, reply: Sequence[Any]) -> Self:
        head, has_checkpoint, journals = reply
        if head is not None:
            head = unseal(head, place_in_zone(zone, "head"))
        elif has_checkpoint and journals is not None:
            head = b""
        return cls(head, read_starts(journals or b""))


def read_starts(stored: bytes) -> list[JournalStart]:
    """What makes no sense names a journal that does not exist, and so reads as a gap."""
    found = (re.fullmatch(r"(.+):([0-9]{1,18})", word) for word in stored.decode(errors="replace").split())
    return [JournalStart(each[1], int(each[2])) if each else JournalStart("", 1) for each in found]


def pack_entry(sections: Mapping[str, bytes]) -> list[bytes]:
    """The fields of an entry, with their values."""
    zones, data = [*sections], [*sections.values()]
    index = msgpack.packb((zones, [*map(len, data)], [*map(sum_of_section, zones, data)]))
    return [b"index", seal(index, JOURNAL_INDEX), b"records", b"".join(data)]


class Entry:
    def __init__(self, fields: Sequence[bytes]) -> None:
        self._sections: dict[str, tuple[tuple[int, int], int]] | None = None
        self._index, self._records = b"\0".join(fields[:2]), b""
        self._is_corrected = False
        with contextlib.suppress(ValueError, TypeError):
            _, self._index, _, self._records = fields
            if isinstance(index := unseal(self._index, JOURNAL_INDEX), Corrupt):
                index, self._is_corrected = correct(self._index, JOURNAL_INDEX) or b"", True
            zones, sizes, sums = msgpack.unpackb(index)
            places = zip(pairwise(accumulate(sizes, initial=0)), sums, strict=True)
            self._sections = dict(zip(zones, places, strict=True))

    @property
    def zones(self) -> list[str]:
        return [*(self._sections or ())]

    def section_of(self, zone: str) -> bytes | None:
        """A `Corrupt` one is sealed, as any record is stored. Damage to the index counts against them all."""
        if self._sections is None:
            return Corrupt(self._index)
        if (place := self._sections.get(zone)) is None:
            return None
        (start, end), checksum = place
        data = self._records[start:end]
        if sum_of_section(zone, data) == checksum and not self._is_corrected:
            return data
        return Corrupt(data + checksum.to_bytes(SEAL_BYTES, "little"))


@dataclass
class Journal:
    """One that is no longer written, as far as it has been read."""

    end: int = 0
    """The position of the last entry that it ever had."""
    entries: dict[int, Entry] = field(default_factory=dict)

    def add(self, entries: RawEntries, last_id: bytes) -> None:
        """Another client's entries, whose ids are times, are left out."""
        self.entries |= {stream_position(id_): Entry(fields) for id_, fields in entries if _is_ours(id_)}
        self.end = max(self.end, stream_position(last_id) if _is_ours(last_id) else 0, *self.entries)

    def sections_of(self, zone: str, start: int) -> list[bytes]:
        found: list[bytes] = []
        expected = start
        for position, entry in self.entries.items():
            if position > expected:
                found.append(GAP)
            if position >= expected:
                expected = position + 1
                if (section := entry.section_of(zone)) is not None:
                    found.append(section)
        return found if expected > max(start, self.end) else [*found, GAP]


def with_sections(zone: str, saved: SavedZone, journals: Mapping[str, Journal]) -> SavedZone:
    sections = [each for name, start in saved.starts for each in journals[name].sections_of(zone, start)]
    return SavedZone(saved.head, saved.starts, sections)


def stream_position(entry_id: bytes) -> int:
    return int(entry_id.partition(b"-")[2])


def _is_ours(entry_id: bytes) -> bool:
    return entry_id.startswith(b"0-")
