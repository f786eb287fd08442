"""The ops map's backdrop: a small picture of each zone, made from the seed when it is first asked for."""

import io
import threading
from functools import lru_cache

import numpy as np

from core_ext.engine.engine import CHUNK_SIDE, ZONE_SIDE
from shard.games.greed.content import Content
from shard.games.greed.content.stored import read_stored_content
from shard.games.greed.startup import lay_out, read_plan
from shard.games.greed.tools.picture import Picture
from shard.games.greed.worldgen.geometry import CHUNK_SHAPE, Box
from shard.games.greed.worldgen.land import Land
from shard.games.greed.worldgen.world_plan import WorldPlan
from store.client.connections import BlockingConnection

SCALE = 0.5
KEPT_PICTURES = 512


class GreedLandMap:
    def __init__(self, connection: BlockingConnection) -> None:
        self._connection = connection
        self._lock = threading.Lock()
        self._open = lru_cache(1)(self._open_land)
        self._picture = lru_cache(KEPT_PICTURES)(self._draw_zone)

    def zones_across(self) -> float:
        return read_plan(self._connection).size / ZONE_SIDE

    def backdrop(self, column: int, row: int) -> bytes | None:
        plan = read_plan(self._connection)
        if max(column, row) * ZONE_SIDE >= plan.size:
            return None
        with self._lock:
            return self._picture(plan, column * ZONE_SIDE, row * ZONE_SIDE)

    def _open_land(self, plan: WorldPlan) -> tuple[Content, Land]:
        content = read_stored_content(self._connection)
        return content, lay_out(plan, content)

    def _draw_zone(self, plan: WorldPlan, left: int, top: int) -> bytes:
        content, land = self._open(plan)
        layers = np.empty((2, ZONE_SIDE, ZONE_SIDE), np.uint8)
        for y in range(0, ZONE_SIDE, CHUNK_SIDE):
            for x in range(0, ZONE_SIDE, CHUNK_SIDE):
                chunk = land.chunk((left + x) // CHUNK_SIDE, (top + y) // CHUNK_SIDE)
                both = np.frombuffer(chunk.tiles + chunk.heights, np.uint8)
                layers[:, y : y + CHUNK_SIDE, x : x + CHUNK_SIDE] = both.reshape(2, *CHUNK_SHAPE)
        box = Box(left, top, left + ZONE_SIDE - 1, top + ZONE_SIDE - 1)
        png = io.BytesIO()
        Picture(content, box, SCALE, layers).image.save(png, "PNG")
        return png.getvalue()
