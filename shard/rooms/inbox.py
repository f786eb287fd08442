"""Applies the messages to a room: arrivals, announcements, mutes, deletions and expiry."""

from functools import partial
from typing import Any, assert_never

from protocol.rooms import Info
from shard.containment import Activity, Failed, detail_of
from shard.limits import MAX_HOPS
from shard.rooms import limits
from shard.rooms.containment import FAULT, RoomGuard
from shard.rooms.game import AnyRoomGame
from shard.rooms.listings import Lobbies
from shard.rooms.open_rooms import OpenRooms
from shard.rooms.records import MATCH_PREFIX, MEMBERS, Creation, Member, RoomMessage, lobby_of, message_type
from shard.rooms.room import Room
from store.accounts.admin_actions import tell_of_mute
from store.accounts.mailboxes import SendToPlayer
from store.world.commits import Message

# These come again or are worth nothing later, so one that fails is dropped.
BEST_EFFORT = ("nudge", "info", "expire", "forget")


class Inbox:
    def __init__(self, game: AnyRoomGame, rooms: OpenRooms, guard: RoomGuard, lobbies: Lobbies) -> None:
        self._game = game
        self._message_type = message_type(game.options)
        self._rooms = rooms
        self._guard = guard
        self._lobbies = lobbies
        self._pending: list[tuple[int, RoomMessage[Any]]] = []
        """Player messages, to show or forward once this tick's commands have moved their members."""

    def deliver(self, room: Room, message: Message, now_s: int) -> None:
        rooms, account, body = self._rooms, message.account, None
        subject, detail = account or room.zone, detail_of(message.body)
        try:
            if message.newcomer:
                send = partial(rooms.send, Member(account=account, name=message.newcomer), lobby_of(account))
                self._guard.run(Activity("newcomer message for", subject), send, rooms.undo)
                return
            activity = Activity("reading a message for", subject, detail)
            body = self._guard.run(activity, partial(self._decode, message.body), None, (ValueError,))
            activity = Activity(f"{body.type} message for", subject, detail)
            self._guard.change(activity, room, partial(self._apply, room, account, body, now_s), account)
        except Failed as failure:
            if not (body and (body.type in BEST_EFFORT or self._turn_back(room, body.member))):
                rooms.output.quarantine_message(
                    room.zone, message, str(failure), is_intact=not failure.is_bad_data
                )

    def _decode(self, data: bytes) -> RoomMessage[Any]:
        body = self._message_type.decode(data)
        if (body.type == "arrive") != (body.member is not None):
            raise ValueError("only an arrival has a member, and each has one")
        return body

    def _turn_back(self, room: Room, member: Member | None) -> bool:
        if member is None or room.is_lobby:
            return False
        send = partial(self._rooms.send_to_lobby, member, FAULT)
        return self._guard.attempt(
            Activity("turning back of account", member.account), send, self._rooms.undo
        )

    def _apply(self, room: Room, account: int, body: RoomMessage[Any], now_s: int) -> None:
        rooms, match = self._rooms, room.match
        match body.type:
            case "arrive":
                assert body.member is not None
                self._arrive(room, body.member, body.creation, now_s)
            case "nudge":
                if account in rooms.viewers:
                    self._lobbies.refresh(account)
            case "vacate":
                if match:
                    match.on_delete(account, now_s)
                rooms.mark_dirty(room)
            case "expire":
                if match:
                    match.is_closed |= 0 < match.listing().idle_since_s <= body.time_s
                rooms.mark_dirty(room)
            case "forget":
                if match:
                    match.on_forget(account)
                else:
                    room.listed_for.add(account)  # So that a listing which has outlived its match goes too.
                rooms.mark_dirty(room)
            case "log_out":
                rooms.log_out(account)
            case "mute" if account in rooms.room_of:
                self._mute(rooms.room_of[account].members[account], body, now_s)
                rooms.mark_dirty(rooms.room_of[account], MEMBERS)
            case "info" if not account:
                for each in room.members:
                    self._queue(each, body)
            case "mute" | "info":
                self._queue(account, body)
            case _:
                assert_never(body.type)

    def _arrive(self, room: Room, member: Member, creation: Creation[Any] | None, now_s: int) -> None:
        if creation is not None and room.match is None:
            match_id = room.zone.removeprefix(MATCH_PREFIX)
            room.match = self._game.create(match_id, creation.options, creation.seed, member, now_s)
            room.match.dirty.add(min(self._game.parts))
        if room.match is None and not room.is_lobby:
            member.misses_until_s = max(member.misses_until_s, now_s) + limits.MISS_EVERY_S
            self._rooms.send_to_lobby(member, "There is no such match. It may have been called off.")
        elif (
            room.match
            and len(room.members) >= limits.MAX_MEMBERS
            and not room.match.has_player(member.account)
        ):
            self._rooms.send_to_lobby(member, "Too many people are looking at that match.")
        else:
            self._rooms.admit(room, member)
            self._rooms.mark_dirty(room, MEMBERS)

    def _mute(self, member: Member, body: RoomMessage[Any], now_s: int) -> None:
        if body.number <= member.mute_number:
            return
        if max(member.muted_until_s, body.time_s) > now_s:
            self._queue(member.account, RoomMessage(type="info", text=tell_of_mute(body.time_s, now_s)))
        member.mute_number, member.muted_until_s = body.number, body.time_s

    def _queue(self, account: int, body: RoomMessage[Any]) -> None:
        self._pending.append((account, body))
        self._rooms.undo.on_rollback(self._pending.pop)

    def flush(self) -> None:
        pending, self._pending = self._pending, []
        for account, body in pending:
            activity = Activity("player message to account", account)
            self._guard.attempt(activity, partial(self._show_or_forward, account, body), self._rooms.undo)

    def _show_or_forward(self, account: int, body: RoomMessage[Any]) -> None:
        """A line for a member who is not attached waits until they are."""
        rooms, viewer = self._rooms, self._rooms.viewers.get(account)
        if body.type == "info" and viewer:
            viewer.notices.append(Info(text=body.text))
        elif body.type == "info" and account in rooms.room_of:
            self._queue(account, body)
        elif body.hops < MAX_HOPS:
            data = body.model_copy(update={"hops": body.hops + 1}).encode()
            rooms.output.changes.writes.append(SendToPlayer(account, data, body.type == "mute"))
        if viewer:
            rooms.mark_dirty(viewer.room)
