"""Finds room for sites in one zone: clear of its border, its village, its roads and each other."""

import numpy as np

from core_ext.engine.engine import ZONE_SIDE
from shard.games.greed.worldgen.geometry import Area, Box, Ints
from shard.games.greed.worldgen.noise import LEVEL
from shard.games.greed.worldgen.noise_fields import NoiseFields
from shard.games.greed.worldgen.roads import Road, trace_track
from shard.games.greed.worldgen.site_template import PlacedSite, SiteTemplate
from shard.games.greed.worldgen.villages import Village

# Nothing about a site reaches this far, so a chunk needs to know only its own zone's.
BORDER_GAP = 16
SITE_GAP = 10  # The slopes that level one site end within this.
ROAD_GAP = 3
SPACING = 4
WATER_SAMPLE_STRIDE = 3  # Places tried, each way, for each that is tested for water.
RIVER_NEAR = 45 * LEVEL
LAKE_NEAR = 4 * LEVEL


class SitePlacer:
    """A grid of places to try. `from_village`, `from_road` and `wet` say what each is like."""

    def __init__(self, village: Village, roads: list[Road], noise: NoiseFields, lake_level: int) -> None:
        left, top = village.x - village.x % ZONE_SIDE, village.y - village.y % ZONE_SIDE
        inner = Box(left, top, left + ZONE_SIDE - 1, top + ZONE_SIDE - 1).grown(-BORDER_GAP)
        xs = np.arange(inner.left + village.x % SPACING, inner.right, SPACING, dtype=np.int64)
        ys = np.arange(inner.top + village.y % SPACING, inner.bottom, SPACING, dtype=np.int64)
        self.area = Area(left, top, xs[None, :], ys[:, None])
        self.from_village = abs(self.area.xs - village.x) + abs(self.area.ys - village.y)
        self.sites: list[PlacedSite] = []
        self.tracks: list[Road] = []

        middles = np.concatenate([road.middles() for road in roads])
        self._junctions = middles[inner.distance(Area(left, top, *middles.T)) <= 0]
        self.from_road = self._distance(np.concatenate([road.boxes() for road in roads]))
        walls = Box(village.x, village.y, village.x, village.y).grown(village.radius)
        from_people = np.minimum(self.from_road, walls.distance(self.area))
        self._clearance = np.minimum(from_people - ROAD_GAP, -inner.distance(self.area))

        sampled = np.meshgrid(xs[::WATER_SAMPLE_STRIDE] + SPACING, ys[::WATER_SAMPLE_STRIDE] + SPACING)
        samples = noise.elevation_and_rivers(sampled[0].ravel(), sampled[1].ravel(), village)
        rows, columns = np.indices(self._clearance.shape) // WATER_SAMPLE_STRIDE
        self._elevation, river = (each.reshape(sampled[0].shape)[rows, columns] for each in samples)
        self.wet = (self._elevation < lake_level + LAKE_NEAR) | (abs(river) < RIVER_NEAR)

    def find_place(
        self, template: SiteTemplate, cost: Ints
    ) -> tuple[int, int, Road | None, tuple[int, int]] | None:
        """The cheapest place with room for the site, with its track and the way that it faces."""
        fitting = np.flatnonzero(self._clearance > template.reach)
        # Adding the position breaks ties, so that every sorting algorithm agrees.
        for rank in np.sort(cost.ravel()[fitting] * self._clearance.size + fitting):
            row, column = divmod(int(rank) % self._clearance.size, self._clearance.shape[1])
            x, y = self.area.xs.item(column), self.area.ys.item(row)
            to_x, to_y = self._junctions[((self._junctions - (x, y)) ** 2).sum(axis=1).argmin()].tolist()
            southward = abs(to_y - y) >= abs(to_x - x)
            facing = (0, 1 if to_y > y else -1) if southward else (1 if to_x > x else -1, 0)
            if not template.site.track:
                return x, y, None, facing
            track = trace_track(southward, template.entrance(x, y, facing), (to_x, to_y))
            bounds = track.bounds().grown(ROAD_GAP)
            if not any(bounds.meets(site.box) for site in self.sites):
                return x, y, track, facing
        return None

    def claim(self, site: PlacedSite, track: Road | None) -> None:
        self.sites.append(site)
        self._clearance = np.minimum(self._clearance, site.box.distance(self.area) - SITE_GAP)
        if track:
            self.tracks.append(track)
            self._clearance = np.minimum(self._clearance, self._distance(track.boxes()) - ROAD_GAP)

    def elevation_at(self, x: int, y: int) -> int:
        row, column = (y - self.area.ys.item(0)) // SPACING, (x - self.area.xs.item(0)) // SPACING
        return int(self._elevation[row, column])

    def _distance(self, boxes: Ints) -> Ints:
        nearest: Ints = Box(*boxes.T[:, :, None, None]).distance(self.area).min(axis=0)
        return nearest
