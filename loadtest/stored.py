"""What a throwaway world has saved, read from a snapshot and audited, and what a view should show of it."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import product
from typing import Any

from clients.python_bot import Kind, View
from core_ext.engine.engine import CHUNK_SIDE
from protocol.greed import NAME
from protocol.limits import VIEW_RADIUS
from shard.games.greed.content import load_content
from shard.games.greed.tools.audit import ASSETS, audit
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.plugins.audit import Problem
from store.backup.snapshot import open_snapshot
from store.client.connections import BlockingConnection
from store.local.redis_program import find_redis
from store.world import identity
from store.world.reader import WorldReader

Entity = Mapping[str, Any]
Visible = dict[int, tuple[int, int, int]]
"""The x, y and HP of each entity, by id."""


@dataclass(frozen=True)
class WorldSnapshot:
    entities: Mapping[int, Entity]
    problems: Sequence[Problem]
    surplus: Mapping[str, int]
    """The units and credits that exist, less those that the ledger accounts for."""
    off_land: Set[int] = frozenset()
    """The entities that are offline or in an inbox."""


def read_stored(redis_url: str) -> WorldSnapshot:
    with (
        contextlib.closing(BlockingConnection(redis_url)) as live,
        open_snapshot(live.client, find_redis(lambda _: None)) as copy,
    ):
        reader = WorldReader(copy.client, NAME)
        found = audit(reader, WorldPlan.decode(copy.call(identity.read_game(NAME))), load_content())
        ledger = reader.ledger()
    return WorldSnapshot(
        {each.entity["id"]: each.entity for each in found.entities},
        found.problems,
        {
            asset: found.counts[asset]
            - ledger.get(f"{asset}.created", 0)
            + ledger.get(f"{asset}.destroyed", 0)
            for asset in ASSETS
        },
        {each.entity["id"] for each in found.entities if each.place != "land"},
    )


class EntityIndex:
    """All that stands on the land, and could be seen."""

    def __init__(self, entities: Iterable[Entity]) -> None:
        self.entities = {entity["id"]: entity for entity in entities if entity["kind"] != Kind.NEST}
        self._by_chunk: dict[tuple[int, ...], list[Entity]] = defaultdict(list)
        for entity in self.entities.values():
            self._by_chunk[entity["x"] // CHUNK_SIDE, entity["y"] // CHUNK_SIDE].append(entity)

    def visible_from(self, x: int, y: int) -> Visible:
        spans = (
            range((at - VIEW_RADIUS) // CHUNK_SIDE, (at + VIEW_RADIUS) // CHUNK_SIDE + 1) for at in (x, y)
        )
        return {
            entity["id"]: (entity["x"], entity["y"], entity["hp"])
            for chunk in product(*spans)
            for entity in self._by_chunk.get(chunk, ())
            if max(abs(entity["x"] - x), abs(entity["y"] - y)) <= VIEW_RADIUS
        }


def entities_shown(view: View) -> Visible:
    return {entity.id: (entity.x, entity.y, entity.hp) for entity in view.entities.values()}
