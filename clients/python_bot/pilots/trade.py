"""Trading with players who ask. It pays for what it can use, and sells what it has to spare."""

from clients.python_bot.pilots import upkeep
from clients.python_bot.pilots.commands import Candidates, do
from clients.python_bot.pilots.context import Context
from protocol.greed.notices import Offer

# A minute, at the starting speed.
PATIENCE_TURNS = 300


def worth(ctx: Context, offer: Offer) -> int:
    return offer.credits + sum(map(ctx.appraiser.price, offer.things))


def negotiate(ctx: Context) -> Candidates:
    """Answer an offer with spare things and credits of no greater worth, and agree to that."""
    if (trade := ctx.view.trade) is None:
        return
    if not ctx.memory.keeps_trying(("trade", trade.partner), PATIENCE_TURNS, cooldown=PATIENCE_TURNS):
        yield do.cancel_trade()
        return
    if trade.state == "asked":
        if ctx.is_safe:
            yield do.trade(trade.partner)
        return
    if trade.state == "open":
        things, credits = _counter_offer(ctx, trade.theirs)
        offered = [thing.id for thing in trade.mine.things]
        yield from (do.withdraw(each) for each in offered if each not in things)
        yield from (do.offer(each) for each in things if each not in offered)
        if credits != trade.mine.credits:
            yield do.offer_credits(credits)
        if 0 < worth(ctx, trade.mine) <= worth(ctx, trade.theirs) and not trade.mine.confirmed:
            yield do.confirm_trade(trade.revision)
    yield do.wait()


def _counter_offer(ctx: Context, theirs: Offer) -> tuple[list[int], int]:
    """Things answer credits, and credits answer things."""
    price, budget, things = ctx.appraiser.price, theirs.credits, []
    spare = [*upkeep.spare_units(ctx), *upkeep.spare_items(ctx)]
    for thing in sorted(spare, key=lambda thing: (-price(thing), thing.id)):
        if price(thing) <= budget:
            budget -= price(thing)
            things.append(thing.id)
    return things, min(ctx.me.credits, sum(map(price, theirs.things)))
