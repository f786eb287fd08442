"""The row of zones that the quests follow out from the starting villages. A road always runs along it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from core_ext.engine.engine import ZONE_SIDE
from shard.games.greed.content import Content
from shard.games.greed.worldgen.dice import Dice, Purpose
from shard.games.greed.worldgen.villages import VillageMap, Zone

SITES_IN_A_ZONE = 4
SHORT_OF_WASTES = 72  # Leaves the last site room on ground where no player can attack another.
SHORTEST_SPAN = 96  # Inside the starting zone, for a world with nothing beyond it.


class Highway:
    def __init__(self, seed: int, villages: VillageMap, wastes_width: int, content: Content) -> None:
        self._villages = villages
        self._sites = {key: site.distance for key, site in content.sites.items() if site.placed == "highway"}
        residents = [each.distance for each in content.land.villages.residents if each.placed == "highway"]
        self._length = max([1, *self._sites.values(), *residents])
        origins = {-1: villages.starting_zones[0], 1: villages.starting_zones[-1]}
        zones_left = {-1: origins[-1], 1: villages.zones[-1] - origins[1]}
        margin = wastes_width + SHORT_OF_WASTES - ZONE_SIDE // 2
        spans = {
            sign: min(self._length, max(SHORTEST_SPAN, zones * ZONE_SIDE - margin))
            for sign, zones in zones_left.items()
        }
        self._span = max(spans.values())
        signs = [sign for sign, span in spans.items() if span == self._span]
        dice = Dice(seed, Purpose.HIGHWAY)
        self._sign = signs[dice.below(len(signs))]
        self._origin = origins[self._sign] * ZONE_SIDE + ZONE_SIDE // 2
        self.southward = dice.chance(50)

    def along(self, distance: int) -> int:
        """The y, or else the x, of a distance. In a small world all distances shrink alike."""
        return self._origin + self._sign * (distance * self._span // self._length)

    def zone_at(self, distance: int) -> Zone:
        along, across = self.along(distance) // ZONE_SIDE, self._villages.home_zone[0]
        return (across, along) if self.southward else (along, across)

    def sites_by_zone(self) -> dict[Zone, list[str]]:
        """The farthest choose first, and what does not fit spills into the nearest zone with room."""
        placed: dict[Zone, list[str]] = defaultdict(list)
        even_share = -(-len(self._sites) // len(self._villages.zones) ** 2)

        def has_room(zone: Zone) -> bool:
            usual = 0 if self._villages.is_starting(zone) else SITES_IN_A_ZONE
            return len(placed.get(zone, ())) < max(usual, even_share)

        for key in sorted(self._sites, key=lambda key: -self._sites[key]):
            zones = self._zones_from(self.zone_at(self._sites[key]))
            placed[next(filter(has_room, zones))].append(key)
        return dict(placed)

    def _zones_from(self, first: Zone) -> Iterator[Zone]:
        for steps in range(2 * len(self._villages.zones)):
            for east, south in product(range(-steps, steps + 1), repeat=2):
                zone = first[0] + east, first[1] + south
                if abs(east) + abs(south) == steps and self._villages.has_zone(zone):
                    yield zone
