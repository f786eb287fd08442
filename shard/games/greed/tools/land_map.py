"""The ops map's backdrop: a small picture of each zone, made from the seed when it is first asked for."""

import io
import threading
from functools import lru_cache

from core_ext.engine.engine import ZONE_SIDE
from shard.games.greed.content import Content
from shard.games.greed.content.stored import read_stored_content
from shard.games.greed.startup import make_checked_land
from shard.games.greed.tools.picture import Picture, generate_band, span
from shard.games.greed.worldgen.geometry import Box
from shard.games.greed.worldgen.land import Land
from shard.games.greed.worldgen.world_plan import WorldPlan, read_plan
from store.client.connections import BlockingConnection

SCALE = 0.5
CACHED_PICTURES = 512


class GreedLandMap:
    def __init__(self, connection: BlockingConnection) -> None:
        self._connection = connection
        self._lock = threading.Lock()
        self._open = lru_cache(1)(self._open_land)
        self._picture = lru_cache(CACHED_PICTURES)(self._draw_zone)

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
        return content, make_checked_land(plan, content)

    def _draw_zone(self, plan: WorldPlan, left: int, top: int) -> bytes:
        content, land = self._open(plan)
        box = Box(left, top, left + ZONE_SIDE - 1, top + ZONE_SIDE - 1)
        layers, _ = generate_band(land, span(left, box.right), False, span(top, box.bottom))
        png = io.BytesIO()
        Picture(content, box, SCALE, layers).image.save(png, "PNG")
        return png.getvalue()
