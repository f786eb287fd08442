"""Choosing a garrison within its budget, and its posts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import sqrt

from clients.python_bot.navigation import OFFSETS, Mobility, Place, steps
from clients.python_bot.pilots.commands import Candidates, do
from clients.python_bot.pilots.context import Context
from protocol.greed.notices import Holding, Management, Thing

# Every raider brings a mech, whatever else it brings.
MECH_WEIGHT = 2
# A fixed gun with less range than this is often shot from beyond it.
SAFE_RANGE = 4
# For each other of a unit's class, since one counter beats them all.
# Likewise among units with no range, which get in each other's way.
REPEAT_DISCOUNT = 0.8
# Once so many are posted, one is hidden in the reserve.
POSTED_BEFORE_RESERVE = 3
# Mines lie this many steps from the flag, ahead of the defenders.
MINE_STEPS = 4
TILES_TRIED = 3


def is_defender(ctx: Context, unit: Thing) -> bool:
    if not (unit.base and unit.turret):
        return False
    turret = ctx.appraiser.turret(unit)
    return "ground" in ctx.appraiser.base(unit)["crosses"] and not (turret["explodes"] or turret["repairs"])


def is_obstacle(ctx: Context, unit: Thing) -> bool:
    """A wall or a mine."""
    if not (unit.base and ctx.appraiser.base(unit)["fixed"]):
        return False
    return not unit.turret or bool(ctx.appraiser.turret(unit)["explodes"])


def recruits(ctx: Context) -> list[Thing]:
    """The carried units that the field army can do without."""
    appraiser, army = ctx.appraiser, list[Thing]()
    soldiers = [unit for unit in ctx.units if appraiser.is_soldier(unit)]
    while soldiers and len(army) + len(ctx.view.army) <= ctx.me.army_cap:
        army.append(max(soldiers, key=lambda unit: cover(ctx, [*army, unit])))
        soldiers.remove(army[-1])
    return [
        each for each in ctx.units if each not in army and (is_defender(ctx, each) or is_obstacle(ctx, each))
    ]


def cover(ctx: Context, units: Sequence[Thing]) -> float:
    """Grows most with an answer to the class of attacker that the others are worst against."""
    appraiser, seen, weights = ctx.appraiser, Counter[str](), []
    for unit in units:
        outranged = min(1, appraiser.reach(unit) / SAFE_RANGE) if appraiser.base(unit)["fixed"] else 1
        traits = [appraiser.class_of(unit), *(["melee"] if appraiser.reach(unit) == 1 else [])]
        weights.append(outranged * REPEAT_DISCOUNT ** sum(seen[each] for each in traits))
        seen.update(traits)
    own_class = appraiser.class_of(ctx.me)
    return sum(
        (MECH_WEIGHT if each == own_class else 1)
        * sqrt(sum(w * appraiser.strength(unit, each) for unit, w in zip(units, weights, strict=True)))
        for each in appraiser.classes
    )


def best_addition(
    ctx: Context, garrison: Sequence[Thing], offered: Iterable[Thing], budget: int, places: int
) -> Thing | None:
    """The defender that adds most for its price. A cheap one also uses up a place's share of the budget."""
    price, before = ctx.appraiser.price, cover(ctx, garrison)
    return max(
        (unit for unit in offered if is_defender(ctx, unit) and price(unit) <= budget),
        key=lambda unit: (cover(ctx, [*garrison, unit]) - before) / max(price(unit), budget / places),
        default=None,
    )


def _at_level(ctx: Context, unit: Thing, max_level: int) -> Thing:
    """As it would stand in a garrison. What it carries stays with the mech."""
    if unit.level <= max_level:
        return replace(unit, cargo=[])
    first_hp = ctx.appraiser.base(unit)["max_hp"]
    max_hp = first_hp + (unit.max_hp - first_hp) * (max_level - 1) // (unit.level - 1)
    return replace(unit, level=max_level, max_hp=max_hp, cargo=[])


def shortfall(management: Management) -> int:
    """The part of the budget that could still be put to use."""
    is_full = len(management.garrison) >= management.max_posted + management.max_reserve
    return 0 if is_full else management.budget - management.worth


def man(ctx: Context, holding: Holding, management: Management) -> Candidates:
    """Add the best defender that fits the budget. What is left of that goes on mines and walls."""
    spare = [_at_level(ctx, unit, management.max_level) for unit in recruits(ctx)]
    garrison = [each.thing for each in management.garrison if is_defender(ctx, each.thing)]
    posted = sum(each.post is not None for each in management.garrison)
    hidden, budget = len(management.garrison) - posted, shortfall(management)
    places = max(1, management.max_posted + management.max_reserve - len(management.garrison))
    has_post = posted < management.max_posted
    if unit := best_addition(ctx, garrison, spare, budget, places):
        wants_reserve = not has_post or (
            posted >= POSTED_BEFORE_RESERVE * (hidden + 1) and ctx.appraiser.is_soldier(unit)
        )
        if wants_reserve and hidden < management.max_reserve:
            yield do.reserve(holding.flag, unit)
    else:
        fitting = (each for each in spare if is_obstacle(ctx, each) and ctx.appraiser.price(each) <= budget)
        unit = next(fitting, None)
    if unit and has_post:
        for place in _posts_for(ctx, unit, holding.place, management)[:TILES_TRIED]:
            yield do.station(holding.flag, unit, *place)


def _posts_for(ctx: Context, unit: Thing, flag: Place, management: Management) -> list[Place]:
    """Defenders stand together by the flag, where they support each other. A wall stands beside them."""
    walks, surfaces = _walks_from(flag, set(management.tiles)), Mobility.of(ctx.view, unit).surfaces
    posts = [each.post for each in management.garrison if each.post]
    free = [
        place
        for place in walks
        if place not in (flag, *posts)
        and place not in ctx.occupants
        and (tile := ctx.view.tile(*place))
        and tile.surface in surfaces
    ]
    if unit.turret and is_obstacle(ctx, unit):
        # The way by which it came itself is the likeliest.
        return sorted(free, key=lambda place: (abs(walks[place] - MINE_STEPS), steps(place, ctx.here)))
    return sorted(free, key=lambda place: walks[place] - sum(steps(place, post) == 1 for post in posts))


def _walks_from(flag: Place, tiles: set[Place]) -> dict[Place, int]:
    walks, edge = {flag: 0}, [flag]
    for x, y in edge:
        for place in ((x + dx, y + dy) for dx, dy in OFFSETS):
            if place in tiles and place not in walks:
                walks[place] = walks[x, y] + 1
                edge.append(place)
    return walks
