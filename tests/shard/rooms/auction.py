"""A second room game, with its client: the last bid before the deadline wins a lot."""

from typing import Literal

import msgpack
from pydantic import TypeAdapter

from clients.python_bot.session import SessionCore
from protocol import view
from protocol.rooms import REQUEST, FromClient, FromServer, Outcome, encode
from shard.rate_limits import Rate
from shard.rooms.game import Create, Join, Listing, Match, Part, Refusal, RoomGame, Timer
from shard.rooms.records import Record
from tests.support.simulated_rooms import RoomPlayer, SimulatedRooms

LOT, BIDS = 1, 2


class Sell(FromClient):
    do: Literal["sell"] = "sell"
    seconds: int


class Visit(FromClient):
    do: Literal["visit"] = "visit"
    lot: str | None


class Bid(FromClient):
    """Raises the price, so it would show if it ran twice."""

    do: Literal["bid"] = "bid"
    by: int


REQUESTS = TypeAdapter(Sell | Visit | Bid)


class LotView(FromServer):
    type: str = "lot"
    id: str
    price: int
    is_leading: bool
    is_sold: bool


class LobbyView(FromServer):
    type: str = "lobby"
    own: list[LotView]
    public: list[LotView]


class Lot(Record):
    """It is small, so it is its own summary."""

    match_id: str
    seller: int
    deadline_s: int
    price: int = 0
    leader: int = 0
    finished_s: int | None = None

    def is_hosted_by(self, member):
        return member.account == self.seller

    def view(self, account, now_s):
        is_sold = self.finished_s is not None
        return LotView(id=self.match_id, price=self.price, is_leading=account == self.leader, is_sold=is_sold)


class Bids(Record):
    amounts: list[int]


class Sale(Match):
    def __init__(self, lot, bids):
        super().__init__()
        self.lot, self.bids = lot, bids

    def bid(self, account, by):
        if self.lot.finished_s is not None:
            raise Refusal("It is sold.", Outcome.LATE)
        self.lot.price, self.lot.leader = self.lot.price + by, account
        self.bids = self.bids or Bids(amounts=[])
        self.bids.amounts.append(by)
        self.dirty |= {LOT, BIDS}

    def view(self, account, is_snapshot, sent, now_s):
        return [self.lot.view(account, now_s)] if is_snapshot or self.dirty else []

    def listing(self):
        lot = self.lot
        return Listing(lot.model_copy(), {lot.seller}, lot.finished_s is None, lot.finished_s or 0)

    def timer(self, now_s):
        return Timer(self.lot.deadline_s, 0 < self.lot.deadline_s <= now_s)

    def on_timer(self, now_s):
        self.lot.deadline_s, self.lot.finished_s = 0, now_s
        self.dirty.add(LOT)


class Auction(RoomGame):
    name = "auction"
    catalog = msgpack.packb({})
    parts = {LOT: Part("lot", Lot.decode), BIDS: Part("bids", Bids.decode, is_essential=False)}  # noqa: RUF012
    options = Sell
    summary = Lot
    rates = dict.fromkeys(("sell", "visit", "bid"), Rate(100, 100))

    def create(self, match_id, options, seed, host, now_s):
        return Sale(Lot(match_id=match_id, seller=host.account, deadline_s=now_s + options.seconds), None)

    def load(self, parts):
        return Sale(parts[LOT], parts[BIDS])

    def decode_request(self, payload):
        return REQUESTS.validate_python(msgpack.unpackb(payload))

    def handle(self, member, match, request, now_s):
        if isinstance(request, Sell):
            return Create(request)
        if isinstance(request, Visit):
            return Join(request.lot)
        if match is None:
            raise Refusal("Visit a lot first.")
        return match.bid(member.account, request.by)

    def view_lobby(self, own, public):
        return LobbyView(own=own, public=public)


class AuctionCore(SessionCore):
    _GAME = Auction.name
    _OUTCOMES = {}  # noqa: RUF012

    def __init__(self, **login):
        super().__init__(**login)
        self.view = {}
        """The last notice of each type."""

    def request(self, request):
        return self._submit(REQUEST, text=encode(request))

    def reason_for(self, turn):
        return self.view.get("refusal", {}).get("reason")

    def _on_catalog(self, payload):
        return 6

    def _start_snapshot(self):
        self.view.clear()

    def _on_operations(self, operations):
        operations = list(operations)
        notices = [msgpack.unpackb(each.payload) for each in operations if isinstance(each, view.Notice)]
        self.view.update({notice["type"]: notice for notice in notices})
        return [each for each in operations if isinstance(each, view.Result)]


class Bidder(RoomPlayer):
    core_type = AuctionCore


class SimulatedAuction(SimulatedRooms):
    game = Auction()
    player_type = Bidder
