"""Looking after a holding: its store, garrison, upkeep and improvements, and shopping for it."""

from clients.python_bot.pilots import garrison, upkeep
from clients.python_bot.pilots.commands import Candidates, Command, do
from clients.python_bot.pilots.context import Context
from clients.python_bot.pilots.temper import Temper, day_s
from protocol.greed import Verb
from protocol.greed.notices import Holding, Management, Shop, Thing

UPKEEP_DAYS = 2
# It keeps this much for supplies.
RESERVE_CREDITS = 200
# How much more it would pay for these than for another improvement.
FAVOURITES = {"works": 3, "barracks": 2, "monument": 2}
OBSTACLES = 2
# It shops for about so many defenders at once.
USUAL_GARRISON = 9


def tend(ctx: Context, holding: Holding, management: Management, temper: Temper) -> Candidates:
    """All that is left to do, for a mech that stands in the holding."""
    flag, credits, day = holding.flag, ctx.me.credits, day_s(ctx.view)
    if holding.is_raided:
        return
    if management.may_collect and (management.store_units or holding.store_credits >= holding.level):
        yield do.collect_store(flag)
    yield from garrison.man(ctx, holding, management)
    wanted_s = min(management.wild_s, holding.now_s + UPKEEP_DAYS * day)
    if management.paid_until_s < wanted_s - day // 4 and credits >= management.upkeep_per_day:
        yield do.pay_upkeep(flag)
    offers = [(each.price, each.key) for each in management.improvements if each.price is not None]
    kept = RESERVE_CREDITS + UPKEEP_DAYS * management.upkeep_per_day + garrison.shortfall(management)
    # Nothing that is bought on its last day would pay.
    if offers and management.wild_s - holding.now_s > day:
        price, key = min(offers, key=lambda offer: offer[0] / FAVOURITES.get(offer[1], 1))
        if price <= temper.spending * (credits - kept):
            yield do.improve(flag, key)


def next_visit_s(holding: Holding, management: Management) -> int:
    """When the store is nearly full."""
    return holding.now_s + (management.store_full_s - holding.now_s) * 3 // 4


def is_beacon(ctx: Context, thing: Thing) -> bool:
    return "homing" in ctx.appraiser.effects(thing)


def recruits_worth(ctx: Context) -> int:
    return sum(map(ctx.appraiser.price, garrison.recruits(ctx)))


def stock_up(ctx: Context, shop: Shop, wanted_worth: int) -> Candidates:
    """Buy beacons for the way home, and recruits until it carries so many credits' worth."""
    wares = [ware.thing for ware in shop.wares if ware.price <= ctx.me.credits - RESERVE_CREDITS]
    if sum(is_beacon(ctx, each) for each in ctx.items) < upkeep.BEACONS:
        yield from [do.buy(shop, each) for each in wares if is_beacon(ctx, each)][:1]
    if (budget := wanted_worth - recruits_worth(ctx)) <= 0:
        return
    recruits = garrison.recruits(ctx)
    defenders = [each for each in recruits if garrison.is_defender(ctx, each)]
    places = max(1, USUAL_GARRISON - len(defenders))
    if unit := garrison.best_addition(ctx, defenders, wares, budget, places):
        yield do.buy(shop, unit)
    elif len(recruits) - len(defenders) < OBSTACLES:
        yield from [do.buy(shop, each) for each in wares if garrison.is_obstacle(ctx, each)][:1]


def would_miss(ctx: Context, command: Command, wanted_worth: int) -> bool:
    """Whether a command sells what `stock_up` would buy again."""
    if command.verb != Verb.SELL:
        return False
    thing = next(each for each in ctx.carried if each.id == command.arguments[1])
    is_recruit = garrison.is_defender(ctx, thing) or garrison.is_obstacle(ctx, thing)
    return is_recruit and recruits_worth(ctx) - ctx.appraiser.price(thing) < wanted_worth
