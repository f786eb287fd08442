"""Judging a site's defenders, and getting through them to the flag."""

from math import inf, sqrt

from clients.python_bot.navigation import Place, place_of
from clients.python_bot.pilots.commands import Candidates, do
from clients.python_bot.pilots.context import Context
from clients.python_bot.pilots.routes import Router
from clients.python_bot.view import Entity, health
from protocol.greed.limits import HOLDING_RADIUS
from protocol.greed.notices import Holding

# A unit that waits for a place in the field counts for this much.
SECOND_WAVE = 0.5
# With no repair kit, it breaks off below this share of its HP.
BEATEN = 0.25


def tiles_between(first: Place, second: Place) -> int:
    """As a view and a holding are measured."""
    return max(abs(first[0] - second[0]), abs(first[1] - second[1]))


def defenders(ctx: Context, holding: Holding) -> list[Entity]:
    """Those in view, nearest first. A wild site's guards cannot be told from others that stand near it."""
    owner = holding.flag if holding.owner else 0
    return [
        each
        for each in (*ctx.hostiles, *ctx.garrisons)
        if each.owner == owner
        and each.turret
        and not ctx.appraiser.turret(each)["explodes"]
        and tiles_between(place_of(each), holding.place) <= HOLDING_RADIUS
    ]


def margin(ctx: Context, holding: Holding) -> float:
    """Above 1 its army should beat a garrison. Those that it cannot see are taken to be like the rest."""
    if not (foes := defenders(ctx, holding)):
        return inf
    appraiser, room = ctx.appraiser, ctx.me.army_cap
    soldiers = filter(appraiser.is_soldier, (*ctx.units, *ctx.allies))
    shares = sorted((sqrt(appraiser.odds(unit, foes)) for unit in soldiers), reverse=True)
    army = sum(shares[:room]) + SECOND_WAVE * sum(shares[room : 2 * room])
    return (sqrt(appraiser.odds(ctx.me, foes)) + army) * len(foes) / max(len(foes), holding.defenders)


def is_beaten(ctx: Context) -> bool:
    has_kit = any("repair" in ctx.appraiser.effects(each) for each in ctx.items)
    return health(ctx.me) < BEATEN and not has_kit


def advance(ctx: Context, holding: Holding, router: Router) -> Candidates:
    """With no enemy at hand: seek out those who still stand, and then bump the flag."""
    if holding.defenders > holding.reserve:
        # Nobody is told when a wild site's guard falls.
        if not (holding.owner or ctx.memory.avoids("counting guards")):
            ctx.memory.avoid("counting guards", 4)
            yield do.ask_holding(holding.flag)
        for each in defenders(ctx, holding):
            if not ctx.memory.avoids(goal := ("guard", each.id)) and ctx.memory.keeps_trying(goal, 40, 80):
                yield from router.walk(ctx, place_of(each))
    yield from router.walk(ctx, holding.place)
