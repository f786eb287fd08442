"""A seat's orders for one turn: which can stand together, and which others it could give."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import assert_never

from protocol.isles import Goods, Offer, Order, Plan
from protocol.isles.limits import MAX_ARMIES, MAX_ORDERS
from shard.games.isles.content.schema import Content, Magic
from shard.games.isles.limits import MAX_FORECAST_DUELS, MAX_OFFERS, MAX_TARGET_OFFERS
from shard.games.isles.rules.board_view import view
from shard.games.isles.rules.forecast import Forecaster, OrderedArmies
from shard.games.isles.rules.goods import KINDS, left_after, total
from shard.games.isles.rules.known_board import KnownBoard
from shard.games.isles.rules.orders import IllegalOrder, Quote, validate
from shard.games.isles.rules.sight import within_reach
from shard.games.isles.rules.state import Army, World

ConflictKey = tuple[str, int | str | None]


def conflict_key(order: Order) -> ConflictKey:
    """Two orders with the same key cannot stand together."""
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

    def __init__(self, known: KnownBoard, orders: Sequence[Order] = ()) -> None:
        self.known = known
        self.entries: dict[ConflictKey, tuple[Order, Quote]] = {}
        self.bill: Goods = {}
        self.left = known.board.purse
        self._recruits = 0
        self._forecaster = Forecaster(known)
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
        quote = self._quote(order)
        if quote.obstacle:
            raise IllegalOrder(quote.obstacle)
        key = conflict_key(order)
        if len(self.entries) >= MAX_ORDERS and key not in self.entries:
            raise IllegalOrder(f"A turn takes at most {MAX_ORDERS} orders.")
        bill = total([self._bill_without(key), quote.price])
        left = self._left_after(bill) if bill != self.bill else self.left
        if left is None:
            raise IllegalOrder(self._shortage(bill))
        self._recruits += order.kind == "recruit" and key not in self.entries
        self._ordered = None
        self.entries.pop(key, None)
        if order.kind == "merge":
            self._break_circle(order)
        self.entries[key] = order, quote
        self.bill, self.left = bill, left

    def given(self) -> list[Offer]:
        offers, bill, before = [], dict[str, int](), self.known.board.purse
        for order, quote in self.entries.values():
            bill = total([bill, quote.price])
            after = self._left_after(bill) or before
            offers.append(self._offer(order, quote, _spent(before, after), None))
            before = after
        return offers

    def offer(self, order: Order) -> Offer:
        quote = self._quote(order)
        if not quote.price:
            return self._offer(order, quote, {}, quote.obstacle)
        others = self._bill_without(conflict_key(order))
        bill = total([others, quote.price])
        if (after := self._left_after(bill)) is None:
            return self._offer(order, quote, quote.price, quote.obstacle or self._shortage(bill))
        before = self.left if others is self.bill else self._left_after(others) or after
        return self._offer(order, quote, _spent(before, after), quote.obstacle)

    def _quote(self, order: Order) -> Quote:
        quote = validate(self.known, order)
        is_one_more = order.kind == "recruit" and conflict_key(order) not in self.entries
        if is_one_more and len(self.known.own) + self._recruits >= MAX_ARMIES:
            return quote._replace(obstacle=f"You can lead {MAX_ARMIES} armies at most. Merge some first.")
        return quote

    def _offer(self, order: Order, quote: Quote, cost: Goods, obstacle: str | None) -> Offer:
        odds = None
        if order.kind == "move" and order.army is not None:
            army, goal = self.known.armies[order.army], order.castle or 0
            if self._forecaster.duels < MAX_FORECAST_DUELS and self.known.meets_foes(army, goal):
                self._ordered = self._ordered or OrderedArmies(self.known, self.orders)
                odds = self._forecaster.forecast(self._ordered[army.id], goal, quote.turns)
        return Offer(
            order=order, text=quote.text, cost=cost, turns=quote.turns, forecast=odds, obstacle=obstacle
        )

    def _break_circle(self, merge: Order) -> None:
        link = merge
        while (entry := self.entries.get(("action", link.target))) and entry[0].kind == "merge":
            link = entry[0]
            if link.target == merge.army:
                del self.entries[conflict_key(link)]
                return

    def _bill_without(self, key: ConflictKey) -> Goods:
        if key not in self.entries:
            return self.bill
        price = self.entries[key][1].price
        return {kind: rest for kind, amount in self.bill.items() if (rest := amount - price.get(kind, 0))}

    def _left_after(self, bill: Goods) -> Goods | None:
        return left_after(self.known.content, self.known.board.purse, bill)

    def _shortage(self, bill: Goods) -> str:
        return f"Not enough {'gold' if bill.get('gold', 0) > self.known.board.purse['gold'] else 'mana'}."


def _spent(before: Goods, after: Goods) -> Goods:
    return {kind: before[kind] - after[kind] for kind in KINDS if before[kind] > after[kind]}


def draft_of(content: Content, world: World, seat: int, orders: Sequence[Order]) -> Draft:
    return Draft(KnownBoard(content, world.settings, view(content, world, seat)), orders)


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
    for order in _candidates(draft.known):
        if order not in given:
            with suppress(IllegalOrder):
                offers.append(draft.offer(order))
    if len(offers) > MAX_OFFERS:
        offers = [offer for offer in offers if offer.obstacle is None]
    return Plan(turn=world.turn, given=given_offers, offers=offers, left=draft.left)


def _candidates(known: KnownBoard) -> Iterator[Order]:
    content = known.content
    largest_first = sorted(known.foes, key=lambda foe: -foe.max_health)
    aims_each = max(
        1,
        MAX_TARGET_OFFERS // max(1, sum(content.races[army.race].power.on == "foe" for army in known.own)),
    )
    for castle in known.castles:
        yield Order(kind="recruit", castle=castle.id)
        yield Order(kind="upgrade", castle=castle.id)
        yield Order(kind="harvest", castle=castle.id)
    for army in known.own:
        for goal in known.roads[army.at] if army.to is None else [army.at]:
            yield Order(kind="move", army=army.id, castle=goal)
        kin = [o for o in known.standing.get(army.at, ()) if (o.side, o.race) == (army.side, army.race)]
        # Only into the largest of the others, as all merges end in the same army.
        if survivor := max(
            (o for o in kin if o is not army), key=lambda o: (o.max_health, o.id), default=None
        ):
            yield Order(kind="merge", army=army.id, target=survivor.id)
        yield Order(kind="heal", army=army.id)
        yield Order(kind="explore", army=army.id)
        for region, target in _power_targets(known, army, largest_first, aims_each):
            yield Order(kind="power", army=army.id, castle=region, target=target)
    for key in known.board.cooldowns:
        for region, target in _targets(known, content.spells[key]):
            yield Order(kind="spell", spell=key, castle=region, target=target)


def _power_targets(
    known: KnownBoard, army: Army, foes: Sequence[Army], most: int
) -> list[tuple[int | None, int | None]]:
    """The targets of an army's power. Validating every pair of armies would cost their square."""
    power, reach = known.content.races[army.race].power, within_reach(known.roads, army.at, army.to)
    if power.on != "foe":
        return [aim for aim in _targets(known, power) if aim[0] is None or aim[0] in reach]
    near = islice((foe.id for foe in foes if foe.at in reach or foe.to in reach), most)
    return [(None, target) for target in sorted(near)]


def _targets(known: KnownBoard, magic: Magic) -> list[tuple[int | None, int | None]]:
    match magic.on:
        case "self" | "home":
            return [(None, None)]
        case "castle":
            return [(region.id, None) for region in known.board.regions if region.in_sight]
        case "friend":
            return [(None, army.id) for army in known.own]
        case "foe" | "undead":
            return [(None, army.id) for army in known.foes]
        case _:
            assert_never(magic.on)
