"""Applies a zone's messages in order. One that must wait for its land holds up those behind it."""

from collections.abc import Sequence
from typing import assert_never

from core_ext.engine.engine import CHUNK_SIDE
from core_ext.greed.core import DISBANDING, GreedCore
from shard.budget import STORE_REQUEST_WORK
from shard.containment import Activity, Failed, detail_of
from shard.games.greed import messages
from shard.games.greed.messages import (
    Announcement,
    Arrive,
    Blow,
    Body,
    Join,
    Near,
    PlayerMessage,
    Said,
    Teleport,
)
from shard.games.greed.rules.dispatcher import RuleDispatcher
from shard.games.greed.rules.moderation import announce
from shard.games.greed.rules.scrapping import scrap
from shard.grid.chunk_requests import ChunkRequests
from shard.grid.handoff import Handoff
from shard.grid.zone_ids import zone_at
from store.accounts.logins import ENTRY_ZONE
from store.world.commits import Message

UNREADABLE = (ValueError, OverflowError)
CHAT_KINDS = ("chat letter for", "said message for")


def _is_best_effort(body: Body | None) -> bool:
    """These are worth nothing later, and a player could fill the store with them."""
    is_chat = isinstance(body, PlayerMessage) and not body.is_kept
    is_plain_blow = isinstance(body, Blow) and body.effect != DISBANDING and not body.item
    return is_chat or is_plain_blow or isinstance(body, Said | Near)


def _kind_of(body: Body | None) -> str:
    if isinstance(body, PlayerMessage) and not body.is_kept:
        return CHAT_KINDS[0]
    return f"{body.type if body else 'newcomer'} message for"


class Inbox:
    def __init__(
        self, core: GreedCore, travel: Handoff, demand: ChunkRequests, referee: RuleDispatcher
    ) -> None:
        self._referee = referee
        self._core = core
        self._travel = travel
        self._demand = demand

    def deliver(self, zone: str, inbox: Sequence[Message]) -> int:
        delivered = 0
        for position, message in enumerate(inbox):
            delivered += self._take(zone, message, is_next=position == delivered)
        return delivered

    def send_blows(self) -> None:
        for blow in self._core.take_blows():
            activity = Activity("blow sent by unit", blow["attacker"] or "none")
            self._referee.table.attempt(activity, lambda sent: self._post_blow(Blow(**sent)), blow)
            if blow["order"]:  # These take no turn, so nothing else paces them.
                self._referee.table.throttle.charge(blow["account"], STORE_REQUEST_WORK)

    def _take(self, zone: str, message: Message, *, is_next: bool) -> bool:
        """Returns whether the message is used up: applied, dropped or set aside."""
        table, body = self._referee.table, None
        subject, detail = message.account or zone, detail_of(message.body)

        def read() -> bool:
            nonlocal body
            body = None if message.newcomer else messages.decode(message.body)
            # Of every message, so that their land loads while the first one waits for its own.
            return self._prepare(zone, body)

        try:
            is_ready = table.guard.run(
                Activity("reading a message for", subject, detail), read, None, UNREADABLE
            )
            if not (is_ready and is_next):
                return False
            activity = Activity(_kind_of(body), subject, detail)
            has_landed = table.guard.run(
                activity, lambda: self._apply(zone, message, body), table.undo, UNREADABLE
            )
        except Failed as failure:
            if is_next:
                self._give_up(zone, message, body, failure)
            return is_next
        # Apart from the landing, so that a fault in it cannot cost the mech.
        if (
            has_landed
            and message.account
            and (isinstance(body, Join) or (isinstance(body, Arrive) and body.wakes))
        ):
            self._referee.wake(message.account, is_new=isinstance(body, Join))
        return True

    def _prepare(self, zone: str, body: Body | None) -> bool:
        if isinstance(body, Near):
            # At once, since the neighbour's traveller that is ahead of it may be waiting for this land.
            self._demand.keep_for_neighbour(body.x, body.y)
        elif isinstance(body, Blow) and body.effect == DISBANDING:
            # The one blow that may be meant for land where nobody is.
            self._core.want_land(body.x, body.y)
            return self._core.has_land(body.x, body.y, CHUNK_SIDE)
        elif isinstance(body, Join) or (isinstance(body, Arrive) and zone != ENTRY_ZONE):
            if zone_at(body.x, body.y) != zone:
                raise ValueError(f"it is addressed to {body.x}, {body.y}, in another zone")
            return self._travel.is_ready_for(body)
        return True

    def _apply(self, zone: str, message: Message, body: Body | None) -> bool:
        """Returns whether a traveller has landed."""
        match body:
            case None:
                self._travel.welcome(message.account, message.newcomer)
            case Teleport():
                self._travel.teleport(message.account, body)
            case Arrive() if zone == ENTRY_ZONE:
                scrap(self._referee.table, message.account, body.record)
            case Join() | Arrive():
                return self._travel.land(message.account, body)
            case PlayerMessage():
                self._referee.read_letter(message.account, body)
            case Said():
                self._referee.chat.hear(body)
            case Announcement():
                announce(self._referee.table, zone, body)
            case Blow():
                self._land_blow(body)
            case Near():
                pass
            case _:
                assert_never(body)
        return False

    def _land_blow(self, blow: Blow) -> None:
        table = self._referee.table
        if blow.leaves_nothing:
            table.dealings.strip(blow.victim, blow.army)
        has_landed, gone_to = self._core.land_blow(blow.model_dump())
        if gone_to is not None and not blow.followed:
            self._post_blow(blow.model_copy(update={"x": gone_to[0], "y": gone_to[1], "followed": True}))
        # An item with a radius sends a blow to each unit, and is spent whomever it reaches.
        elif not has_landed and blow.account and blow.item and not table.content.items[blow.item].radius:
            table.mail(blow.account, PlayerMessage(returned_item=blow.item))

    def _post_blow(self, blow: Blow) -> None:
        self._travel.step.changes.messages.append((zone_at(blow.x, blow.y), Message(0, blow.encode())))

    def _give_up(self, zone: str, message: Message, body: Body | None, failure: Failed) -> None:
        if zone == ENTRY_ZONE and isinstance(body, Arrive):
            # The deletion ends even so.
            self._travel.step.changes.erased.append(message.account)
        if failure.is_bad_data or not _is_best_effort(body):
            self._travel.set_aside(zone, message, str(failure), is_intact=not failure.is_bad_data)
