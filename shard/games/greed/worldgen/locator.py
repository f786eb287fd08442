"""Where to find a trigger or an enemy, without making any chunk."""

from collections import defaultdict
from collections.abc import Iterable

from shard.games.greed.worldgen.land import CacheSpawn, Spawn, UnitSpawn
from shard.games.greed.worldgen.residents import Residents
from shard.games.greed.worldgen.sites import SiteMap
from shard.games.greed.worldgen.villages import VillageMap

Place = tuple[int, int]


class Locator:
    def __init__(self, villages: VillageMap, residents: Residents, sites: SiteMap) -> None:
        self._villages = villages
        self._residents = residents
        self._sites = sites
        spawns: list[Spawn] = [each for zone in residents.quest_zones for each in residents.in_zone(zone)]
        for zone in sites.with_quests.values():
            spawns += [each for site in zone.sites if site.site.placed != "scattered" for each in site.spawns]
        self._for_quests = _places(spawns)

    def locate(self, subject: str, x: int, y: int) -> Place | None:
        """What only scattered sites have is looked for in the zones round about, which is slower."""
        places = self._for_quests.get(subject, [])
        if subject in self._residents.widespread:
            villages = map(self._residents.in_zone, self._villages.zones_around(x, y))
            places = places + [
                (each.x, each.y) for found in villages for each in found if each.trigger == subject
            ]
        elif not places and subject in self._sites.scattered_subjects:
            zones = map(self._sites.in_zone, self._villages.zones_around(x, y))
            places = _places(each for zone in zones for site in zone.sites for each in site.spawns)[subject]
        return min(places, key=lambda place: (place[0] - x) ** 2 + (place[1] - y) ** 2, default=None)


def _places(spawns: Iterable[Spawn]) -> dict[str, list[Place]]:
    places = defaultdict(list)
    for spawn in spawns:
        if not isinstance(spawn, CacheSpawn):
            places[spawn.enemy if isinstance(spawn, UnitSpawn) else spawn.trigger].append((spawn.x, spawn.y))
    return places
