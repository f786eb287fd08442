"""Keeps the land around players in memory: our own chunks from the store, and others' as ghosts.

Nothing here remembers who owns what. A need stands until all nine chunks are loaded, and is looked at
afresh each tick, so it outlives any change of owner.
"""

import logging
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import product

from core_ext.engine.engine import CHUNK_SIDE, Engine
from shard.containment import Guard
from shard.grid import feed_items
from shard.grid.chunk_loader import ChunkLoader
from shard.grid.feed_items import GhostUpdate, Unsubscribed
from shard.grid.ghosts import GhostReplicator
from shard.grid.rules import Terrain
from shard.grid.subscribers import Subscribers
from shard.grid.zone_ids import (
    Chunk,
    chunk_of,
    index_of,
    is_zone,
    neighbours_of,
    part_of,
    region_of,
    zones_around,
    zones_near,
)
from shard.limits import RENEW_MS
from store.world.commits import Changes
from store.world.feeds import Feed
from store.world.journals import SavedZone
from store.world.parts import Parts

log = logging.getLogger(__name__)


class ChunkStreaming:
    """A grid world's `shard.game.Streaming`."""

    def __init__(self, core: Engine, scratch: Engine, terrain: Terrain, guard: Guard, tick_ms: int) -> None:
        self.loader = ChunkLoader(core, scratch, terrain, guard)
        self.ghosts = GhostReplicator(core, guard, self.loader.placeholder, tick_ms)
        self._subscribers = Subscribers(core, self.loader)
        self._core = core
        self._renew_ticks = max(1, RENEW_MS // tick_ms)
        self._evict_ticks = max(1, 2 * RENEW_MS // tick_ms)
        self._tick = 0
        # By the middle chunk of nine: the tick at which the need for them lapses.
        self._unmet: dict[Chunk, int] = {}

    def neighbours(self, zone: str) -> Sequence[str]:
        return neighbours_of(zone) if is_zone(zone) else ()

    def region_of(self, zone: str, regions: int) -> int | None:
        return region_of(zone, self._core.size, regions) if is_zone(zone) else None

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
            for zone in self.loader.open_zones:
                self._core.request_player_chunks(index_of(zone))
        for sender, body in feed.items:
            for item in feed_items.decode(body):
                if isinstance(item, GhostUpdate):
                    if not self.ghosts.apply(sender, item):
                        self._renew_around(item.zone)
                elif isinstance(item, Unsubscribed):
                    self.ghosts.resubscribe(item.zone)
                elif sender in peers and self.loader.is_open(item.zone):
                    self._subscribers.subscribe(sender, item)
                    for chunk_x, chunk_y in item.near:
                        self._keep_for_neighbour(chunk_x, chunk_y)
        self._subscribers.keep_only(peers)
        self.ghosts.keep_only(peers)
        self.ghosts.fill_holes()

    def open_zone(self, zone: str, saved: SavedZone, parts: Parts) -> None:
        recovered = self.loader.recover(zone, saved, parts)
        self.ghosts.drop(zone)
        self.loader.open_zone(zone, recovered)
        self._renew_around(zone)

    def close_zone(self, zone: str) -> None:
        self._subscribers.unsubscribe({zone})
        self.loader.close_zone(zone)
        self._renew_around(zone)

    @property
    def has_background_work(self) -> bool:
        return self.loader.may_generate

    def do_background_work(self) -> bool:
        return self.loader.generate_next()

    def begin_tick(self) -> None:
        """Repeat the needs of the players in a few of our zones."""
        self._tick += 1
        for zone in self.loader.open_zones[self._tick % self._renew_ticks :: self._renew_ticks]:
            self._core.request_player_chunks(index_of(zone))

    def end_tick(self, changes: Changes) -> None:
        self.loader.report_damage(changes)
        self._review()
        if self._tick % self._evict_ticks == 0:
            self.ghosts.evict()
        self.ghosts.end_tick(changes)
        self._subscribers.end_tick(changes)

    def _keep_for_neighbour(self, chunk_x: int, chunk_y: int) -> None:
        """Another shard has a player here. Keep what they can reach, and a ghost of where they stand."""
        self._core.keep_chunks(chunk_x * CHUNK_SIDE, chunk_y * CHUNK_SIDE)
        self._unmet[chunk_x, chunk_y] = self._tick + 2 * self._renew_ticks

    def _renew_around(self, zone: str) -> None:
        """Repeat the needs of our players who may be near a zone whose land has come or gone."""
        for each in filter(self.loader.is_open, zones_around(zone)):
            self._core.request_player_chunks(index_of(each))

    def _review(self) -> None:
        """Ask the loader or the ghost replicator for each chunk that is missing."""
        for middle in dict.fromkeys(self._core.take_chunk_requests()):
            self._unmet[middle] = self._tick + 2 * self._renew_ticks
            for zone in zones_near(*middle):
                if not self.loader.is_open(zone) and self._core.is_in_world(*chunk_of(zone, 0)):
                    self.ghosts.tell_owner(zone, middle)
        for middle, until in list(self._unmet.items()):
            x, y = middle[0] * CHUNK_SIDE, middle[1] * CHUNK_SIDE
            missing = [] if self._core.is_loaded(x, y, CHUNK_SIDE) else [*self._missing_around(middle)]
            if not missing or until <= self._tick:
                del self._unmet[middle]
                continue
            for zone, part in missing:
                (self.loader if self.loader.is_open(zone) else self.ghosts).want(zone, part)

    def _missing_around(self, middle: Chunk) -> Iterator[tuple[str, int]]:
        for chunk in product(range(middle[0] - 1, middle[0] + 2), range(middle[1] - 1, middle[1] + 2)):
            if self._core.is_in_world(*chunk) and not self._core.has_chunk(*chunk):
                zone, part = part_of(*chunk)
                if not self.loader.is_deferred(zone, part):
                    yield zone, part
