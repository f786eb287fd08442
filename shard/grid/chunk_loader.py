"""Brings the land of our own zones into the core, from the store or the generator, and writes it back."""

from collections import deque
from functools import partial

from core_ext.engine.engine import CHUNK_SIDE, Engine
from core_ext.engine.replay import RecordError
from shard.containment import Activity, Failed, Guard, detail_of
from shard.grid.recovery import ALL_PARTS, HEADER, Recovered, corrected_part, recover
from shard.grid.rules import Terrain
from shard.grid.zone_ids import chunk_of, index_of, zone_of_index
from store.checksums import MISMATCH, Corrupt
from store.world.commits import Changes, Checkpoint
from store.world.journals import SavedZone
from store.world.parts import Parts
from store.world.quarantine import Quarantined

# Its place, one tile's key, and one run.
MAX_PLACEHOLDER_BYTES = 48


def _name_chunk(zone: str, part: int) -> str:
    return "{},{}".format(*chunk_of(zone, part))


class ChunkLoader:
    def __init__(self, core: Engine, scratch: Engine, terrain: Terrain, guard: Guard) -> None:
        self._guard = guard
        self._core = core
        self._scratch = scratch
        self._terrain = terrain
        # For each open zone, the parts being read or generated. A second read could come back stale.
        self._pending: dict[str, set[int]] = {}
        # For each open zone, the parts that the store lacks, and that wait for a player to come close.
        self._deferred: dict[str, set[int]] = {}
        self._to_read: dict[str, list[int]] = {}
        self._to_generate: deque[tuple[str, int]] = deque()
        self._to_revise: deque[tuple[str, int]] = deque()
        self._damage: list[Quarantined] = []
        # Zones whose journal cannot follow their stored parts, until a checkpoint has replaced those.
        self._to_save: dict[str, None] = {}
        self._placeholder = bytes([terrain.solid_tile]) * CHUNK_SIDE**2, bytes(CHUNK_SIDE**2)

    @property
    def open_zones(self) -> list[str]:
        return list(self._pending)

    def is_open(self, zone: str) -> bool:
        return zone in self._pending

    def is_deferred(self, zone: str, part: int) -> bool:
        return part in self._deferred.get(zone, ())

    def want(self, zone: str, part: int) -> None:
        if part not in self._pending[zone] and not self.is_deferred(zone, part):
            self._pending[zone].add(part)
            self._to_read.setdefault(zone, []).append(part)

    def take_wanted(self) -> dict[str, list[int]]:
        wanted, self._to_read = self._to_read, {}
        return wanted

    def recover(self, zone: str, saved: SavedZone, parts: Parts) -> Recovered:
        """Open the zone next, since any damage is quarantined with its first checkpoint."""
        activity = Activity("recovery of zone", zone)
        recovered = self._guard.run(activity, lambda: recover(self._scratch, zone, saved, parts))
        if recovered.faults:
            item = Quarantined.of_zone(zone, "the head, parts and journal", recovered.faults[0], parts, saved)
            self._damage.append(item)
        return recovered

    def open_zone(self, zone: str, recovered: Recovered) -> None:
        self._core.open_zone(index_of(zone), recovered.ids_issued, recovered.changed)
        self._pending[zone], self._deferred[zone] = set(), set()
        for part, records in recovered.parts.items():
            self._load(zone, part, records)
        for part in recovered.lost:
            self._generate(zone, part)

    def load_parts(self, zone: str, parts: Parts) -> None:
        for part, records in parts.items():
            if records is not None:
                self._load(zone, part, records)
            elif self._core.is_in_world(*chunk_of(zone, part)):
                self._deferred[zone].add(part)
                self._core.defer_chunk(*chunk_of(zone, part))
            self._pending[zone].discard(part)

    @property
    def may_generate(self) -> bool:
        return self._has_due_chunks() or bool(self._to_read or self._to_revise)

    def generate_next(self) -> bool:
        """New land comes first, since a player may be waiting for it."""
        if self._has_due_chunks():
            self._generate(*self._to_generate.popleft())
        elif self._to_revise:
            self._revise(*self._to_revise.popleft())
        else:
            return False
        return True

    def report_damage(self, changes: Changes) -> None:
        """Quarantine what could not be read, in the same commit as the checkpoint that replaces it."""
        changes.quarantined += self._damage
        for zone in dict.fromkeys(item.zone for item in self._damage) | self._to_save:
            changes.zones[zone].checkpoint = self.checkpoint(zone)
        self._damage.clear()
        self._to_save.clear()

    def checkpoint(self, zone: str, is_whole: bool = False) -> Checkpoint:
        if is_whole:
            self._core.mark_unsaved(index_of(zone), ALL_PARTS)
        ids_issued, inhabited, parts = self._core.checkpoint(index_of(zone))
        return Checkpoint(HEADER.pack(ids_issued, inhabited), parts)

    def evict(self, zone: str) -> bool:
        """Evict what can go, and say whether that was all."""
        return not self._core.evict(index_of(zone)) and not self._pending[zone]

    def close_zone(self, zone: str) -> None:
        self._core.close_zone(index_of(zone))
        del self._pending[zone], self._deferred[zone]
        self._to_read.pop(zone, None)
        self._to_generate = deque(item for item in self._to_generate if item[0] != zone)
        self._to_revise = deque(item for item in self._to_revise if item[0] != zone)

    def _has_due_chunks(self) -> bool:
        for index, part in self._core.take_due_chunks():
            if self.is_deferred(zone := zone_of_index(index), part):
                self._deferred[zone].remove(part)
                self._pending[zone].add(part)
                self._to_generate.append((zone, part))
        return bool(self._to_generate)

    def _load(self, zone: str, part: int, records: bytes) -> None:
        is_placeholder = self._is_placeholder(zone, part, records)
        if is_placeholder and self._try_to_generate(zone, part):
            self._to_save[zone] = None
            return
        fault = MISMATCH if isinstance(records, Corrupt) else None
        try:
            activity = Activity("loading of chunk", _name_chunk(zone, part), detail_of(records))
            if not isinstance(right := corrected_part(records, zone, part), Corrupt):
                replay = partial(self._core.replay, index_of(zone), right, 1 << part)
                self._guard.run(activity, replay, None, (RecordError,))
        except Failed as failure:
            fault = str(failure)
        if not self._core.has_chunk(*chunk_of(zone, part)):
            fault = fault or "it has no terrain"
            self._generate(zone, part)
        elif not is_placeholder and self._terrain.is_outdated(*chunk_of(zone, part)):
            self._to_revise.append((zone, part))
        if fault:
            self._damage.append(Quarantined.of_zone(zone, f"part {part}", fault, {part: records}))
            self._core.mark_unsaved(index_of(zone), 1 << part)

    def _generate(self, zone: str, part: int) -> None:
        """If that fails, a solid placeholder lets those nearby play on. Its next load tries again."""
        self._pending[zone].discard(part)
        chunk = chunk_of(zone, part)
        if self._core.is_in_world(*chunk) and not self._try_to_generate(zone, part):
            self._core.add_chunk(*chunk, *self._placeholder)

    def _try_to_generate(self, zone: str, part: int) -> bool:
        activity = Activity("generation of chunk", _name_chunk(zone, part))
        return self._guard.attempt(
            activity, partial(self._terrain.generate, *chunk_of(zone, part)), self._core
        )

    def _revise(self, zone: str, part: int) -> None:
        """One that has been evicted meanwhile, or that fails, is tried again at its next load."""
        chunk = chunk_of(zone, part)
        if self._core.has_chunk(*chunk) and self._terrain.is_outdated(*chunk):
            activity = Activity("revision of chunk", _name_chunk(zone, part))
            self._guard.attempt(activity, partial(self._terrain.revise, *chunk), self._core)

    def _is_placeholder(self, zone: str, part: int, records: bytes) -> bool:
        if len(records) > MAX_PLACEHOLDER_BYTES or not self._core.is_in_world(*chunk_of(zone, part)):
            return False
        return records == self.placeholder(zone, part)

    def placeholder(self, zone: str, part: int) -> bytes:
        """The records of a chunk that is all solid."""
        self._scratch.open_zone(index_of(zone), 0, 0)
        self._scratch.add_chunk(*chunk_of(zone, part), *self._placeholder)
        self._scratch.step()
        placeholder = self._scratch.checkpoint(index_of(zone))[2][part]
        self._scratch.close_zone(index_of(zone))
        return placeholder
