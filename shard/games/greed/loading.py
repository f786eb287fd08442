"""Brings land into the core, from the store or from the generator, and writes it back.

A zone's head and each of its journal entries start with the same header: the number of ids that the
zone has issued, and a mask of parts. In a head those are the parts that hold players; in an entry, the
parts that it changes. Recovery loads exactly the parts in those masks.
"""

import struct
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from core_ext.greed.core import GreedCore
from shard.game import Parts
from shard.games.greed.land import Land
from shard.games.greed.zone_ids import CHUNKS_ACROSS, chunk_of, index_of, part_of
from store.commits import Checkpoint
from store.errors import StoreError
from store.ownership import SavedZone

HEADER = struct.Struct("<QQ")
# Generating a chunk takes about a millisecond, and the tick must stay on time.
GENERATED_PER_TICK = 18


@contextmanager
def reading(what: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, struct.error) as error:
        raise StoreError(f"{what} cannot be read, and was left as it is: {error}") from error


def _combine_headers(saved: list[bytes]) -> tuple[int, int]:
    ids_issued = mask = 0
    with reading("a zone's header"):
        for data in saved:
            ids, parts = HEADER.unpack_from(data)
            ids_issued, mask = max(ids_issued, ids), mask | parts
    return ids_issued, mask


def _head_and_journal(saved: SavedZone) -> list[bytes]:
    return saved.journal if saved.head is None else [saved.head, *saved.journal]


def parts_to_recover(saved: SavedZone) -> list[int]:
    _, mask = _combine_headers(_head_and_journal(saved))
    return [part for part in range(CHUNKS_ACROSS**2) if mask >> part & 1]


def recover(scratch: GreedCore, zone: str, saved: SavedZone, parts: Parts) -> dict[int, bytes]:
    """Bring parts up to date with their journal.

    This needs a core of its own: halfway through, an entity may stand here that now lives next door.
    """
    # A part that is missing was generated after the checkpoint, so the journal has it.
    current = {part: records for part, records in parts.items() if records}
    if not saved.journal:
        return current
    index = index_of(zone)
    scratch.open_zone(index, 0, _combine_headers(saved.journal)[1])
    try:
        with reading(f"zone {zone}"):
            for records in (*current.values(), *(entry[HEADER.size :] for entry in saved.journal)):
                scratch.replay(index, records)
        return current | scratch.checkpoint(index)[2]
    finally:
        scratch.close_zone(index)


class Loader:
    def __init__(self, core: GreedCore, scratch: GreedCore, land: Land) -> None:
        self._core = core
        self._scratch = scratch
        self._land = land
        self._open: set[str] = set()
        self._wanted: dict[str, set[int]] = {}
        # Parts being read or generated. A second read of one could come back stale.
        self._coming: dict[str, set[int]] = {}
        self._to_generate: deque[tuple[str, int]] = deque()

    def take_wanted(self) -> dict[str, list[int]]:
        self._note_wanted()
        wanted: dict[str, list[int]] = {}
        for zone in list(self._wanted):
            if zone not in self._open:
                wanted[zone] = []
                continue
            parts = self._wanted.pop(zone) - self._coming[zone]
            wanted[zone] = [part for part in sorted(parts) if not self._core.has_chunk(*chunk_of(zone, part))]
            self._coming[zone].update(wanted[zone])
        return wanted

    def open_zone(self, zone: str, saved: SavedZone, parts: Parts) -> None:
        ids_issued, _ = _combine_headers(_head_and_journal(saved))
        _, unsaved = _combine_headers(saved.journal)
        self._core.open_zone(index_of(zone), ids_issued, unsaved)
        for records in recover(self._scratch, zone, saved, parts).values():
            self._replay(zone, records)
        self._open.add(zone)
        self._coming[zone] = set()

    def load_parts(self, zone: str, parts: Parts) -> None:
        for part, records in parts.items():
            if records is None:
                self._to_generate.append((zone, part))
            else:
                self._replay(zone, records)
                self._coming[zone].remove(part)

    def generate_some(self) -> None:
        for _ in range(min(GENERATED_PER_TICK, len(self._to_generate))):
            zone, part = self._to_generate.popleft()
            self._coming[zone].remove(part)
            chunk = chunk_of(zone, part)
            plan = self._land.chunk(*chunk)
            self._core.add_land(*chunk, plan.tiles, plan.heights)
            for trigger in plan.triggers:
                self._core.spawn_trigger(trigger.x, trigger.y, trigger.trigger)
            for unit in plan.units:
                self._core.spawn_unit(unit.x, unit.y, unit.base, unit.turret, unit.level, unit.credits)

    def checkpoint(self, zone: str) -> Checkpoint | None:
        ids_issued, inhabited, parts = self._core.checkpoint(index_of(zone))
        return Checkpoint(HEADER.pack(ids_issued, inhabited), parts) if parts else None

    def close_if_idle(self, zone: str) -> bool:
        self._note_wanted()
        if self._core.evict(index_of(zone)) or self._coming[zone] or zone in self._wanted:
            return False
        self._core.close_zone(index_of(zone))
        self._open.remove(zone)
        del self._coming[zone]
        return True

    def _note_wanted(self) -> None:
        for chunk in dict.fromkeys(self._core.take_wanted_chunks()):
            zone, part = part_of(*chunk)
            self._wanted.setdefault(zone, set()).add(part)

    def _replay(self, zone: str, records: bytes) -> None:
        with reading(f"zone {zone}"):
            self._core.replay(index_of(zone), records)
