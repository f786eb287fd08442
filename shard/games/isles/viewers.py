"""One attachment: its numbered commands, and the frame that it is owed."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from protocol import isles
from protocol.limits import COMMAND_WINDOW
from protocol.link import Detached
from protocol.packing import ProtocolError, Reader, frame, varint
from protocol.session import ServerFrame
from protocol.view import Op
from shard.games.isles import rules, seating, work
from shard.games.isles.content import Content
from shard.games.isles.records import TABLE, WORLD, Guest
from shard.games.isles.rooms import Room


@dataclass
class Viewer:
    guest: Guest
    room: Room
    link: int
    route: int
    attachment: int
    has_snapshot: bool = False
    commands: deque[bytes] = field(default_factory=deque)
    notices: list[isles.Notice] = field(default_factory=list)
    results: bytearray = field(default_factory=bytearray)
    shown: isles.Match | None = None
    numbering_shown: tuple[int, int] | None = None

    def accept(self, payload: bytes) -> Detached | None:
        """Queue a command if it is the next. Returns why the client must be detached, if it must."""
        reader = Reader(payload)
        try:
            number, verb = reader.varint(), reader.varint()
        except ProtocolError:
            return Detached.BAD_COMMAND
        if verb != isles.REQUEST:
            return Detached.BAD_COMMAND
        if number > self.guest.last_command + COMMAND_WINDOW:
            return Detached.OUT_OF_WINDOW
        if self.has_snapshot and number == self.guest.last_command + len(self.commands) + 1:
            self.commands.append(reader.rest())
        return None

    def confirm(self, outcome: isles.Outcome, reason: str | None = None) -> None:
        guest = self.guest
        guest.last_command += 1
        guest.last_outcomes = (guest.last_outcomes << 8 | outcome) % 2**63
        if reason is not None:
            self.notices.append(isles.Refusal(number=guest.last_command, reason=reason))
        self.results += bytes([Op.RESULT]) + varint(guest.last_command) + bytes([outcome])

    def take_back_results(self) -> None:
        """Of this tick's commands, which the client will then send again."""
        if self.numbering_shown:
            self.guest.last_command, self.guest.last_outcomes = self.numbering_shown

    def encode_news(self, content: Content, now_s: int) -> Iterator[bytes]:
        """Call it before the room is saved, while that still knows what has changed."""
        return map(isles.encode, self._news(content, now_s))

    def take_frame(self, news: list[bytes]) -> bytes:
        notices = (*news, *map(isles.encode, self.notices))
        body = b"".join(bytes([Op.NOTICE]) + varint(len(each)) + each for each in notices) + self.results
        self.notices, self.results = [], bytearray()
        self.numbering_shown = self.guest.last_command, self.guest.last_outcomes
        if self.has_snapshot:
            return varint(self.route) + frame(ServerFrame.VIEW, body) if body else b""
        self.has_snapshot = True
        header = b"".join(map(varint, (self.attachment, self.guest.last_command, self.guest.last_outcomes)))
        return varint(self.route) + frame(ServerFrame.SNAPSHOT, header + body)

    def _news(self, content: Content, now_s: int) -> Iterator[isles.Notice]:
        match, is_new = self.room.match, not self.has_snapshot
        if match is None:
            if is_new:
                yield isles.Hall(message=self.guest.message)
            return
        if is_new or TABLE in match.unsaved:
            shown = seating.describe(match.table, self.guest.account, now_s)
            # Or the others could count a player's orders by the frames that they get.
            if (timeless := shown.model_copy(update={"seconds_left": match.table.deadline_s})) != self.shown:
                self.shown = timeless
                yield shown
        if is_new or match.new_lines:
            yield isles.Chat(lines=match.chat.lines if is_new else match.new_lines)
        seat = seating.seat_of(match.table, self.guest.account)
        if match.world is None or (seat is None and match.table.state != "over"):
            return
        if is_new := is_new or WORLD in match.unsaved:
            match.work += work.of_board(match.world)
            yield rules.view(content, match.world, seat)
        if seat is not None and (is_new or seat in match.replanned):
            plan = rules.plan(content, match.world, seat, match.table.chairs[seat].orders)
            match.work += work.of_plan(match.world, seat, plan)
            yield plan
