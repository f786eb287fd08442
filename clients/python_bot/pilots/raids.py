"""Judging a site's defenders, and getting through them to the flag."""

from functools import partial
from math import inf, sqrt

from clients.python_bot.navigation import DIRECTIONS, OFFSETS, Place, open_directions, place_of, steps
from clients.python_bot.pilots.appraisal import Unit
from clients.python_bot.pilots.commands import Candidates, Command, do
from clients.python_bot.pilots.context import Context
from clients.python_bot.pilots.routes import Router
from clients.python_bot.view import Entity, health
from protocol.greed import Verb
from protocol.greed.limits import HOLDING_RADIUS
from protocol.greed.notices import Holding

# A raider chooses the ground and the targets, and has repair kits. This makes a margin of 1 an even fight.
ATTACKERS_EDGE = 1.6
# A unit that waits for a place in the field counts for this much.
SECOND_WAVE = 0.5
# Below the first share of its HP it backs away. Below the second it breaks off, unless it has a repair kit.
WARY, BEATEN = 0.5, 0.2
# It looks for the last defenders on each side of the flag in turn.
SEARCH_TURNS, SEARCH_STEPS = 25, 8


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
    units: list[Unit] = [*ctx.units, *ctx.allies]
    soldiers = filter(appraiser.is_soldier, units)
    shares = sorted((sqrt(appraiser.odds(unit, foes)) for unit in soldiers), reverse=True)
    army = sum(shares[:room]) + SECOND_WAVE * sum(shares[room : 2 * room])
    seen = len(foes) / max(len(foes), holding.defenders)
    return ATTACKERS_EDGE * seen * (sqrt(appraiser.odds(ctx.me, foes)) + army)


def is_beaten(ctx: Context) -> bool:
    has_kit = any("repair" in ctx.appraiser.effects(each) for each in ctx.items)
    return health(ctx.me) < BEATEN and not has_kit


def behind_the_army(ctx: Context, holding: Holding, command: Command) -> Command:
    """A garrison goes for whatever is nearest, so the mech lets its units go first."""
    foes = defenders(ctx, holding)
    if not (command.is_turn and foes and ctx.allies):
        return command
    if not ctx.memory.keeps_trying("screened", 12, cooldown=4, left=sum(each.hp for each in foes)):
        return command
    exposure = partial(_exposure, ctx, foes)
    neighbours = {
        name: (ctx.me.x + dx, ctx.me.y + dy) for name, (dx, dy) in zip(DIRECTIONS, OFFSETS, strict=True)
    }
    if health(ctx.me) < WARY:
        way = min(open_directions(ctx.view), key=lambda name: exposure(neighbours[name]), default=None)
        if way and exposure(neighbours[way]) < exposure(ctx.here):
            return do.move(way)
    if command.verb != Verb.MOVE:
        return command
    goal = neighbours[DIRECTIONS[command.arguments[0]]]
    if (occupant := ctx.occupants.get(goal)) in foes:
        return command
    # To step on a unit would take it out of the fight.
    is_in_the_way = occupant in ctx.allies and bool(occupant and occupant.target)
    return do.wait() if is_in_the_way or exposure(goal) > exposure(ctx.here) else command


def _exposure(ctx: Context, foes: list[Entity], place: Place) -> int:
    """How many could soon fire on a place, and have no unit of its army nearer."""
    return sum(
        (away := steps(place_of(foe), place)) <= ctx.appraiser.reach(foe) + 1
        and all(away <= steps(place_of(foe), place_of(ally)) for ally in ctx.allies)
        for foe in foes
    )


def advance(ctx: Context, holding: Holding, router: Router) -> Candidates:
    """With no enemy at hand: seek out those who still stand, and then bump the flag."""
    if holding.defenders > holding.reserve:
        # Nobody is told when a wild site's guard falls.
        if not (holding.owner or ctx.memory.avoids("counting guards")):
            ctx.memory.avoid("counting guards", 4)
            yield do.ask_holding(holding.flag)
        for each in sorted(defenders(ctx, holding), key=lambda each: steps(place_of(each), holding.place)):
            if not ctx.memory.avoids(goal := ("guard", each.id)) and ctx.memory.keeps_trying(goal, 60, 40):
                yield from router.walk(ctx, place_of(each))
        dx, dy = OFFSETS[ctx.memory.turn // SEARCH_TURNS % len(OFFSETS)]
        x, y = holding.place
        yield from router.walk(ctx, (x + dx * SEARCH_STEPS, y + dy * SEARCH_STEPS), slack=SEARCH_STEPS // 2)
    yield from router.walk(ctx, holding.place)
