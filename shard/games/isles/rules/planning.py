"""A seat's orders for one turn: which can stand together, and which others it could give."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import assert_never

from protocol.isles import MAX_ARMIES, MAX_ORDERS, Goods, Offer, Order, Plan
from shard.games.isles.content.schema import Content, Magic
from shard.games.isles.limits import MAX_FORECAST_DUELS, MAX_OFFERS, MAX_TARGET_OFFERS
from shard.games.isles.rules.forecast import Forecaster, OrderedArmies
from shard.games.isles.rules.goods import KINDS, left_after, total
from shard.games.isles.rules.outlook import Outlook
from shard.games.isles.rules.sight import within_reach
from shard.games.isles.rules.state import Army, World
from shard.games.isles.rules.terms import IllegalOrder, Terms, terms_of
from shard.games.isles.rules.viewing import view

Slot = tuple[str, int | str | None]


def slot_of(order: Order) -> Slot:
    """Two orders with the same slot cannot stand together."""
    match order.kind:
        case "spell":
            return "spell", order.spell
        case "power":
            return "power", order.army
        case "recruit" | "upgrade" | "harvest":
            return order.kind, order.castle
        case "move" | "merge" | "heal" | "explore":
            return "action", order.army
        case _:
            assert_never(order.kind)


class Draft:
    """A list of orders that is legal at all times."""

    def __init__(self, outlook: Outlook, orders: Sequence[Order] = ()) -> None:
        self.outlook = outlook
        self.entries: dict[Slot, tuple[Order, Terms]] = {}
        self.bill: Goods = {}
        self.left = outlook.board.purse
        self._recruits = 0
        self._forecaster = Forecaster(outlook)
        self._ordered: OrderedArmies | None = None
        self.dropped: list[str] = []
        """Why any of `orders` no longer holds, as after a rival has resigned."""
        for order in orders:
            try:
                self.add(order)
            except IllegalOrder as refusal:
                self.dropped.append(refusal.reason)

    @property
    def orders(self) -> list[Order]:
        return [order for order, _ in self.entries.values()]

    def add(self, order: Order) -> None:
        terms = self._terms(order)
        if terms.obstacle:
            raise IllegalOrder(terms.obstacle)
        slot = slot_of(order)
        if len(self.entries) >= MAX_ORDERS and slot not in self.entries:
            raise IllegalOrder(f"A turn takes at most {MAX_ORDERS} orders.")
        bill = total([self._bill_without(slot), terms.price])
        left = self._left_after(bill) if bill != self.bill else self.left
        if left is None:
            raise IllegalOrder(self._shortage(bill))
        self._recruits += order.kind == "recruit" and slot not in self.entries
        self._ordered = None
        self.entries.pop(slot, None)
        if order.kind == "merge":
            self._break_circle(order)
        self.entries[slot] = order, terms
        self.bill, self.left = bill, left

    def given(self) -> list[Offer]:
        offers, bill, before = [], dict[str, int](), self.outlook.board.purse
        for order, terms in self.entries.values():
            bill = total([bill, terms.price])
            after = self._left_after(bill) or before
            offers.append(self._offer(order, terms, _spent(before, after), None))
            before = after
        return offers

    def offer(self, order: Order) -> Offer:
        terms = self._terms(order)
        if not terms.price:
            return self._offer(order, terms, {}, terms.obstacle)
        others = self._bill_without(slot_of(order))
        bill = total([others, terms.price])
        if (after := self._left_after(bill)) is None:
            return self._offer(order, terms, terms.price, terms.obstacle or self._shortage(bill))
        before = self.left if others is self.bill else self._left_after(others) or after
        return self._offer(order, terms, _spent(before, after), terms.obstacle)

    def _terms(self, order: Order) -> Terms:
        terms = terms_of(self.outlook, order)
        is_one_more = order.kind == "recruit" and slot_of(order) not in self.entries
        if is_one_more and len(self.outlook.own) + self._recruits >= MAX_ARMIES:
            return terms._replace(obstacle=f"You can lead {MAX_ARMIES} armies at most. Merge some first.")
        return terms

    def _offer(self, order: Order, terms: Terms, cost: Goods, obstacle: str | None) -> Offer:
        odds = None
        if order.kind == "move" and order.army is not None:
            army, goal = self.outlook.armies[order.army], order.castle or 0
            if self._forecaster.duels < MAX_FORECAST_DUELS and self.outlook.meets_foes(army, goal):
                self._ordered = self._ordered or OrderedArmies(self.outlook, self.orders)
                odds = self._forecaster.forecast(self._ordered[army.id], goal, terms.turns)
        return Offer(
            order=order, text=terms.text, cost=cost, turns=terms.turns, forecast=odds, obstacle=obstacle
        )

    def _break_circle(self, merge: Order) -> None:
        link = merge
        while (entry := self.entries.get(("action", link.target))) and entry[0].kind == "merge":
            link = entry[0]
            if link.target == merge.army:
                del self.entries[slot_of(link)]
                return

    def _bill_without(self, slot: Slot) -> Goods:
        if slot not in self.entries:
            return self.bill
        price = self.entries[slot][1].price
        return {kind: rest for kind, amount in self.bill.items() if (rest := amount - price.get(kind, 0))}

    def _left_after(self, bill: Goods) -> Goods | None:
        return left_after(self.outlook.content, self.outlook.board.purse, bill)

    def _shortage(self, bill: Goods) -> str:
        return f"Not enough {'gold' if bill.get('gold', 0) > self.outlook.board.purse['gold'] else 'mana'}."


def _spent(before: Goods, after: Goods) -> Goods:
    return {kind: before[kind] - after[kind] for kind in KINDS if before[kind] > after[kind]}


def draft_of(content: Content, world: World, seat: int, orders: Sequence[Order]) -> Draft:
    return Draft(Outlook(content, world.settings, view(content, world, seat)), orders)


def add_order(
    content: Content, world: World, seat: int, orders: Sequence[Order], order: Order
) -> list[Order]:
    """The new list, without whatever `order` cannot stand beside. Raises IllegalOrder."""
    draft = draft_of(content, world, seat, orders)
    draft.add(order)
    return draft.orders


def plan(content: Content, world: World, seat: int, orders: Sequence[Order]) -> Plan:
    draft = draft_of(content, world, seat, orders)
    given, given_offers = set(draft.orders), draft.given()
    offers = []
    for order in _candidates(draft.outlook):
        if order not in given:
            with suppress(IllegalOrder):
                offers.append(draft.offer(order))
    if len(offers) > MAX_OFFERS:
        offers = [offer for offer in offers if offer.obstacle is None]
    return Plan(turn=world.turn, given=given_offers, offers=offers, left=draft.left)


def _candidates(outlook: Outlook) -> Iterator[Order]:
    content = outlook.content
    largest_first = sorted(outlook.foes, key=lambda foe: -foe.max_health)
    aims_each = max(
        1,
        MAX_TARGET_OFFERS // max(1, sum(content.races[army.race].power.on == "foe" for army in outlook.own)),
    )
    for castle in outlook.castles:
        yield Order(kind="recruit", castle=castle.id)
        yield Order(kind="upgrade", castle=castle.id)
        yield Order(kind="harvest", castle=castle.id)
    for army in outlook.own:
        for goal in outlook.roads[army.at] if army.to is None else [army.at]:
            yield Order(kind="move", army=army.id, castle=goal)
        kin = [o for o in outlook.standing.get(army.at, ()) if (o.side, o.race) == (army.side, army.race)]
        # Only into the largest of the others, as all merges end in the same army.
        if host := max((o for o in kin if o is not army), key=lambda o: (o.max_health, o.id), default=None):
            yield Order(kind="merge", army=army.id, target=host.id)
        yield Order(kind="heal", army=army.id)
        yield Order(kind="explore", army=army.id)
        for region, target in _aims(outlook, army, largest_first, aims_each):
            yield Order(kind="power", army=army.id, castle=region, target=target)
    for key in outlook.board.cooldowns:
        for region, target in _targets(outlook, content.spells[key]):
            yield Order(kind="spell", spell=key, castle=region, target=target)


def _aims(
    outlook: Outlook, army: Army, foes: Sequence[Army], most: int
) -> list[tuple[int | None, int | None]]:
    """The targets of an army's power. Judging every pair of armies would cost their square."""
    power, reach = outlook.content.races[army.race].power, within_reach(outlook.roads, army.at, army.to)
    if power.on != "foe":
        return [aim for aim in _targets(outlook, power) if aim[0] is None or aim[0] in reach]
    near = islice((foe.id for foe in foes if foe.at in reach or foe.to in reach), most)
    return [(None, target) for target in sorted(near)]


def _targets(outlook: Outlook, magic: Magic) -> list[tuple[int | None, int | None]]:
    match magic.on:
        case "self" | "home":
            return [(None, None)]
        case "castle":
            return [(region.id, None) for region in outlook.board.regions if region.in_sight]
        case "friend":
            return [(None, army.id) for army in outlook.own]
        case "foe" | "undead":
            return [(None, army.id) for army in outlook.foes]
        case _:
            assert_never(magic.on)
