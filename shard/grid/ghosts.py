"""Keeps ghosts of the chunks beyond our borders, by subscribing to them with their owners."""

from collections.abc import Callable, Set
from dataclasses import dataclass, field
from functools import partial

from core_ext.engine.engine import Engine
from core_ext.engine.replay import RecordError
from shard.containment import Activity, Failed, Guard
from shard.grid import feed_items
from shard.grid.feed_items import GhostUpdate, Subscribe
from shard.grid.recovery import parts_in
from shard.grid.zone_ids import Chunk, index_of
from shard.limits import GHOST_TIMEOUT_MS, RENEW_MS, RESUBSCRIBE_TICKS
from store.world.commits import Changes
from store.world.feeds import ToOwner

AT_ONCE = 0


@dataclass
class _GhostZone:
    """Its masks are of parts."""

    parts: int = 0
    missing: int = 0
    """Those that must come whole. One that is loaded stays as it was last seen until then."""
    wanted: int = 0
    """Since the last eviction."""
    placeholders: int = 0
    waiting_since: int = 0
    """The tick since which parts have been missing, and none has come."""
    near: dict[Chunk, int] = field(default_factory=dict)
    """Our chunks that have a player by this zone, each with the tick that last told its owner."""
    sender: str | None = None


class GhostReplicator:
    def __init__(
        self, core: Engine, guard: Guard, placeholder: Callable[[str, int], bytes], tick_ms: int
    ) -> None:
        self._guard = guard
        self._core = core
        self._placeholder = placeholder
        self._renew_ticks = max(1, RENEW_MS // tick_ms)
        self._timeout_ticks = GHOST_TIMEOUT_MS // tick_ms
        self._zones: dict[str, _GhostZone] = {}
        # The tick at which a zone's subscription is to be sent.
        self._due: dict[str, int] = {}
        self._senders: set[str] = set()
        self._tick = 1

    def want(self, zone: str, part: int) -> None:
        """A part that is not loaded. Ask again until it is."""
        ghost_zone = self._open(zone)
        ghost_zone.wanted |= 1 << part
        if not ghost_zone.missing >> part & 1:
            self._ask_for(zone, 1 << part)

    def tell_owner(self, zone: str, middle: Chunk) -> None:
        """That we have a player in this chunk, whom its units must see."""
        near = self._open(zone).near
        if middle not in near or near[middle] + self._renew_ticks // 2 <= self._tick:
            near[middle], self._due[zone] = self._tick, AT_ONCE

    def apply(self, sender: str, update: GhostUpdate) -> bool:
        """False if its records could not be read, and the zone has been dropped."""
        # We may have taken the zone over, or evicted it, since we subscribed.
        if (ghost_zone := self._zones.get(update.zone)) is None:
            return True
        ghost_zone.sender = sender
        self._senders.add(sender)
        if update.whole:
            ghost_zone.missing &= ~update.whole
            ghost_zone.waiting_since = self._tick
        if update.whole & ghost_zone.placeholders:
            ghost_zone.placeholders &= ~update.whole
            self._core.resend_terrain()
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
            ghost_zone.sender = None
            self._ask_for(zone, ghost_zone.parts)

    def keep_only(self, peers: Set[str]) -> None:
        """Ask again for what any other has been sending."""
        if ended := self._senders - peers:
            self._senders -= ended
            for zone in [zone for zone, each in self._zones.items() if each.sender in ended]:
                self.resubscribe(zone)

    def evict(self) -> None:
        for zone, ghost_zone in list(self._zones.items()):
            self._core.evict(index_of(zone))
            kept = self._core.loaded_parts(index_of(zone)) | ghost_zone.wanted & ghost_zone.missing
            ghost_zone.wanted = 0
            lapsed = self._tick - 2 * self._renew_ticks
            ghost_zone.near = {middle: tick for middle, tick in ghost_zone.near.items() if tick > lapsed}
            if not kept:
                self.drop(zone)
            elif kept != ghost_zone.parts:
                ghost_zone.parts, ghost_zone.missing = kept, ghost_zone.missing & kept
                self._due[zone] = AT_ONCE

    def drop(self, zone: str) -> None:
        if (ghost_zone := self._zones.pop(zone, None)) is not None:
            self._core.close_zone(index_of(zone))
            self._due[zone] = AT_ONCE
            if ghost_zone.placeholders:
                self._core.resend_terrain()

    def drop_all(self) -> None:
        for zone in list(self._zones):
            self.drop(zone)

    def fill_holes(self) -> None:
        """Land that its owner cannot send is shown as solid, so that the players near it can play on."""
        for zone in self._due:
            ghost_zone = self._zones.get(zone)
            if (
                ghost_zone
                and ghost_zone.missing
                and self._tick - ghost_zone.waiting_since > self._timeout_ticks
            ):
                for part in parts_in(ghost_zone.missing & ~self._core.loaded_parts(index_of(zone))):
                    ghost_zone.placeholders |= 1 << part
                    self._core.replay(index_of(zone), self._placeholder(zone, part), 1 << part)

    def end_tick(self, changes: Changes) -> None:
        for zone, tick in [each for each in self._due.items() if each[1] <= self._tick]:
            each = self._zones.get(zone, _GhostZone())
            if tick == AT_ONCE or each.missing:
                # While parts are missing, an earlier request may have reached nobody.
                near = [middle for middle, due in each.near.items() if due == self._tick or each.missing]
                request = feed_items.encode([Subscribe(zone, each.parts, each.missing, near)])
                changes.to_owners.append(ToOwner(zone, request, needs_owner=each.parts != 0))
            if each.missing:
                self._due[zone] = self._tick + RESUBSCRIBE_TICKS
            else:
                del self._due[zone]
        self._tick += 1

    def _open(self, zone: str) -> _GhostZone:
        if zone not in self._zones:
            self._zones[zone] = _GhostZone()
            self._core.open_zone(index_of(zone), 0, 0, ghost=True)
        return self._zones[zone]

    def _ask_for(self, zone: str, parts: int) -> None:
        ghost_zone = self._zones[zone]
        if not ghost_zone.missing:
            ghost_zone.waiting_since = self._tick
        ghost_zone.parts |= parts
        ghost_zone.missing |= parts
        self._due[zone] = AT_ONCE
