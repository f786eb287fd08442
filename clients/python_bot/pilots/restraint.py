"""What a world's own bots deny themselves, so that they are rivals and not a plague."""

from clients.python_bot.navigation import steps
from protocol.greed.notices import MapHolding, WorldMap

# Bots take wild land only while they hold less than this share of the sites that they know.
LAND_SHARE = 0.5


class Restraint:
    """All the bots share one, so that together they raid a person at most once a day."""

    def __init__(self) -> None:
        self._spared_until_s: dict[str, int] = {}

    def allows(self, site: MapHolding, world_map: WorldMap) -> bool:
        if _is_for_beginners(site, world_map):
            return False
        if site.is_bot:
            return True
        if sum(each.is_bot for each in world_map.holdings) >= LAND_SHARE * len(world_map.holdings):
            return False
        return not (site.owner and self.spares(site.owner, world_map.now_s))

    def spares(self, name: str, now_s: int) -> bool:
        return self._spared_until_s.get(name, 0) > now_s

    def note_raid(self, name: str, now_s: int, day_s: int) -> None:
        still_spared = {each: until_s for each, until_s in self._spared_until_s.items() if until_s > now_s}
        self._spared_until_s = still_spared | {name: now_s + day_s}


def _is_for_beginners(site: MapHolding, world_map: WorldMap) -> bool:
    """Whether it lies by a starting village."""
    village = min(world_map.villages, key=lambda each: steps(each.place, site.place), default=None)
    return village is None or village.level <= 1
