"""The user who deals with shops and with other traders of the swarm."""

import random

from clients.python_bot import ClientCore, Outcome, Thing, notices
from clients.python_bot.navigation import place_of
from clients.python_bot.pilots.appraisal import Appraiser
from loadtest.users.fighter import Fighter
from loadtest.users.roles import CHOICE, IDLE, Pause, name_prefix
from loadtest.users.session import TimedSession

# With less than this and nothing to sell, a trader hunts until it has more. Shops take half of each sale.
POOR_CREDITS = 16
TRADE_TIMEOUT_STEPS = 10
SHOPPING_CHANCE = 0.04
ASKING_CHANCE = 0.35
SELLING_CHANCE = 0.3
WARES_KEPT = 3

# The partner was quicker: they took another's offer, changed theirs, left the village or gave up.
ASKING_RACES = (Outcome.BUSY, Outcome.NOT_IN_VILLAGE)
HAGGLING_RACES = (Outcome.NOT_OPEN, Outcome.OFFER_CHANGED, Outcome.NOT_IN_VILLAGE)
SELLING_RACES = (Outcome.SHOP_FULL,)


class Trader(Fighter):
    """Buys in the shop, sells to other traders at the catalog's price, and sells some back to the shop."""

    KIND = "trader"

    def __init__(self, session: TimedSession[ClientCore], rng: random.Random) -> None:
        super().__init__(session, rng)
        self._is_shopping = True
        self._is_selling = False
        self._partner = self._trade_steps = 0

    def step(self) -> Pause:
        view, wares = self.view, self._wares()
        if view.trade is not None:
            return self._haggle(view.trade)
        self._partner = 0
        if not view.me.hp or (not wares and view.me.credits < POOR_CREDITS):
            return super().step()
        if view.shop is not None and self._is_shopping:
            return self._deal(view.shop)
        if self._is_shopping or not self.is_in_village:
            return self.go_to_shop()
        if view.shop is not None:
            return self._make_way()
        self.home = place_of(view.me)
        chance = self.rng.random()
        self._is_shopping = chance > 1 - SHOPPING_CHANCE
        if wares and chance < ASKING_CHANCE and (partners := self._partners()):
            self._is_selling = True
            self.session.act("ask to trade", self.core.trade(self.rng.choice(partners)), ASKING_RACES)
            return CHOICE
        self._is_selling = False
        return IDLE

    def before_logout(self) -> None:
        if self.view.trade is not None:
            self._cancel()

    def _wares(self) -> list[Thing]:
        return [*self.view.slots, *self.view.inventory]

    def _partners(self) -> list[int]:
        prefix = name_prefix(self.KIND)
        return [
            each.id
            for each in self.view.entities.values()
            if each.name.startswith(prefix) and each is not self.view.me and self.is_safe_at(each.x, each.y)
        ]

    def _deal(self, shop: notices.Shop) -> Pause:
        wares = self._wares()
        self._is_shopping = False
        if wares and not shop.full and (len(wares) >= WARES_KEPT or self.rng.random() < SELLING_CHANCE):
            self.session.act("sell", self.core.sell(shop, self.rng.choice(wares)), SELLING_RACES)
        elif len(wares) < WARES_KEPT:
            self.buy()
        return CHOICE

    def _make_way(self) -> Pause:
        """Others need the counter."""
        self.navigator.veer()
        return self.move(self.navigator.roam(self.view))

    def _haggle(self, trade: notices.Trade) -> Pause:
        self._trade_steps = self._trade_steps + 1 if trade.partner == self._partner else 0
        self._partner = trade.partner
        is_stranger = not trade.name.startswith(name_prefix(self.KIND))
        if is_stranger or self._trade_steps > TRADE_TIMEOUT_STEPS or not self.is_in_village:
            self._cancel()
        elif trade.state == "asked":
            self._is_selling = False
            self.session.act("accept trade", self.core.trade(trade.partner), ASKING_RACES)
        elif trade.state == "open":
            self._bargain(trade)
        return CHOICE

    def _bargain(self, trade: notices.Trade) -> None:
        mine, theirs, wares = trade.mine, trade.theirs, self._wares()
        if mine.things or mine.credits:
            if (theirs.things or theirs.credits) and not mine.confirmed:
                self.session.act("confirm trade", self.core.confirm_trade(trade.revision), HAGGLING_RACES)
            return
        if not self._is_selling and not theirs.things:
            return
        price = min(self.view.me.credits, sum(map(Appraiser(self.view).price, theirs.things)))
        if price and not self._is_selling:
            self.session.act("offer", self.core.offer_credits(price), HAGGLING_RACES)
        elif wares:
            self.session.act("offer", self.core.offer(self.rng.choice(wares)), HAGGLING_RACES)
        else:
            self._cancel()

    def _cancel(self) -> None:
        outcome = self.session.act("cancel trade", self.core.cancel_trade(), (Outcome.NOT_OPEN,))
        self.counts["trades given up"] += outcome == Outcome.DONE
        # The server may have nothing to say of an asking that it has forgotten.
        self.view.trade = None
