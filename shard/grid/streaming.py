"""Keeps the land around players in memory: our own chunks from the store, and others' as ghosts.

Nothing here remembers who owns what. A need stands until all nine chunks are loaded, and is looked at
afresh each tick, so it outlives any change of owner.
"""

import logging
from collections.abc import Collection, Iterator, Mapping, Sequence, Set

from core_ext.engine.engine import CHUNK_SIDE, Engine
from shard.containment import Guard
from shard.grid import feed_items
from shard.grid.chunk_loader import ChunkLoader
from shard.grid.feed_items import GhostUpdate, Unsubscribed
from shard.grid.ghosts import GhostReplicator
from shard.grid.messages import Near
from shard.grid.rules import Terrain
from shard.grid.subscribers import Subscribers
from shard.grid.zone_ids import index_of, is_zone, neighbours_of, part_of
from store.world.commits import Changes, Message
from store.world.feeds import Feed
from store.world.parts import Parts

log = logging.getLogger(__name__)

Chunk = tuple[int, int]

# How often the need of a player who stays near a border is repeated. Eviction takes at least twice this.
RENEW_MS = 4000


class ChunkStreaming:
    """A grid world's `shard.game.Streaming`."""

    def __init__(self, core: Engine, scratch: Engine, terrain: Terrain, guard: Guard, tick_ms: int) -> None:
        self.loader = ChunkLoader(core, scratch, terrain, guard)
        self.ghosts = GhostReplicator(core, guard)
        self._subscribers = Subscribers(core, self.loader)
        self._core = core
        self._renew_ticks = max(1, RENEW_MS // tick_ms)
        self._evict_ticks = max(1, 2 * RENEW_MS // tick_ms)
        self._tick = 0
        # Both give the tick at which an entry expires.
        self._unmet: dict[Chunk, int] = {}
        self._told: dict[tuple[str, Chunk], int] = {}
        self._messages: list[tuple[str, Message]] = []

    def neighbours(self, zone: str) -> Sequence[str]:
        return neighbours_of(zone) if is_zone(zone) else ()

    def take_wanted(self) -> Mapping[str, Sequence[int]]:
        self._review()
        return self.loader.take_wanted()

    def load_parts(self, zone: str, parts: Parts) -> None:
        self.loader.load_parts(zone, parts)

    def read_feed(self, feed: Feed, peers: Set[str]) -> None:
        if feed.has_gap:
            log.warning("some of what other shards sent has been lost; starting all ghosts again")
            self._subscribers.unsubscribe({*self.loader.open_zones})
            self.ghosts.drop_all()
            self.renew()
        changed = []
        for sender, body in feed.items:
            for item in feed_items.decode(body):
                if isinstance(item, GhostUpdate):
                    if not self.ghosts.apply(sender, item):
                        changed.append(item.zone)
                elif isinstance(item, Unsubscribed):
                    changed.append(item.zone)
                elif sender in peers:
                    self._subscribers.subscribe(sender, item)
        self._subscribers.keep_only(peers)
        changed += self.ghosts.orphaned_zones(peers)
        if changed:
            for zone in changed:
                self.ghosts.resubscribe(zone)
            self.renew(changed)

    def close_zone(self, zone: str) -> None:
        self._subscribers.unsubscribe({zone})
        self.loader.close_zone(zone)

    @property
    def has_background_work(self) -> bool:
        return self.loader.may_generate

    def do_background_work(self) -> bool:
        return self.loader.generate_next()

    def keep_for_neighbour(self, x: int, y: int) -> None:
        """Another shard has a player here. Load what they can reach, and keep a ghost of where they stand."""
        self._core.keep_chunks(x, y)
        self._unmet[x // CHUNK_SIDE, y // CHUNK_SIDE] = self._tick + 2 * self._renew_ticks

    def renew(self, changed_zones: Collection[str] = ()) -> None:
        """Repeat the needs of all our players, and tell the new owners of `changed_zones` at once."""
        self._told = {
            key: until
            for key, until in self._told.items()
            if until > self._tick and key[0] not in changed_zones
        }
        for zone in self.loader.open_zones:
            self._core.request_player_chunks(index_of(zone))

    def begin_tick(self) -> None:
        self._tick += 1
        if self._tick % self._renew_ticks == 0:
            self.renew()

    def _review(self) -> None:
        """Ask the loader or the ghost replicator for each chunk that is missing."""
        for middle in dict.fromkeys(self._core.take_chunk_requests()):
            self._unmet[middle] = self._tick + 2 * self._renew_ticks
            self._tell_owners(middle)
        for middle, until in list(self._unmet.items()):
            missing = [part_of(*chunk) for chunk in self._around(middle) if not self._core.has_chunk(*chunk)]
            if not missing or until <= self._tick:
                del self._unmet[middle]
                continue
            for zone, part in missing:
                (self.loader if self.loader.is_open(zone) else self.ghosts).want(zone, part)

    def end_tick(self, changes: Changes) -> None:
        self.loader.report_damage(changes)
        self._review()
        changes.messages += self._messages
        self._messages.clear()
        if self._tick % self._evict_ticks == 0:
            self.ghosts.evict()
        self.ghosts.end_tick(changes)
        self._subscribers.end_tick(changes)

    def _tell_owners(self, middle: Chunk) -> None:
        # A zone with no owner gets one by being posted to.
        for zone in dict.fromkeys(part_of(*chunk)[0] for chunk in self._around(middle)):
            if not self.loader.is_open(zone) and self._told.get((zone, middle), 0) <= self._tick:
                self._told[zone, middle] = self._tick + self._renew_ticks // 2
                near = Near(x=middle[0] * CHUNK_SIDE, y=middle[1] * CHUNK_SIDE)
                self._messages.append((zone, Message(0, near.encode())))

    def _around(self, middle: Chunk) -> Iterator[Chunk]:
        for chunk_y in range(middle[1] - 1, middle[1] + 2):
            for chunk_x in range(middle[0] - 1, middle[0] + 2):
                if self._core.is_in_world(chunk_x, chunk_y):
                    yield chunk_x, chunk_y
