"""An open zone: its guests, and the match if it is one. A part is saved whole whenever it changes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from shard.containment import reason_for
from shard.games.isles import rules
from shard.games.isles.content import Content
from shard.games.isles.match import Match
from shard.games.isles.records import (
    CHAT,
    FORMAT,
    GUESTS,
    TABLE,
    WORLD,
    ChatLog,
    Guest,
    Guests,
    Record,
    StoredCard,
    Table,
)
from shard.games.isles.seating import card_of
from shard.undo import UndoLog
from store.checksums import MISMATCH, Corrupt
from store.world.commits import Checkpoint
from store.world.journals import Parts
from store.world.quarantine import Quarantined

T = TypeVar("T")


@dataclass
class Room:
    zone: str
    guests: dict[int, Guest] = field(default_factory=dict)
    match: Match | None = None
    unsaved: set[int] = field(default_factory=set)
    payers: dict[int, None] = field(default_factory=dict)
    """The accounts that share the cost of saving and showing this tick's changes."""
    encoded: dict[int, bytes] = field(default_factory=dict)
    """The parts as they were last saved, and the world as the last change left it."""
    # As they are stored:
    card: StoredCard | None = None
    members: set[int] = field(default_factory=set)
    alarm_s: int | None = None

    def change(self, undo: UndoLog, action: Callable[[], T]) -> T:
        """Run it so that a rollback restores the room. The world then needs `reread_world`."""
        undo.keep(self)
        if match := self.match:
            undo.keep(match, match.table, match.chat, *match.table.chairs)
        earlier = match.unsaved & {WORLD} if match else set()
        if match:
            match.unsaved -= earlier
        result = action()
        if (match := self.match) and match.world and WORLD in match.unsaved:
            self.encoded[WORLD] = match.world.encode()
        if match:
            match.unsaved |= earlier
        return result

    def reread_world(self, content: Content) -> None:
        if self.match and self.match.world:
            self.match.world = rules.World.decode(self.encoded[WORLD], content)

    def encode_unsaved(self) -> dict[int, bytes]:
        match = self.match
        unsaved = self.unsaved | (match.unsaved if match else set())
        records: dict[int, Record | None] = {TABLE: match.table, CHAT: match.chat} if match else {}
        records[GUESTS] = Guests(guests=list(self.guests.values())) if self.guests else None
        parts = {part: record.encode() if (record := records.get(part)) else b"" for part in sorted(unsaved)}
        if match and match.world and WORLD in unsaved:
            parts[WORLD] = self.encoded[WORLD]
        return parts

    def take_checkpoint(self, parts: dict[int, bytes]) -> Checkpoint | None:
        """`parts` are from `encode_unsaved`."""
        self.encoded |= parts
        self.unsaved = set()
        if self.match:
            self.match.unsaved = set()
        return Checkpoint(FORMAT, parts) if parts else None

    def take_work(self) -> int:
        if self.match is None:
            return 0
        work, self.match.work = self.match.work, 0
        return work

    def drop_match(self) -> None:
        self.match = None
        self.unsaved |= {TABLE, CHAT, WORLD}


def members_of(match: Match | None) -> set[int]:
    chairs = match.table.chairs if match else []
    return {chair.account for chair in chairs if chair.account and not chair.has_forgotten}


def read_room(
    content: Content, zone: str, parts: Parts, head: bytes | None = FORMAT
) -> tuple[Room, list[Quarantined]]:
    """What can be read of a zone, and what cannot. A match that lacks its table or its world is void."""
    room, faults = Room(zone), dict[int, str]()

    def read(part: int, decode: Callable[[bytes], T]) -> T | None:
        if isinstance(data := parts.get(part), Corrupt):
            faults[part] = MISMATCH
            return None
        try:
            return decode(data) if data else None
        except ValueError as error:
            faults[part] = reason_for(error, is_bad_data=True)
            return None

    room.encoded = {part: data for part, data in parts.items() if data}
    room.guests = {guest.account: guest for guest in (read(GUESTS, Guests.decode) or Guests()).guests}
    table, chat = read(TABLE, Table.decode), read(CHAT, ChatLog.decode)
    world = read(WORLD, lambda data: rules.World.decode(data, content))
    room.unsaved |= faults.keys()
    if table and WORLD not in faults and (misfit := _misfit(table, world)):
        faults[TABLE] = misfit
    elif table:
        room.match = Match(content, table, chat or ChatLog(), world)
        room.card, room.members = card_of(table), members_of(room.match)
    found = [(f"part {part}", reason) for part, reason in faults.items()]
    if is_foreign := head not in (None, FORMAT) or isinstance(head, Corrupt):
        found.append(
            ("the head", MISMATCH if isinstance(head, Corrupt) else "it is not that of an Isles zone")
        )
    if is_foreign or faults.keys() & {TABLE, WORLD}:
        room.drop_match()
    return room, [Quarantined.of_zone(zone, *first, parts) for first in found[:1]]


def _misfit(table: Table, world: rules.World | None) -> str | None:
    seats = len(table.chairs)
    if (world is None) != (table.state == "waiting") or (world and len(world.players) != seats):
        return "its table and its world do not belong together"
    return None if table.winner is None or 0 <= table.winner < seats else "its winner has no seat"


def set_aside_intact(zone: str, reason: str, parts: Parts) -> Quarantined:
    match = {part: data for part, data in parts.items() if data and part != GUESTS}
    is_intact = not any(isinstance(data, Corrupt) for data in match.values())
    return Quarantined.of_zone(zone, "the match", reason, match)._replace(is_intact=is_intact)
