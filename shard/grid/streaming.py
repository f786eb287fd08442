"""Keeps the land around players in memory: our own chunks from the store, and others' as ghosts."""

from collections.abc import Mapping, Sequence

from core_ext.engine.engine import Engine
from shard.containment import Guard
from shard.grid.chunk_loader import ChunkLoader
from shard.grid.chunk_requests import ChunkRequests
from shard.grid.ghosts import GhostReplicator
from shard.grid.rules import Terrain
from shard.grid.zone_ids import is_zone, neighbours_of
from store.world.journals import Parts
from store.world.tick_input import Subscription, ZoneUpdate


class ChunkStreaming:
    """A grid world's `shard.game.Streaming`."""

    def __init__(self, core: Engine, scratch: Engine, terrain: Terrain, guard: Guard, tick_ms: int) -> None:
        self.loader = ChunkLoader(core, scratch, terrain, guard)
        self.ghosts = GhostReplicator(core, scratch, guard)
        self.requests = ChunkRequests(core, self.loader, self.ghosts, tick_ms)

    def neighbours(self, zone: str) -> Sequence[str]:
        return neighbours_of(zone) if is_zone(zone) else ()

    def take_wanted(self) -> Mapping[str, Sequence[int]]:
        self.requests.review()
        return self.loader.take_wanted()

    def load_parts(self, zone: str, parts: Parts) -> None:
        self.loader.load_parts(zone, parts)

    def subscriptions(self) -> Mapping[str, Subscription]:
        return self.ghosts.subscriptions()

    def apply_updates(self, updates: Mapping[str, ZoneUpdate]) -> None:
        if changed := self.ghosts.apply_updates(updates):
            self.requests.renew(changed)

    @property
    def has_background_work(self) -> bool:
        return self.loader.may_generate

    def do_background_work(self) -> bool:
        return self.loader.generate_next()
