"""GREED's `shard.grid.rules.Terrain`: new and outdated chunks, and where a unit is placed."""

import zlib

from core_ext.greed.core import GreedCore
from core_ext.greed.revisions import Revisions
from shard.games.greed.content import Content
from shard.games.greed.worldgen.land import ChunkPlan, Land
from shard.games.greed.worldgen.wild_land import WildLand
from shard.grid.messages import Arrive, Join


def revision_of(content: Content) -> int:
    """It changes with all that could change what is in a chunk, and is 0 for content without additions."""
    if content.additions is None:
        return 0
    return 1 + zlib.crc32(content.model_dump_json(exclude={"dialogue", "quests", "shops"}).encode())


class GreedTerrain:
    def __init__(self, core: GreedCore, land: Land, content: Content) -> None:
        self.solid_tile = next(
            (row for row, tile in enumerate(content.tiles.values()) if tile.surface == "solid"), 0
        )
        self._core = core
        self._land = land
        self._content = content
        self._revisions = Revisions(core, content.rules.starter_base)
        self._revision = revision_of(content) if isinstance(land, WildLand) else 0

    def generate(self, chunk_x: int, chunk_y: int) -> None:
        self.build(chunk_x, chunk_y, self._land.chunk(chunk_x, chunk_y))

    def build(self, chunk_x: int, chunk_y: int, plan: ChunkPlan) -> None:
        self._core.add_chunk(chunk_x, chunk_y, plan.tiles, plan.heights)
        self._core.populate(plan.blueprints(self._content))
        if self._add_triggers(plan) and self._revision:
            self._revisions.set_revision(chunk_x, chunk_y, self._revision)

    def is_outdated(self, chunk_x: int, chunk_y: int) -> bool:
        return self._revision != 0 and self._revisions.revision_of(chunk_x, chunk_y) != self._revision

    def revise(self, chunk_x: int, chunk_y: int) -> None:
        plan = self._land.chunk(chunk_x, chunk_y)
        self._revisions.replace_spawner(chunk_x, chunk_y, plan.blueprints(self._content))
        if self._add_triggers(plan):
            self._revisions.set_revision(chunk_x, chunk_y, self._revision)

    def _add_triggers(self, plan: ChunkPlan) -> bool:
        added = [self._revisions.add_trigger(each.x, each.y, each.fields(), each.name) for each in plan.added]
        return all(added)

    def start_for(self, seed: int) -> tuple[int, int]:
        return self._land.start_for(seed)

    def place(self, account: int, body: Join | Arrive) -> tuple[int, int] | None:
        if isinstance(body, Arrive):
            return self._core.insert_entity(body.x, body.y, body.record, bool(body.on_foot))
        rules = self._content.rules
        starter = rules.starter_base, rules.starter_turret, rules.starter_credits
        return self._core.spawn_mech(body.x, body.y, account, body.name, *starter)
