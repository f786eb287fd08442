"""Which sites each zone has: the start's, the highway's, and then some scattered ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core_ext.engine.engine import ZONE_SIDE
from shard.games.greed.content import Content
from shard.games.greed.worldgen.dice import Dice, Purpose
from shard.games.greed.worldgen.geometry import Box, Ints
from shard.games.greed.worldgen.highway import Highway
from shard.games.greed.worldgen.noise import LEVEL
from shard.games.greed.worldgen.noise_fields import NoiseFields
from shard.games.greed.worldgen.roads import CACHED_ZONES, Road, RoadMap
from shard.games.greed.worldgen.site_placer import SitePlacer
from shard.games.greed.worldgen.site_template import PlacedSite, SiteTemplate
from shard.games.greed.worldgen.villages import Village, VillageMap, Zone
from shard.games.greed.worldgen.wastes import Wastes

# What a place costs is counted in tiles from where the site would like to be.
WET_COST = 60
WASTES_COST = 400
TRACK_LENGTH = 8
ATTEMPTS = 20
STARTING_CLEARANCE = 100  # Round a starting village, this is kept for the first quests.
VILLAGE_CLEARANCE = 70  # Round any other, this is kept clear.


class ZoneSites(NamedTuple):
    sites: list[PlacedSite]
    tracks: list[tuple[Box, Road]]


@dataclass
class SiteMap:
    _seed: int
    _content: Content
    _villages: VillageMap
    _roads: RoadMap
    _highway: Highway
    _noise: NoiseFields
    _wastes: Wastes

    def __post_init__(self) -> None:
        self._lake_level = self._content.land.water.lakes_below * LEVEL
        self._templates = {key: SiteTemplate(key, self._content) for key in self._content.sites}
        self._on_highway = self._highway.sites_by_zone()
        self._scattered = [each for each in self._templates.values() if each.site.placed == "scattered"]
        self.scattered_subjects = {key for template in self._scattered for key in template.subjects}
        self._cached = lru_cache(CACHED_ZONES)(self._lay_out)
        # Laid out at once, so that a world with no room for its quests is refused before anyone plays.
        quest_zones = (*(village.zone for village in self._villages.starting), *self._on_highway)
        self.with_quests = {zone: self._lay_out(zone) for zone in dict.fromkeys(quest_zones)}

    def in_zone(self, zone: Zone) -> ZoneSites:
        return self.with_quests.get(zone) or self._cached(zone)

    def _lay_out(self, zone: Zone) -> ZoneSites:
        village, starting = self._villages.in_zone(zone), self._villages.is_starting(zone)
        nearest_first = sorted(self._templates.values(), key=lambda template: template.site.distance)
        wanted = [template for template in nearest_first if starting and template.site.placed == "start"]
        wanted += [self._templates[key] for key in self._on_highway.get(zone, ())]
        # In a cramped world one site can cut another off from the roads. That one then chooses earlier.
        for _ in range(ATTEMPTS):
            placer = SitePlacer(village, self._roads.in_zone(zone), self._noise, self._lake_level)
            crowding = 3 * np.maximum(
                0, (STARTING_CLEARANCE if starting else VILLAGE_CLEARANCE) - placer.from_village
            )
            placed = (self._place(placer, each, self._cost(placer, each, crowding)) for each in wanted)
            failed = next((index for index, fits in enumerate(placed) if not fits), None)
            if failed is None:
                for template, cost in self._scattered_sites(zone, village, placer):
                    self._place(placer, template, cost + crowding)
                return ZoneSites(placer.sites, [(track.bounds(), track) for track in placer.tracks])
            wanted.insert(1, unplaced := wanted.pop(failed))
        raise ValueError(f"the world has no room for {unplaced.site.name!r}: use fewer or smaller sites")

    def _cost(self, placer: SitePlacer, template: SiteTemplate, crowding: Ints) -> Ints:
        site, reach = template.site, template.reach
        cost: Ints = abs(placer.from_road - reach - TRACK_LENGTH)
        cost += WASTES_COST * (self._wastes.depth(placer.area) + reach > 0)
        if site.placed == "start":
            # A short walk matters more than dry feet, and most of all on the shortest.
            detour = abs(placer.from_village - site.distance) * STARTING_CLEARANCE // max(site.distance, 1)
            cost += 3 * detour + WET_COST // 2 * placer.wet
        else:
            along = placer.area.ys if self._highway.southward else placer.area.xs
            cost += cost + abs(along - self._highway.along(site.distance)) + crowding + WET_COST * placer.wet
        return cost

    def _scattered_sites(
        self, zone: Zone, village: Village, placer: SitePlacer
    ) -> Iterator[tuple[SiteTemplate, Ints]]:
        distance = self._villages.distance_from_start(village.x, village.y)
        templates = [each for each in self._scattered if each.site.distance <= distance]
        for number in range(min(self._content.land.danger.sites_per_zone, len(templates))):
            dice = Dice(self._seed, Purpose.SITE, *zone, number)
            template = templates.pop(dice.weighted([each.site.weight for each in templates]))
            x, y = placer.area.left + dice.below(ZONE_SIDE), placer.area.top + dice.below(ZONE_SIDE)
            cost = abs(placer.area.xs - x) + abs(placer.area.ys - y) + ZONE_SIDE * placer.wet
            # Guns are kept out of range of the road, and tracks short.
            spare = placer.from_road - template.reach - TRACK_LENGTH
            yield template, cost + np.maximum(-WET_COST * spare, spare * template.site.track)

    def _place(self, placer: SitePlacer, template: SiteTemplate, cost: Ints) -> bool:
        if not (found := placer.find_place(template, cost)):
            return False
        x, y, track, facing = found
        level = template.site.level or self._villages.level_at(x, y)
        placer.claim(template.instantiate(x, y, facing, level, placer.elevation_at(x, y)), track)
        return True
