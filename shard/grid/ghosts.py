"""Keeps ghosts of the chunks beyond our borders, by subscribing to them with their owners."""

from collections.abc import Set
from dataclasses import dataclass
from functools import partial

from core_ext.engine.engine import Engine
from core_ext.engine.replay import RecordError
from shard.containment import Activity, Failed, Guard
from shard.grid import feed_items
from shard.grid.feed_items import GhostUpdate, Subscribe
from shard.grid.zone_ids import index_of
from shard.limits import RESUBSCRIBE_TICKS
from store.world.commits import Changes
from store.world.feeds import ToOwner


@dataclass
class _GhostZone:
    """Its masks are of parts."""

    parts: int = 0
    missing: int = 0
    """Those that must come whole. One that is loaded stays as it was last seen until then."""
    wanted: int = 0
    """Since the last eviction."""
    sender: str | None = None


class GhostReplicator:
    def __init__(self, core: Engine, guard: Guard) -> None:
        self._guard = guard
        self._core = core
        self._zones: dict[str, _GhostZone] = {}
        # The tick at which a zone's subscription is to be sent.
        self._due: dict[str, int] = {}
        self._senders: set[str] = set()
        self._tick = 0

    def want(self, zone: str, part: int) -> None:
        """A part that is not loaded. Ask again until it is."""
        if zone not in self._zones:
            self._zones[zone] = _GhostZone()
            self._core.open_zone(index_of(zone), 0, 0, ghost=True)
        ghost_zone, bit = self._zones[zone], 1 << part
        ghost_zone.wanted |= bit
        if not ghost_zone.missing & bit:
            ghost_zone.parts |= bit
            ghost_zone.missing |= bit
            self._due[zone] = 0

    def apply(self, sender: str, update: GhostUpdate) -> bool:
        """False if its records could not be read, and the zone has been dropped."""
        # We may have taken the zone over, or evicted it, since we subscribed.
        if (ghost_zone := self._zones.get(update.zone)) is None:
            return True
        ghost_zone.missing &= ~update.whole
        ghost_zone.sender = sender
        self._senders.add(sender)
        replay = partial(self._core.replay, index_of(update.zone), update.records, ghost_zone.parts)
        try:
            # Ghosts are only copies, so nothing is rolled back.
            self._guard.run(Activity("ghosts of zone", update.zone), replay, None, (RecordError,))
        except Failed:
            self.drop(update.zone)
            return False
        return True

    def resubscribe(self, zone: str) -> None:
        if ghost_zone := self._zones.get(zone):
            ghost_zone.missing, ghost_zone.sender = ghost_zone.parts, None
            self._due[zone] = 0

    def orphaned_zones(self, peers: Set[str]) -> list[str]:
        """Those whose sender has ended since the last call."""
        if not (ended := self._senders - peers):
            return []
        self._senders -= ended
        return [zone for zone, each in self._zones.items() if each.sender in ended]

    def evict(self) -> None:
        for zone, ghost_zone in list(self._zones.items()):
            self._core.evict(index_of(zone))
            kept = self._core.loaded_parts(index_of(zone)) | ghost_zone.wanted & ghost_zone.missing
            ghost_zone.wanted = 0
            if not kept:
                self.drop(zone)
            elif kept != ghost_zone.parts:
                ghost_zone.parts, ghost_zone.missing = kept, ghost_zone.missing & kept
                self._due[zone] = 0

    def drop(self, zone: str) -> None:
        if self._zones.pop(zone, None) is not None:
            self._core.close_zone(index_of(zone))
            self._due[zone] = 0

    def drop_all(self) -> None:
        for zone in list(self._zones):
            self.drop(zone)

    def end_tick(self, changes: Changes) -> None:
        self._tick += 1
        for zone, tick in [each for each in self._due.items() if each[1] <= self._tick]:
            ghost_zone = self._zones.get(zone, _GhostZone())
            if tick == 0 or ghost_zone.missing:
                request = Subscribe(zone, ghost_zone.parts, ghost_zone.missing)
                changes.to_owners.append(ToOwner(zone, feed_items.encode([request])))
            if ghost_zone.missing:
                self._due[zone] = self._tick + RESUBSCRIBE_TICKS
            else:
                del self._due[zone]
