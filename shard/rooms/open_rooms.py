"""A shard's rooms by zone, their members and viewers, and the moves between them."""

from typing import Any

from shard.rooms.records import MEMBERS, Creation, Member, RoomMessage, lobby_of
from shard.rooms.room import Room
from shard.rooms.viewer import Viewer
from shard.tick_output import TickOutput
from shard.undo import UndoDict, UndoLog


class OpenRooms(dict[str, Room]):
    def __init__(self) -> None:
        self.output = TickOutput()
        self.undo = UndoLog(self.output)
        self.room_of: UndoDict[int, Room] = UndoDict(self.undo)
        self.viewers: UndoDict[int, Viewer] = UndoDict(self.undo)
        self.by_route: UndoDict[tuple[int, int], Viewer] = UndoDict(self.undo)
        self.throttled: UndoDict[int, Viewer] = UndoDict(self.undo)
        """Those whose commands are waiting for their budget."""
        self.dirty: dict[str, Room] = {}
        """Those to run, show and save in this tick."""

    def mark_dirty(self, room: Room, *parts: int) -> None:
        self.dirty[room.zone] = room
        room.dirty.update(parts)

    def admit(self, room: Room, member: Member) -> None:
        room.members[member.account] = member
        self.room_of[member.account] = room
        self.output.present[member.account] = True

    def remove(self, account: int) -> Member:
        self.detach(account)
        room: Room = self.room_of.pop(account)
        self.mark_dirty(room, MEMBERS)
        self.output.present[account] = False
        return room.members.pop(account)

    def send(self, member: Member, zone: str, creation: Creation[Any] | None = None) -> None:
        body = RoomMessage(type="arrive", guest=member, founding=creation).encode()
        self.output.hand_off(member.account, zone, body)

    def send_to_lobby(self, member: Member, reason: str) -> None:
        member.message = reason
        self.send(member, lobby_of(member.account))

    def log_out(self, account: int) -> None:
        if room := self.room_of.get(account):
            member = self.remove(account).model_copy(update={"message": None})
            self.output.log_out(account, room.zone, RoomMessage(type="arrive", guest=member).encode())

    def attach(self, viewer: Viewer) -> None:
        self.detach(viewer.member.account)
        self.viewers[viewer.member.account] = self.by_route[viewer.link, viewer.route] = viewer

    def detach(self, account: int) -> None:
        if viewer := self.viewers.pop(account, None):
            del self.by_route[viewer.link, viewer.route]
            self.throttled.pop(account, None)
