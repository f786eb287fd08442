"""Shops. Their wares are real things in their holds, and those of their own stock are marked by a slot."""

from collections import Counter
from dataclasses import dataclass

from core_ext.greed.results import EntityInfo
from core_ext.greed.script_api import ScriptApi
from protocol.greed import Outcome, Verb
from protocol.greed.notices import Shop, encode_notice
from shard.games.greed.content import Content, blueprints
from shard.games.greed.content.schema import encounters
from shard.games.greed.rules.commands import command
from shard.games.greed.rules.quests import Quests
from shard.games.greed.rules.services import Clock, Entities, Outbox, Refusal, WorkMeter
from shard.games.greed.rules.things import trees_of

# A shop that is full when it restocks scraps the oldest part of what was sold to it, or it would stay full.
SCRAPPED_SHARE = 0.25


@dataclass
class Shops:
    _api: ScriptApi
    _content: Content
    _entities: Entities
    _outbox: Outbox
    _clock: Clock
    _work: WorkMeter
    _quests: Quests

    def enter(self, mech: EntityInfo, shop: EntityInfo) -> None:
        if not 0 < shop.stamp - self._clock.unix_s <= self._kind(shop).restock_s:
            self._restock(shop)
        self._show(mech, shop)

    @command(Verb.BUY)
    def buy(self, mech: EntityInfo, shop_id: int, thing_id: int) -> None:
        shop = self._shop_near(mech, shop_id)
        outcome = self._api.buy(mech.account, shop.id, thing_id)
        self._show(mech, shop)
        if outcome != Outcome.DONE:
            raise Refusal(outcome)
        self._quests.credit(mech.account, "buy")

    @command(Verb.SELL)
    def sell(self, mech: EntityInfo, shop_id: int, thing_id: int) -> None:
        shop = self._shop_near(mech, shop_id)
        own_stock = sum(bool(slot) for _, slot, _, _ in self._api.prices(shop.id))
        outcome = self._api.sell(mech.account, shop.id, thing_id, own_stock + self._kind(shop).capacity)
        self._show(mech, shop)
        if outcome != Outcome.DONE:
            raise Refusal(outcome)
        self._quests.credit(mech.account, "sell")

    def _kind(self, shop: EntityInfo) -> encounters.Shop:
        return self._content.shops[self._content.triggers[shop.trigger or ""].shop or ""]

    def _shop_near(self, mech: EntityInfo, shop_id: int) -> EntityInfo:
        shop = self._entities.trigger_near(mech, shop_id)
        if self._content.triggers[shop.trigger or ""].effect != "shop":
            raise Refusal(Outcome.BAD_TARGET)
        return shop

    def _restock(self, shop: EntityInfo) -> None:
        kind = self._kind(shop)
        wares = self._api.goods(shop.id)
        second_hand = [ware["id"] for ware in wares if "slot" not in ware]
        if len(second_hand) >= kind.capacity:
            for thing_id in second_hand[: len(second_hand) - int(kind.capacity * (1 - SCRAPPED_SHARE))]:
                self._api.scrap(shop.id, thing_id)
        left = Counter(
            (ware.get("item"), ware.get("base"), ware.get("turret")) for ware in wares if "slot" in ware
        )
        missing = [
            find.model_copy(update={"count": find.count - left[find.item, find.base, find.turret]})
            for find in kind.goods
        ]
        self._api.grant(shop.id, blueprints.of_finds(missing, max(1, shop.level), slot=1))
        self._api.set_stamp(shop.id, self._clock.unix_s + kind.restock_s)

    def _show(self, mech: EntityInfo, shop: EntityInfo) -> None:
        prices = sorted(self._api.prices(shop.id), key=lambda ware: (not ware[1], ware[2]))
        things = trees_of(self._api, shop.id, {ware[0] for ware in prices})
        wares = [{"thing": things[thing_id], "price": price} for thing_id, _, price, _ in prices]
        bids = [(thing_id, bid) for thing_id, _, _, bid in self._api.prices(mech.id)]
        is_full = sum(not slot for _, slot, _, _ in prices) >= self._kind(shop).capacity
        notice = Shop(shop.id, self._content.triggers[shop.trigger or ""].name, [], [], is_full)
        self._work.units += len(wares) + len(bids) // 4
        self._outbox.notify(mech.account, encode_notice(notice, wares=wares, bids=bids))
