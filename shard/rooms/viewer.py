"""One attachment: its queue of numbered commands, and the frame that it is owed."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

from core_ext.engine.commands import check_number, push_outcome
from protocol import rooms
from protocol.link import Detached
from protocol.packing import ProtocolError, Reader, frame, varint
from protocol.session import ServerFrame
from protocol.view import Op
from shard.rooms.records import Member
from shard.rooms.room import Room


@dataclass
class Viewer:
    member: Member
    room: Room
    link: int
    route: int
    attachment: int
    has_snapshot: bool = False
    commands: deque[bytes] = field(default_factory=deque)
    notices: list[rooms.FromServer] = field(default_factory=list)
    results: bytearray = field(default_factory=bytearray)
    sent: dict[str, Any] = field(default_factory=dict)
    sent_numbering: tuple[int, int] | None = None

    def accept(self, payload: bytes) -> Detached | None:
        """Queue a command if it is the next. Returns why the client must be detached, if it must."""
        reader = Reader(payload)
        try:
            number, verb = reader.varint(), reader.varint()
        except ProtocolError:
            return Detached.BAD_COMMAND
        if verb != rooms.REQUEST:
            return Detached.BAD_COMMAND
        # A varint can have more bits than the core's numbers.
        is_next = check_number(min(number, 2**64 - 1), self.member.last_command, len(self.commands))
        if is_next < 0:
            return Detached.OUT_OF_WINDOW
        if is_next and self.has_snapshot:
            self.commands.append(reader.rest())
        return None

    def confirm(self, outcome: rooms.Outcome, reason: str | None = None) -> None:
        member = self.member
        member.last_command += 1
        member.last_outcomes = push_outcome(member.last_outcomes, outcome)
        if reason is not None:
            self.notices.append(rooms.Refusal(number=member.last_command, reason=reason))
        self.results += bytes([Op.RESULT]) + varint(member.last_command) + bytes([outcome])

    def unconfirm(self) -> None:
        """This tick's commands, which the client will then send again."""
        if self.sent_numbering:
            self.member.last_command, self.member.last_outcomes = self.sent_numbering

    def encode_view(self, now_s: int, into: list[bytes]) -> None:
        """Call it before the room is saved, while that still knows what is dirty."""
        if match := self.room.match:
            view = match.view(self.member.account, not self.has_snapshot, self.sent, now_s)
            into += map(rooms.encode, view)
        elif not self.has_snapshot:
            into.append(rooms.encode(rooms.Hall(message=self.member.message)))

    def take_frame(self, view: list[bytes]) -> bytes:
        notices = (*view, *map(rooms.encode, self.notices))
        body = b"".join(bytes([Op.NOTICE]) + varint(len(each)) + each for each in notices) + self.results
        self.notices, self.results = [], bytearray()
        self.sent_numbering = self.member.last_command, self.member.last_outcomes
        if self.has_snapshot:
            return varint(self.route) + frame(ServerFrame.VIEW, body) if body else b""
        self.has_snapshot = True
        header = b"".join(map(varint, (self.attachment, *self.sent_numbering)))
        return varint(self.route) + frame(ServerFrame.SNAPSHOT, header + body)
