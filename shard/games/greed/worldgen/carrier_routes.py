"""Where the great carrier can walk: the stretch of one road that is well clear of its two villages."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

from core_ext.engine.engine import ZONE_SIDE
from shard.games.greed.content import Content
from shard.games.greed.worldgen.dice import Dice, Purpose
from shard.games.greed.worldgen.geometry import Area
from shard.games.greed.worldgen.roads import Road, RoadMap
from shard.games.greed.worldgen.villages import VillageMap, Zone
from shard.games.greed.worldgen.wastes import Wastes

# From a village's centre. The edge of the largest is then further off than the carrier's army may stray.
VILLAGE_CLEARANCE = 48


class Route(NamedTuple):
    tiles: list[tuple[int, int]]
    level: int
    """Of the land at its middle."""


@dataclass
class CarrierRoutes:
    _seed: int
    _content: Content
    _villages: VillageMap
    _roads: RoadMap
    _wastes: Wastes

    def draw(self, number: int) -> Route | None:
        """The same on every shard. None if no road suits."""
        zones = self._zones
        first = Dice(self._seed, Purpose.CARRIER, number).below(len(zones) or 1)
        routes = (route for zone in (*zones[first:], *zones[:first]) for route in self._routes_from(zone))
        return next(routes, None)

    @cached_property
    def _zones(self) -> list[Zone]:
        if (settings := self._content.carrier) is None:
            return []
        villages, reach = self._villages, settings.max_level * self._content.land.danger.tiles_per_level
        first, last = villages.starting_zones[0], villages.starting_zones[-1]
        lines = villages.zones[max(0, first - reach // ZONE_SIDE - 1) : last + reach // ZONE_SIDE + 2]
        return [zone for zone in product(lines, lines) if self._suits(*villages.in_zone(zone)[:2])]

    def _routes_from(self, zone: Zone) -> Iterator[Route]:
        return filter(None, map(self._route_on, self._roads.in_zone(zone)))

    def _route_on(self, road: Road) -> Route | None:
        middles = road.middles()[VILLAGE_CLEARANCE:-VILLAGE_CLEARANCE]
        tiles = [(x, y) for x, y in middles.tolist()]
        if self._wastes.depth(Area(0, 0, *middles.T)).max() > 0 or not all(self._suits(*at) for at in tiles):
            return None
        return Route(tiles, self._villages.level_at(*tiles[len(tiles) // 2]))

    def _suits(self, x: int, y: int) -> bool:
        settings = self._content.carrier
        return (
            settings is not None
            and not self._villages.is_starting((x // ZONE_SIDE, y // ZONE_SIDE))
            and settings.min_level <= self._villages.level_at(x, y) <= settings.max_level
        )
