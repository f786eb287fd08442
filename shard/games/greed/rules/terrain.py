"""GREED's `shard.grid.rules.Terrain`: new chunks, and where a unit is placed."""

from core_ext.greed.core import GreedCore
from shard.games.greed.content import Content
from shard.games.greed.worldgen.land import Land
from shard.grid.messages import Arrive, Join


class GreedTerrain:
    def __init__(self, core: GreedCore, land: Land, content: Content) -> None:
        self.solid_tile = next(
            (row for row, tile in enumerate(content.tiles.values()) if tile.surface == "solid"), 0
        )
        self._core = core
        self._land = land
        self._content = content

    def generate(self, chunk_x: int, chunk_y: int) -> None:
        plan = self._land.chunk(chunk_x, chunk_y)
        self._core.add_chunk(chunk_x, chunk_y, plan.tiles, plan.heights)
        self._core.populate(plan.blueprints(self._content))

    def start_for(self, seed: int) -> tuple[int, int]:
        return self._land.start_for(seed)

    def place(self, account: int, body: Join | Arrive) -> tuple[int, int] | None:
        if isinstance(body, Arrive):
            return self._core.insert_entity(body.x, body.y, body.record, bool(body.on_foot))
        rules = self._content.rules
        starter = rules.starter_base, rules.starter_turret, rules.starter_credits
        return self._core.spawn_mech(body.x, body.y, account, body.name, *starter)
