"""Which sites each zone has: the start's, the highway's, and then some scattered ones."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from shard.games.greed.content import Content
from shard.games.greed.worldgen.dice import Dice, Purpose
from shard.games.greed.worldgen.grid import Box, Ints
from shard.games.greed.worldgen.highway import Highway
from shard.games.greed.worldgen.nature import Nature
from shard.games.greed.worldgen.noise import LEVEL
from shard.games.greed.worldgen.plan import ZONE_SIDE
from shard.games.greed.worldgen.roads import CACHED_ZONES, Road, RoadMap
from shard.games.greed.worldgen.stencil import PlacedSite, Stencil
from shard.games.greed.worldgen.survey import Survey
from shard.games.greed.worldgen.villages import Village, VillageMap, Zone
from shard.games.greed.worldgen.wastes import Wastes

# What a place costs is counted in tiles from where the site would like to be.
WET_COST = 60
WASTES_COST = 400
TRACK_LENGTH = 8
ATTEMPTS = 20
NURSERY_RADIUS = 100  # Round a starting village, this is kept for the first quests.
QUIET_RADIUS = 70  # Round any other, this is kept clear.


class ZoneSites(NamedTuple):
    sites: list[PlacedSite]
    tracks: list[tuple[Box, Road]]


class SiteMap:
    def __init__(
        self,
        seed: int,
        content: Content,
        villages: VillageMap,
        roads: RoadMap,
        highway: Highway,
        nature: Nature,
        wastes: Wastes,
    ) -> None:
        self._seed = seed
        self._sites_per_zone = content.land.danger.sites_per_zone
        self._lake_level = content.land.water.lakes_below * LEVEL
        self._villages = villages
        self._roads = roads
        self._highway = highway
        self._nature = nature
        self._wastes = wastes
        self._stencils = {key: Stencil(site, content) for key, site in content.sites.items()}
        self._on_highway = highway.sites_by_zone()
        self._scattered = [each for each in self._stencils.values() if each.site.placed == "scattered"]
        self.scattered_subjects = {key for stencil in self._scattered for key in stencil.subjects}
        self._cached = lru_cache(CACHED_ZONES)(self._lay_out)
        # Laid out at once, so that a world with no room for its quests is refused before anyone plays.
        quest_zones = (*(village.zone for village in villages.starting), *self._on_highway)
        self.with_quests = {zone: self._lay_out(zone) for zone in dict.fromkeys(quest_zones)}

    def in_zone(self, zone: Zone) -> ZoneSites:
        return self.with_quests.get(zone) or self._cached(zone)

    def _lay_out(self, zone: Zone) -> ZoneSites:
        village, starting = self._villages.in_zone(zone), self._villages.is_starting(zone)
        nearest_first = sorted(self._stencils.values(), key=lambda stencil: stencil.site.distance)
        wanted = [stencil for stencil in nearest_first if starting and stencil.site.placed == "start"]
        wanted += [self._stencils[key] for key in self._on_highway.get(zone, ())]
        # In a cramped world one site can cut another off from the roads. That one then chooses earlier.
        for _ in range(ATTEMPTS):
            survey = Survey(village, self._roads.in_zone(zone), self._nature, self._lake_level)
            crowding = 3 * np.maximum(0, (NURSERY_RADIUS if starting else QUIET_RADIUS) - survey.from_village)
            placed = (self._place(survey, each, self._cost(survey, each, crowding)) for each in wanted)
            failed = next((index for index, fits in enumerate(placed) if not fits), None)
            if failed is None:
                for stencil, cost in self._scattered_sites(zone, village, survey):
                    self._place(survey, stencil, cost + crowding)
                return ZoneSites(survey.sites, [(track.bounds(), track) for track in survey.tracks])
            wanted.insert(1, homeless := wanted.pop(failed))
        raise ValueError(f"the world has no room for {homeless.site.name!r}: use fewer or smaller sites")

    def _cost(self, survey: Survey, stencil: Stencil, crowding: Ints) -> Ints:
        site, reach = stencil.site, stencil.reach
        cost: Ints = abs(survey.from_road - reach - TRACK_LENGTH)
        cost += WASTES_COST * (self._wastes.depth(survey.area) + reach > 0)
        if site.placed == "start":
            # A short walk matters more than dry feet, and most of all on the shortest.
            detour = abs(survey.from_village - site.distance) * NURSERY_RADIUS // max(site.distance, 1)
            cost += 3 * detour + WET_COST // 2 * survey.wet
        else:
            along = survey.area.ys if self._highway.southward else survey.area.xs
            cost += cost + abs(along - self._highway.along(site.distance)) + crowding + WET_COST * survey.wet
        return cost

    def _scattered_sites(
        self, zone: Zone, village: Village, survey: Survey
    ) -> Iterator[tuple[Stencil, Ints]]:
        distance = self._villages.distance_from_start(village.x, village.y)
        stencils = [each for each in self._scattered if each.site.distance <= distance]
        for number in range(min(self._sites_per_zone, len(stencils))):
            dice = Dice(self._seed, Purpose.SITE, *zone, number)
            stencil = stencils.pop(dice.weighted([each.site.weight for each in stencils]))
            x, y = survey.area.left + dice.below(ZONE_SIDE), survey.area.top + dice.below(ZONE_SIDE)
            cost = abs(survey.area.xs - x) + abs(survey.area.ys - y) + ZONE_SIDE * survey.wet
            # Guns are kept out of range of the road, and tracks short.
            spare = survey.from_road - stencil.reach - TRACK_LENGTH
            yield stencil, cost + np.maximum(-WET_COST * spare, spare * stencil.site.track)

    def _place(self, survey: Survey, stencil: Stencil, cost: Ints) -> bool:
        if not (found := survey.find_place(stencil, cost)):
            return False
        x, y, track, facing = found
        level = stencil.site.level or self._villages.level_at(x, y)
        survey.claim(stencil.set_down(x, y, facing, level, survey.elevation_at(x, y)), track)
        return True
