"""Keeps ghosts of the chunks beyond our borders, by following their zones' journals."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from core_ext.engine.engine import Engine
from core_ext.engine.replay import RecordError
from shard.containment import Activity, Failed, Guard
from shard.grid.recovery import HEADER, mask_of, read_header, replay_parts
from shard.grid.zone_ids import chunk_of, index_of
from store.checksums import Corrupt
from store.world.tick_input import Subscription, ZoneUpdate


@dataclass
class _GhostZone:
    position: int | None = None
    owner: str | None = None
    held: int = 0
    """A mask of the parts that have been loaded. Some may have been evicted since."""
    wanted: set[int] = field(default_factory=set)


class GhostReplicator:
    def __init__(self, core: Engine, scratch: Engine, guard: Guard) -> None:
        self._guard = guard
        self._core = core
        self._scratch = scratch
        self._zones: dict[str, _GhostZone] = {}
        self._asked: dict[str, _GhostZone] = {}

    def want(self, zone: str, part: int) -> None:
        """Ask for a part in the next tick's reading. Ask again until it is there."""
        if zone not in self._zones:
            self._zones[zone] = _GhostZone()
            self._core.open_zone(index_of(zone), 0, 0, ghost=True)
        self._zones[zone].wanted.add(part)

    def subscriptions(self) -> dict[str, Subscription]:
        self._asked = dict(self._zones)
        subscriptions = {
            zone: Subscription(sorted(each.wanted), each.position) for zone, each in self._zones.items()
        }
        for ghost_zone in self._zones.values():
            ghost_zone.wanted.clear()
        return subscriptions

    def apply_updates(self, updates: Mapping[str, ZoneUpdate]) -> list[str]:
        """Bring the ghosts up to date. Returns the zones that have a new owner, or must be read anew."""
        # We may have taken a zone over since we asked.
        current = {zone: each for zone, each in updates.items() if self._zones.get(zone) is self._asked[zone]}
        changed = self._replay_journals(current)
        for zone in changed:
            self.drop(zone)
            del current[zone]
        for zone, each in current.items():
            ghost_zone = self._zones[zone]
            if each.owner != ghost_zone.owner and ghost_zone.position is not None:
                changed.append(zone)
            ghost_zone.position, ghost_zone.owner = each.saved.position, each.owner
            # What is damaged stays missing until its owner has quarantined it.
            if each.parts:
                self._attempt(zone, partial(self._add_parts, zone, each))
        return changed

    def evict(self) -> None:
        for zone in list(self._zones):
            if not self._core.evict(index_of(zone)) and not self._zones[zone].wanted:
                self.drop(zone)

    def drop(self, zone: str) -> None:
        if self._zones.pop(zone, None) is not None:
            self._core.close_zone(index_of(zone))

    def _replay_journals(self, updates: Mapping[str, ZoneUpdate]) -> list[str]:
        broken: list[str] = []
        entries = []
        for zone, each in updates.items():
            if (position := self._zones[zone].position) is None:
                continue
            since = each.saved.since(position)
            if since is None or any(isinstance(entry.records, Corrupt) for entry in since):
                broken.append(zone)
            else:
                entries += [(entry.commit_number, zone, entry.records) for entry in since]
        # In the order of their commits, or an entity that went there and back could end up nowhere.
        for _, zone, records in sorted(entries):
            if zone not in broken and read_header(records)[1] & self._zones[zone].held:
                replay = partial(self._core.replay, index_of(zone), records[HEADER.size :], 0)
                if not self._attempt(zone, replay):
                    broken.append(zone)
        return broken

    def _attempt(self, zone: str, action: Callable[[], None]) -> bool:
        """Ghosts are only copies, so nothing is rolled back."""
        try:
            self._guard.run(Activity("ghosts of zone", zone), action, None, (RecordError,))
        except Failed:
            return False
        return True

    def _add_parts(self, zone: str, update: ZoneUpdate) -> None:
        parts = replay_parts(
            self._scratch, zone, update.parts, update.saved.since_checkpoint(), mask_of(update.parts)
        )
        for part, records in parts.items():
            self._zones[zone].held |= 1 << part
            # One that was wanted again while it was being read comes twice.
            if not self._core.has_chunk(*chunk_of(zone, part)):
                self._core.replay(index_of(zone), records, 1 << part)
