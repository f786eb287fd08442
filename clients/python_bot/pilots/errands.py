"""Choosing from the world map what to do next: tend a holding, take a site, or find more sites."""

from dataclasses import dataclass
from typing import Literal

from clients.python_bot.navigation import OFFSETS, Place, steps
from clients.python_bot.pilots.context import Context
from clients.python_bot.pilots.restraint import Restraint
from clients.python_bot.pilots.temper import Temper, day_s
from protocol.greed.notices import MapHolding, WorldMap

# A garrison may fight above its site's level, and wild guards do not.
LEVELS_OVER_A_RIVAL = 1
# What it reckons for a way home and a teleporter, and for all that it does at a site.
TELEPORT_STEPS, SITE_STEPS = 80, 200
# A site of level 0 would still be worth this many levels.
WORTH_OF_ANY_SITE = 5
LOOT_DISCOUNT = 0.5
VILLAGE_SPACING = 256
# No site is weaker.
EXPLORING_LEVEL = 5


@dataclass
class Errand:
    kind: Literal["tend", "take", "explore"]
    place: Place
    site: MapHolding | None = None
    is_seen: bool = False
    """Whether it has asked about the site since it came."""
    is_judged: bool = False
    """Whether it has seen the site's defenders, and chosen to fight them."""


class Planner:
    def __init__(self, temper: Temper, restraint: Restraint) -> None:
        self._temper = temper
        self._restraint = restraint
        self._due_s: dict[Place, tuple[str | None, int]] = {}
        """Until when each place is not worth a visit, unless its owner changes."""

    def put_off(self, place: Place, owner: str | None, until_s: int) -> None:
        self._due_s[place] = owner, until_s

    def _is_due(self, place: Place, owner: str | None, now_s: int) -> bool:
        last_owner, due_s = self._due_s.get(place, (owner, 0))
        return owner != last_owner or now_s >= due_s

    def choose(self, ctx: Context, world_map: WorldMap, *, may_explore: bool) -> Errand | None:
        view = ctx.view
        own = [place for place in view.estate.places if self._is_due(place, ctx.me.name, world_map.now_s)]
        worths = {site: self._worth(ctx, world_map, site) for site in world_map.holdings}
        best = max(worths, key=worths.__getitem__, default=None)
        target = Errand("take", best.place, best) if best and worths[best] else None
        # With work of both kinds to do, it is as likely to do either.
        if own and not (target and ctx.memory.rng.random() < 0.5):
            return Errand("tend", min(own, key=lambda place: steps(ctx.here, place)))
        if target or not (may_explore and has_room(ctx) and ctx.me.level >= EXPLORING_LEVEL):
            return target
        return self._explore(ctx, world_map)

    def _worth(self, ctx: Context, world_map: WorldMap, site: MapHolding) -> float:
        temper, now_s = self._temper, world_map.now_s
        is_friendly = site.owner in (ctx.me.name, *ctx.view.party) or (
            site.clan is not None and site.clan == ctx.view.clan.tag
        )
        if is_friendly or site.safe_until_s > now_s or not self._is_due(site.place, site.owner, now_s):
            return 0
        if site.level + LEVELS_OVER_A_RIVAL * bool(site.owner) > ctx.me.level:
            return 0
        if not self._restraint.allows(site, world_map):
            return 0
        worth = (WORTH_OF_ANY_SITE + site.level) * (temper.aggression if site.owner else 1)
        if not has_room(ctx):
            # A store that has only just been taken is empty.
            has_filled = site.owner and now_s - site.safe_until_s > day_s(ctx.view) // 2
            worth *= LOOT_DISCOUNT if temper.loots and has_filled else 0
        by_teleporter = (TELEPORT_STEPS + steps(each.place, site.place) for each in world_map.villages)
        way = min([steps(ctx.here, site.place), *by_teleporter])
        return worth * ctx.memory.rng.uniform(0.5, 1) / (SITE_STEPS + way)

    def _explore(self, ctx: Context, world_map: WorldMap) -> Errand | None:
        """A village shows all the sites round it. Another lies about as far again beyond each."""
        seen = {(column, row) for column, row, _ in world_map.explored}
        villages = [each.place for each in world_map.villages]
        unseen = [(x, y) for x, y in villages if (x // world_map.cell, y // world_map.cell) not in seen]
        beyond = [
            (village.place[0] + dx * VILLAGE_SPACING, village.place[1] + dy * VILLAGE_SPACING)
            for village in world_map.villages
            if village.level + EXPLORING_LEVEL <= ctx.me.level + 1
            for dx, dy in OFFSETS
        ]
        blanks = [
            place
            for place in beyond
            if 0 <= min(place) <= max(place) < ctx.view.catalog["size"]
            and all(steps(place, village) > VILLAGE_SPACING * 3 // 4 for village in villages)
        ]
        goals = [place for place in (*unseen, *blanks) if self._is_due(place, None, world_map.now_s)]
        goal = min(goals, key=lambda place: steps(ctx.here, place), default=None)
        return Errand("explore", goal) if goal else None


def has_room(ctx: Context) -> bool:
    return len(ctx.view.estate.places) < ctx.view.max_holdings
