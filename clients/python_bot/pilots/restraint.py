"""The sites that a pilot leaves alone, though it could take them."""

from clients.python_bot.navigation import steps
from protocol.greed.notices import MapHolding, WorldMap

# Bots take more land only while they hold less than this share of the sites that they know.
LAND_SHARE = 0.5


class Restraint:
    """None at all."""

    def allows(self, site: MapHolding, world_map: WorldMap) -> bool:
        """Whether a pilot may set out for a site."""
        return True

    def may_strike(self, site: MapHolding, now_s: int, day_s: int) -> bool:
        """Asked once it is there, and means to fight."""
        return True


class ResidentRestraint(Restraint):
    """A world's own bots are to be rivals, not a plague. They share one, so that it binds them together."""

    def __init__(self) -> None:
        self._spared_until_s: dict[str, int] = {}

    def allows(self, site: MapHolding, world_map: WorldMap) -> bool:
        if _is_for_beginners(site, world_map):
            return False
        if site.is_bot:
            return True
        held = sum(each.is_bot for each in world_map.holdings)
        return held < LAND_SHARE * len(world_map.holdings) and not self._spares(site, world_map.now_s)

    def may_strike(self, site: MapHolding, now_s: int, day_s: int) -> bool:
        """A person is raided at most once a day."""
        if self._spares(site, now_s):
            return False
        if site.owner and not site.is_bot:
            spared = {name: until_s for name, until_s in self._spared_until_s.items() if until_s > now_s}
            self._spared_until_s = spared | {site.owner: now_s + day_s}
        return True

    def _spares(self, site: MapHolding, now_s: int) -> bool:
        return self._spared_until_s.get(site.owner or "", 0) > now_s


def _is_for_beginners(site: MapHolding, world_map: WorldMap) -> bool:
    """Whether it lies by a starting village."""
    village = min(world_map.villages, key=lambda each: steps(each.place, site.place), default=None)
    return village is None or village.level <= 1
