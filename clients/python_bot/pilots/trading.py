"""Trading with players who ask. It pays for what it can use, and sells what it has to spare."""

from clients.python_bot.pilots import upkeep
from clients.python_bot.pilots.commands import Ideas, do
from clients.python_bot.pilots.scene import Scene
from protocol.greed.notices import Offer

# A minute, at the starting speed.
PATIENCE_TURNS = 300


def worth(scene: Scene, offer: Offer) -> int:
    return offer.credits + sum(map(scene.appraiser.price, offer.things))


def haggle(scene: Scene) -> Ideas:
    """Answer an offer with spare things and credits of no greater worth, and agree to that."""
    if (trade := scene.view.trade) is None:
        return
    if not scene.memory.persists(("trade", trade.partner), PATIENCE_TURNS, rest=PATIENCE_TURNS):
        yield do.cancel_trade()
        return
    if trade.state == "asked":
        if scene.is_safe:
            yield do.trade(trade.partner)
        return
    if trade.state == "open":
        things, credits = _counter_offer(scene, trade.theirs)
        offered = [thing.id for thing in trade.mine.things]
        yield from (do.withdraw(each) for each in offered if each not in things)
        yield from (do.offer(each) for each in things if each not in offered)
        if credits != trade.mine.credits:
            yield do.offer_credits(credits)
        if 0 < worth(scene, trade.mine) <= worth(scene, trade.theirs) and not trade.mine.confirmed:
            yield do.confirm_trade(trade.revision)
    yield do.wait()


def _counter_offer(scene: Scene, theirs: Offer) -> tuple[list[int], int]:
    """Things answer credits, and credits answer things."""
    price, budget, things = scene.appraiser.price, theirs.credits, []
    spare = [*upkeep.spare_units(scene), *upkeep.spare_items(scene)]
    for thing in sorted(spare, key=lambda thing: (-price(thing), thing.id)):
        if price(thing) <= budget:
            budget -= price(thing)
            things.append(thing.id)
    return things, min(scene.me.credits, sum(map(price, theirs.things)))
