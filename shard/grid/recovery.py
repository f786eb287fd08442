"""Brings saved chunks up to date with their zone's sections of the journal.

A zone's head and each of its sections start with the same header: the number of ids that the
zone has issued, and a mask of parts. In a head those are the parts that hold players; in a section, the
parts that it changes. Recovery loads exactly the parts in those masks.

It needs a core of its own: halfway through, an entity may stand here that now lives next door.
"""

import struct
from collections.abc import Iterable
from dataclasses import dataclass, field

from core_ext.engine.engine import Engine
from core_ext.engine.replay import RecordError, UnknownContent
from shard.grid.zone_ids import CHUNKS_ACROSS, index_of
from store.checksums import Corrupt, correct, place_in_zone
from store.world.journals import SavedZone
from store.world.parts import Parts, correct_part

HEADER = struct.Struct("<QQ")
ALL_PARTS = (1 << CHUNKS_ACROSS**2) - 1
# A zone's ids fit 53 bits, so a header with a higher count is corrupt.
MAX_IDS_ISSUED = 1 << 36
# Ids to pass over after damage, since a header that cannot be read may have issued some.
IDS_IN_DOUBT = 1 << 26


def parts_in(mask: int) -> list[int]:
    return [part for part in range(CHUNKS_ACROSS**2) if mask >> part & 1]


def mask_of(parts: Iterable[int]) -> int:
    return sum(1 << part for part in parts)


def has_header(data: bytes) -> bool:
    if isinstance(data, Corrupt):
        return False
    return len(data) >= HEADER.size and HEADER.unpack_from(data)[0] < MAX_IDS_ISSUED


def read_header(data: bytes) -> tuple[int, int]:
    """The ids issued and the mask. One that cannot be read might speak of any part."""
    return HEADER.unpack_from(data) if has_header(data) else (0, ALL_PARTS)


def head_of(saved: SavedZone) -> bytes:
    """Before the first checkpoint it says that nothing is there."""
    return HEADER.pack(0, 0) if saved.head is None else saved.head


def _corrected(data: bytes, zone: str, what: str) -> bytes:
    """A whole zone rests on its head and on each section, so a flipped bit there is put right."""
    return correct(data, place_in_zone(zone, what)) or b"" if isinstance(data, Corrupt) else data


def corrected_part(records: bytes, zone: str, part: int) -> bytes:
    """Still `Corrupt` if more than one bit has flipped."""
    return correct_part(zone, part, records) if isinstance(records, Corrupt) else records


def changed_parts(journal: list[bytes]) -> int:
    mask = 0
    for section in journal:
        mask |= read_header(section)[1]
    return mask


def parts_to_recover(saved: SavedZone) -> list[int]:
    return parts_in(changed_parts([head_of(saved), *saved.sections]))


@dataclass
class Recovered:
    ids_issued: int
    parts: dict[int, bytes]
    changed: int
    """The mask of parts that differ from what is stored."""
    faults: list[str] = field(default_factory=list)
    lost: list[int] = field(default_factory=list)
    """Parts of which nothing could be read."""


def recover(scratch: Engine, zone: str, saved: SavedZone, parts: Parts) -> Recovered:
    """What can be read of a zone. A damaged part is left out whole, since half its history could copy."""
    head = _corrected(head_of(saved), zone, "head")
    journal = [_corrected(section, zone, "journal") for section in saved.sections]
    stored, parts = parts, {part: data and corrected_part(data, zone, part) for part, data in parts.items()}
    result = Recovered(
        max(read_header(data)[0] for data in (head, *journal)),
        {part: records for part, records in parts.items() if records is not None},
        changed_parts(journal),
    )
    if any(isinstance(data, Corrupt) for data in (head_of(saved), *saved.sections)):
        result.faults.append("its head or a section of its journal does not match its checksum")
    result.faults += [
        f"part {part} does not match its checksum" for part in parts if parts[part] != stored[part]
    ]
    if len(head) != HEADER.size or not has_header(head):
        result.faults.append("the zone's head is corrupt")
    if any(len(section) >= HEADER.size and not has_header(section) for section in journal):
        result.faults.append("the header of a section of its journal is corrupt")
    try:
        result.parts |= replay_parts(scratch, zone, parts, journal, ALL_PARTS) if journal else {}
    except RecordError as error:
        result.faults.append(str(error))
        for part in parts:
            try:
                result.parts |= replay_parts(scratch, zone, parts, journal, 1 << part, result.faults)
            except RecordError:
                result.parts.pop(part, None)
                result.lost.append(part)
    if result.faults:
        result.ids_issued += IDS_IN_DOUBT
        result.changed = mask_of(parts)
    return result


def replay_parts(
    scratch: Engine, zone: str, parts: Parts, journal: list[bytes], mask: int, faults: list[str] | None = None
) -> dict[int, bytes]:
    """The parts in `mask` after the journal. Raises RecordError, but unknown content goes in `faults`."""
    # A part that is missing was generated after the checkpoint, so the journal has it.
    stored = [records for part, records in parts.items() if records is not None and mask >> part & 1]
    sections = [section for section in journal if read_header(section)[1] & mask]
    if any(isinstance(records, Corrupt) for records in (*stored, *sections)):
        raise RecordError("a part or a section does not match its checksum")
    if any(len(section) < HEADER.size for section in sections):
        raise RecordError("a section of the journal is missing, or cut short")
    index = index_of(zone)
    scratch.open_zone(index, 0, mask)
    try:
        for records in (*stored, *(section[HEADER.size :] for section in sections)):
            try:
                scratch.replay(index, records, mask)
            except UnknownContent as error:
                if faults is None:
                    raise
                faults.append(str(error))
        return scratch.checkpoint(index)[2]
    finally:
        scratch.close_zone(index)
