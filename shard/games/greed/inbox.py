"""Applies a zone's messages in order. One that must wait for its land holds up those behind it."""

from collections.abc import Sequence

from core_ext.engine.engine import CHUNK_SIDE
from core_ext.greed.core import DISBANDING, GreedCore
from shard.games.greed import messages
from shard.games.greed.demand import Demand
from shard.games.greed.messages import Announcement, Arrive, Blow, Body, Join, Letter, Near, Said, Teleport
from shard.games.greed.rules.moderation import announce
from shard.games.greed.rules.referee import Referee
from shard.games.greed.rules.scrapping import scrap
from shard.games.greed.travel import Travel
from shard.games.greed.zone_ids import zone_at
from store.accounts import DOOR
from store.commits import Message, SetAside

UNREADABLE = (ValueError, OverflowError)


class Inbox:
    def __init__(self, core: GreedCore, travel: Travel, demand: Demand, referee: Referee) -> None:
        self._referee = referee
        self._core = core
        self._travel = travel
        self._demand = demand

    def deliver(self, zone: str, inbox: Sequence[Message]) -> int:
        delivered = 0
        for position, message in enumerate(inbox):
            is_next = position == delivered
            try:
                body = None if message.newcomer else messages.decode(message.body)
                # Of every message, so that their land loads while the first one waits for its own.
                if self._prepare(zone, body) and is_next:
                    self._apply(zone, message, body)
                    delivered += 1
            except UNREADABLE as error:
                if is_next:
                    self._set_aside(zone, message, error)
                    delivered += 1
        return delivered

    def send_blows(self) -> None:
        for blow in self._core.take_blows():
            self._post_blow(Blow.model_validate(blow))

    def _prepare(self, zone: str, body: Body | None) -> bool:
        if isinstance(body, Near):
            # At once, since the neighbour's traveller that is ahead of it may be waiting for this land.
            self._demand.keep_for_neighbour(body.x, body.y)
        elif isinstance(body, Blow) and body.effect == DISBANDING:
            # The one blow that may be meant for land where nobody is.
            self._core.want_land(body.x, body.y)
            return self._core.has_land(body.x, body.y, CHUNK_SIDE)
        elif isinstance(body, Join) or (isinstance(body, Arrive) and zone != DOOR):
            if zone_at(body.x, body.y) != zone:
                raise ValueError(f"it is addressed to {body.x}, {body.y}, in another zone")
            return self._travel.is_ready_for(body)
        return True

    def _apply(self, zone: str, message: Message, body: Body | None) -> None:
        match body:
            case None:
                self._travel.welcome(message.account, message.newcomer)
            case Teleport():
                self._travel.teleport(message.account, body)
            case Arrive() if zone == DOOR:
                scrap(self._referee.table, message.account, body.record)
            case Join() | Arrive():
                has_landed = self._travel.land(message.account, body)
                if has_landed and message.account and (isinstance(body, Join) or body.wakes):
                    self._referee.wake(message.account, is_new=isinstance(body, Join))
            case Letter():
                self._referee.read_letter(message.account, body)
            case Said():
                self._referee.chat.hear(body)
            case Announcement():
                announce(self._referee.table, zone, body)
            case Blow():
                if body.leaves_nothing:
                    self._referee.table.dealings.strip(body.victim, body.army)
                gone_to = self._core.land_blow(body.model_dump())
                if gone_to is not None and not body.followed:
                    self._post_blow(
                        body.model_copy(update={"x": gone_to[0], "y": gone_to[1], "followed": True})
                    )

    def _post_blow(self, blow: Blow) -> None:
        self._travel.step.changes.messages.append((zone_at(blow.x, blow.y), Message(0, blow.encode())))

    def _set_aside(self, zone: str, message: Message, error: Exception) -> None:
        what = f"a message for account {message.account}" if message.account else "a message"
        reason = " ".join(str(error).split())[:200] or "it is not msgpack"
        self._travel.step.changes.set_aside.append(SetAside(zone, what, reason, [message.body]))
