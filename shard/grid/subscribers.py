"""Sends other shards the chunks of ours that they hold as ghosts."""

from collections import defaultdict
from collections.abc import Set

from core_ext.engine.engine import Engine
from shard.grid import feed_items
from shard.grid.chunk_loader import ChunkLoader
from shard.grid.feed_items import GhostUpdate, Subscribe, Unsubscribed
from shard.grid.recovery import parts_in
from shard.grid.zone_ids import index_of, zone_of_index
from store.world.commits import Changes
from store.world.feeds import ToPeer


class Subscribers:
    def __init__(self, core: Engine, loader: ChunkLoader) -> None:
        self._core = core
        self._loader = loader
        # By the subscriber's incarnation. The inner dictionaries are ordered sets.
        self._zones: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._unsent: defaultdict[str, list[feed_items.Item]] = defaultdict(list)

    def subscribe(self, peer: str, request: Subscribe) -> None:
        zone, parts, missing, _ = request
        self._core.subscribe(index_of(zone), int(peer), parts, missing)
        if parts:
            self._zones[peer][zone] = None
        else:
            self._zones[peer].pop(zone, None)
        for part in parts_in(parts & ~self._core.loaded_parts(index_of(zone))):
            self._loader.want(zone, part)

    def keep_only(self, peers: Set[str]) -> None:
        for peer in [peer for peer in self._zones if peer not in peers]:
            for zone in self._zones.pop(peer):
                self._core.subscribe(index_of(zone), int(peer), 0, 0)

    def unsubscribe(self, zones: Set[str]) -> None:
        for peer, subscribed in self._zones.items():
            for zone in [zone for zone in subscribed if zone in zones]:
                del subscribed[zone]
                self._core.subscribe(index_of(zone), int(peer), 0, 0)
                self._unsent[peer].append(Unsubscribed(zone))

    def end_tick(self, changes: Changes) -> None:
        if self._zones:
            for peer, index, whole, records in self._core.take_ghost_updates():
                self._unsent[str(peer)].append(GhostUpdate(zone_of_index(index), whole, records))
        changes.to_peers += [ToPeer(peer, feed_items.encode(items)) for peer, items in self._unsent.items()]
        self._unsent.clear()
