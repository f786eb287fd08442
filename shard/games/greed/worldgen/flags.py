"""Which sites can be claimed, and where their flags stand."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from core_ext.engine.engine import ZONE_SIDE
from shard.games.greed.content import Content
from shard.games.greed.worldgen.geometry import Bytes
from shard.games.greed.worldgen.land import HoldingSite
from shard.games.greed.worldgen.roads import CACHED_ZONES
from shard.games.greed.worldgen.site_template import PlacedSite
from shard.games.greed.worldgen.sites import SiteMap
from shard.games.greed.worldgen.villages import VillageMap, Zone

FLAG = "flag"
# Not the starter's own, which a reload may change, for a flag must never move.
SURFACES_ON_FOOT = ("ground", "rough")


class Flags:
    """`terrain_of` gives the tiles and the heights of a whole zone."""

    def __init__(
        self,
        content: Content,
        villages: VillageMap,
        sites: SiteMap,
        terrain_of: Callable[[Zone], tuple[Bytes, Bytes]],
    ) -> None:
        self._settings = content.additions.flags if content.additions and content.holdings else None
        self._max_level = content.rules.max_level
        self._is_walkable = np.array([tile.surface in SURFACES_ON_FOOT for tile in content.tiles.values()])
        self._villages = villages
        self._sites = sites
        self._terrain_of = terrain_of
        self._cached = lru_cache(CACHED_ZONES)(self._find)
        # Found at once, since a stand-in takes too long for a tick.
        self._by_start = {village.zone: self._find(village.zone) for village in villages.starting}

    def in_zone(self, zone: Zone) -> list[HoldingSite]:
        if zone in self._by_start:
            return self._by_start[zone]
        return self._cached(zone) if self._villages.has_zone(zone) else []

    def nearest(self, x: int, y: int) -> tuple[int, int] | None:
        """Of the zones round about. One that is no stronger than the land here comes first."""
        if self._settings is None:
            return None
        fitting = max(self._villages.level_at(x, y), self._settings.min_level)
        found = min(
            (site for zone in self._villages.zones_around(x, y) for site in self.in_zone(zone)),
            key=lambda site: (site.level > fitting, (site.x - x) ** 2 + (site.y - y) ** 2),
            default=None,
        )
        return found and (found.x, found.y)

    def _find(self, zone: Zone) -> list[HoldingSite]:
        if (settings := self._settings) is None:
            return []
        sites = self._sites.in_zone(zone).sites
        chosen = [site for site in sites if site.flag and site.key in settings.sites]
        if not chosen and self._villages.is_starting(zone):
            chosen = self._first_within_reach(zone, [site for site in sites if site.flag])
        least = min(settings.min_level, self._max_level)
        return [
            HoldingSite(site.key, site.site.name, *site.flag, max(site.level, least), site.box)
            for site in chosen
            if site.flag
        ]

    def _first_within_reach(self, zone: Zone, sites: list[PlacedSite]) -> list[PlacedSite]:
        """A site that has no track may lie on an island, or among cliffs."""
        tiles, heights = self._terrain_of(zone)
        village = self._villages.in_zone(zone)
        reached = _flood_fill(self._is_walkable[tiles], heights, village.x % ZONE_SIDE, village.y % ZONE_SIDE)
        corners = ((site, site.box.grown(1)) for site in sites)
        return [site for site, box in corners if reached[box.top % ZONE_SIDE, box.left % ZONE_SIDE]][:1]


def _flood_fill(walkable: NDArray[np.bool_], heights: Bytes, x: int, y: int) -> NDArray[np.bool_]:
    stride = ZONE_SIDE + 2
    unseen, levels = np.pad(walkable, 1).ravel(), np.pad(heights, 1).ravel().astype(np.int64)
    front = np.array([(y + 1) * stride + x + 1])
    while front.size:
        unseen[front] = False
        ahead = front[:, None] + np.array([-1, 1, -stride, stride])
        front = np.unique(ahead[unseen[ahead] & (abs(levels[ahead] - levels[front, None]) <= 1)])
    return walkable & ~unseen.reshape(stride, stride)[1:-1, 1:-1]
