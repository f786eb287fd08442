"""An open zone: its guests, and the match if it is one. A part is saved whole whenever it changes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from shard.game import Parts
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
    StoredCard,
    Table,
)
from shard.games.isles.seating import card_of
from store.commits import Checkpoint, SetAside
from store.errors import StoreError

T = TypeVar("T")


@dataclass
class Room:
    zone: str
    guests: dict[int, Guest] = field(default_factory=dict)
    match: Match | None = None
    unsaved: set[int] = field(default_factory=set)
    payers: dict[int, None] = field(default_factory=dict)
    """The accounts that share the cost of saving and showing this tick's changes."""
    # As they are stored:
    card: StoredCard | None = None
    members: set[int] = field(default_factory=set)
    alarm_s: int | None = None

    def take_checkpoint(self) -> Checkpoint | None:
        match = self.match
        unsaved = self.unsaved | (match.unsaved if match else set())
        guests = Guests(guests=list(self.guests.values())) if self.guests else None
        records = {GUESTS: guests, **_records_of(match)}
        parts = {part: record.encode() if (record := records.get(part)) else b"" for part in sorted(unsaved)}
        self.unsaved = set()
        if match:
            match.unsaved = set()
        return Checkpoint(FORMAT, parts) if parts else None

    def take_work(self) -> int:
        if self.match is None:
            return 0
        work, self.match.work = self.match.work, 0
        return work

    def drop_match(self) -> None:
        self.match = None
        self.unsaved |= {TABLE, CHAT, WORLD}


def _records_of(match: Match | None) -> "dict[int, Guests | Table | ChatLog | rules.World | None]":
    return {TABLE: match.table, CHAT: match.chat, WORLD: match.world} if match else {}


def members_of(match: Match | None) -> set[int]:
    chairs = match.table.chairs if match else []
    return {chair.account for chair in chairs if chair.account and not chair.has_forgotten}


def check_format(zone: str, head: bytes | None) -> None:
    """A later release's match is no damage, so it must not be set aside."""
    if head and len(head) == len(FORMAT) and head > FORMAT:
        raise StoreError(
            f"this world's zone {zone} is stored in format {head[0]}, and this release reads {FORMAT[0]}"
        )


def read_room(content: Content, zone: str, parts: Parts) -> tuple[Room, list[SetAside]]:
    """What can be read of a zone, and what cannot. A match that lacks its table or its world is void."""
    room, damage = Room(zone), list[SetAside]()

    def read(part: int, decode: Callable[[bytes], T]) -> T | None:
        try:
            return decode(data) if (data := parts.get(part)) else None
        except ValueError as error:
            reason = " ".join(str(error).split())[:200] or "it is not msgpack"
            damage.append(SetAside(zone, f"part {part}", reason, [each or b"" for each in parts.values()]))
            room.unsaved.add(part)
            return None

    room.guests = {guest.account: guest for guest in (read(GUESTS, Guests.decode) or Guests()).guests}
    table, chat = read(TABLE, Table.decode), read(CHAT, ChatLog.decode)
    world = read(WORLD, lambda data: rules.World.decode(data, content))
    if table:
        room.match = Match(content, table, chat or ChatLog(), world)
        room.card, room.members = card_of(table), members_of(room.match)
    if room.unsaved & {TABLE, WORLD}:
        room.drop_match()
    return room, damage
