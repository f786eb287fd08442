"""Keeps what a core asks to have saved, as the store would."""

from collections import defaultdict
from dataclasses import dataclass, field

ALL_PARTS = 2**64 - 1


@dataclass
class ArchivedZone:
    ids_issued: int = 0
    parts: dict = field(default_factory=dict)
    journal: list = field(default_factory=list)


class Archive:
    def __init__(self, new_core):
        self._new_core = new_core
        self.zones = defaultdict(ArchivedZone)

    def save_journals(self, journals):
        for zone, ids_issued, _, records in journals:
            self.zones[zone].ids_issued = ids_issued
            self.zones[zone].journal.append(records)

    def save_checkpoint(self, zone, checkpoint):
        ids_issued, _, parts = checkpoint
        if parts:
            self.zones[zone] = ArchivedZone(ids_issued, self.zones[zone].parts | parts)

    def current_chunks(self):
        """The zone, ids issued and records of every chunk, each zone replayed with no help from another."""
        scratch = self._new_core()
        chunks = []
        for zone, saved in sorted(self.zones.items()):
            scratch.open_zone(zone, 0, ALL_PARTS)
            for records in (*saved.parts.values(), *saved.journal):
                scratch.replay(zone, records)
            chunks += [(zone, saved.ids_issued, records) for records in scratch.checkpoint(zone)[2].values()]
            scratch.close_zone(zone)
        return chunks
