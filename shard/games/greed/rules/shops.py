"""Shops. Their wares are real things in their holds, and those of their own stock are marked by a slot."""

from collections import Counter

from protocol.greed import Outcome
from protocol.greed.notices import Shop, encode_notice
from shard.games.greed import content
from shard.games.greed.content import blueprints
from shard.games.greed.rules.context import EntitySnapshot, Refusal, RuleContext, refuse_unless_done
from shard.games.greed.rules.quests import Quests
from shard.games.greed.rules.things import trees_of

# A shop that is full when it restocks scraps the oldest part of what was sold to it, or it would stay full.
SCRAPPED_SHARE = 0.25


class Shops:
    def __init__(self, table: RuleContext, quests: Quests) -> None:
        self._table = table
        self._quests = quests

    def enter(self, mech: EntitySnapshot, shop: EntitySnapshot) -> None:
        if not 0 < shop.stamp - self._table.unix_s <= self._kind(shop).restock_s:
            self._restock(shop)
        self._show(mech, shop)

    def buy(self, mech: EntitySnapshot, shop_id: int, thing_id: int) -> None:
        shop = self._shop_near(mech, shop_id)
        outcome = self._table.dealings.buy(mech.account, shop.id, thing_id)
        self._show(mech, shop)
        refuse_unless_done(outcome)
        self._quests.note(mech, "buy")

    def sell(self, mech: EntitySnapshot, shop_id: int, thing_id: int) -> None:
        shop, dealings = self._shop_near(mech, shop_id), self._table.dealings
        own_stock = sum(bool(slot) for _, slot, _, _ in dealings.prices(shop.id))
        outcome = dealings.sell(mech.account, shop.id, thing_id, own_stock + self._kind(shop).capacity)
        self._show(mech, shop)
        refuse_unless_done(outcome)
        self._quests.note(mech, "sell")

    def _kind(self, shop: EntitySnapshot) -> content.Shop:
        return self._table.content.shops[self._table.content.triggers[shop.trigger or ""].shop or ""]

    def _shop_near(self, mech: EntitySnapshot, shop_id: int) -> EntitySnapshot:
        shop = self._table.trigger_near(mech, shop_id)
        if self._table.content.triggers[shop.trigger or ""].effect != "shop":
            raise Refusal(Outcome.BAD_TARGET)
        return shop

    def _restock(self, shop: EntitySnapshot) -> None:
        dealings, kind = self._table.dealings, self._kind(shop)
        wares = dealings.goods(shop.id)
        second_hand = [ware["id"] for ware in wares if "slot" not in ware]
        if len(second_hand) >= kind.capacity:
            for thing_id in second_hand[: len(second_hand) - int(kind.capacity * (1 - SCRAPPED_SHARE))]:
                dealings.scrap(shop.id, thing_id)
        left = Counter(
            (ware.get("item"), ware.get("base"), ware.get("turret")) for ware in wares if "slot" in ware
        )
        missing = [
            find.model_copy(update={"count": find.count - left[find.item, find.base, find.turret]})
            for find in kind.goods
        ]
        dealings.grant(shop.id, blueprints.of_finds(missing, max(1, shop.level), slot=1))
        dealings.set_stamp(shop.id, self._table.unix_s + kind.restock_s)

    def _show(self, mech: EntitySnapshot, shop: EntitySnapshot) -> None:
        table = self._table
        prices = sorted(table.dealings.prices(shop.id), key=lambda ware: (not ware[1], ware[2]))
        things = trees_of(table, shop.id, {ware[0] for ware in prices})
        wares = [{"thing": things[thing_id], "price": price} for thing_id, _, price, _ in prices]
        bids = [(thing_id, bid) for thing_id, _, _, bid in table.dealings.prices(mech.id)]
        is_full = sum(not slot for _, slot, _, _ in prices) >= self._kind(shop).capacity
        notice = Shop(shop.id, table.content.triggers[shop.trigger or ""].name, [], [], is_full)
        table.work += len(wares) + len(bids) // 4
        table.tell(mech.account, encode_notice(notice, wares=wares, bids=bids))
