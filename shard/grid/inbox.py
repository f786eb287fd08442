"""Applies a zone's messages in order. One that must wait for its land holds up those behind it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from shard.containment import Activity, Failed, Guard, detail_of
from shard.grid.handoff import Handoff
from shard.grid.messages import Arrive, Body, GridBody, Join, Near, Teleport
from shard.grid.rules import MessageRules, PlayerRules
from shard.grid.zone_ids import zone_at
from shard.tick_output import TickOutput
from shard.undo import UndoLog
from store.accounts.logins import ENTRY_ZONE
from store.world.commits import Message

UNREADABLE = (ValueError, OverflowError)


@dataclass(eq=False)
class Inbox:
    _rules: MessageRules[Any]
    _players: PlayerRules
    _handoff: Handoff
    _guard: Guard
    _undo: UndoLog
    _output: TickOutput

    def deliver(self, zone: str, inbox: Sequence[Message]) -> int:
        delivered = 0
        for position, message in enumerate(inbox):
            delivered += self._consume(zone, message, is_next=position == delivered)
        return delivered

    def _consume(self, zone: str, message: Message, *, is_next: bool) -> bool:
        """Returns whether the message is used up: applied, dropped or quarantined."""
        body: Body | None = None
        subject, detail = message.account or zone, detail_of(message.body)

        def read() -> bool:
            nonlocal body
            body = None if message.newcomer else self._rules.decode(message.body)
            # Of every message, so that their land loads while the first one waits for its own.
            return self._prepare(zone, body)

        try:
            is_ready = self._guard.run(
                Activity("reading a message for", subject, detail), read, None, UNREADABLE
            )
            if not (is_ready and is_next):
                return False
            activity = Activity(body.activity_kind if body else "newcomer message for", subject, detail)
            has_arrived = self._guard.run(
                activity, lambda: self._apply(zone, message, body), self._undo, UNREADABLE
            )
        except Failed as failure:
            if is_next:
                self._give_up(zone, message, body, failure)
            return is_next
        # Apart from the arrival, so that a fault in it cannot cost the player.
        is_new = isinstance(body, Join)
        if has_arrived and message.account:
            if is_new or (isinstance(body, Arrive) and body.wakes):
                self._players.on_spawn(message.account, is_new=is_new)
            else:
                self._players.on_handoff(message.account)
        return True

    def _prepare(self, zone: str, body: Body | None) -> bool:
        match body:
            case Arrive() if zone == ENTRY_ZONE:
                pass
            case Join() | Arrive():
                if zone_at(body.x, body.y) != zone:
                    raise ValueError(f"it is addressed to {body.x}, {body.y}, in another zone")
                return self._handoff.is_ready_for(body)
            case None | Teleport() | Near():
                pass
            case _:
                return self._rules.is_ready(body)
        return True

    def _apply(self, zone: str, message: Message, body: Body | None) -> bool:
        """Returns whether an entity has arrived."""
        match body:
            case None:
                self._handoff.route_newcomer(message.account, message.newcomer)
            case Teleport():
                self._handoff.teleport(message.account, body)
            case Arrive() if zone == ENTRY_ZONE:
                self._rules.on_delete(message.account, body.record)
            case Join() | Arrive():
                return self._handoff.arrive(message.account, body)
            case Near():
                pass
            case _:
                self._rules.apply(zone, message.account, body)
        return False

    def _give_up(self, zone: str, message: Message, body: Body | None, failure: Failed) -> None:
        if zone == ENTRY_ZONE and isinstance(body, Arrive):
            # The deletion ends even so.
            self._output.changes.locations[message.account] = None
        is_games = body is not None and not isinstance(body, GridBody)
        is_best_effort = isinstance(body, Near) or (is_games and self._rules.is_best_effort(body))
        if failure.is_bad_data or not is_best_effort:
            self._output.quarantine_message(zone, message, str(failure), is_intact=not failure.is_bad_data)
