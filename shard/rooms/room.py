"""One room's zone, in memory and as it is stored: its members, and its match unless it is a lobby."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, TypeVar

from shard.containment import reason_for
from shard.rooms.game import AnyRoomGame, Listing, Match, Part, Timer
from shard.rooms.records import HEAD, MATCH_PREFIX, MEMBERS, Member, MemberList
from shard.undo import UndoLog
from store.checksums import MISMATCH, Corrupt
from store.world.commits import Checkpoint
from store.world.parts import Parts
from store.world.quarantine import Quarantined

T = TypeVar("T")


class Room:
    def __init__(self, zone: str, parts: Mapping[int, Part]) -> None:
        self.zone = zone
        self.is_lobby = not zone.startswith(MATCH_PREFIX)
        self.members: dict[int, Member] = {}
        self.match: Match | None = None
        self.timer = Timer()
        self.dirty: set[int] = set()
        self.payers: dict[int, None] = {}
        """The accounts that share the cost of saving and showing this tick's changes."""
        self.encoded: dict[int, bytes] = {}
        """The parts as they were last saved; or, if savepoints do not copy one, as it was last changed."""
        # As they are stored:
        self.listing: Listing | None = None
        self.listed_for: set[int] = set()
        self.alarm_s: int | None = None
        self._parts = MappingProxyType(parts)  # Which a savepoint does not copy.
        self._uncopied = frozenset(number for number, part in parts.items() if not part.objects)

    def change(self, undo: UndoLog, action: Callable[[], T]) -> T:
        """Run it so that a rollback, followed by `decode_again`, restores the room."""
        undo.keep(self)
        earlier = set[int]()
        if match := self.match:
            undo.keep(match)
            for part in self._parts.values():
                if part.objects and (value := getattr(match, part.attribute)) is not None:
                    undo.keep(*part.objects(value))
            earlier = match.dirty & self._uncopied
            match.dirty -= earlier
        result = action()
        if match := self.match:
            for number in self._uncopied:
                if (number in match.dirty or number not in self.encoded) and (data := self._encode(number)):
                    self.encoded[number] = data
            match.dirty |= earlier
        return result

    def decode_again(self) -> None:
        for number in self._uncopied:
            if self._is_encoded(number):
                part = self._parts[number]
                setattr(self.match, part.attribute, part.decode(self.encoded[number]))

    def _encode(self, number: int) -> bytes:
        if number == MEMBERS:
            return MemberList(guests=list(self.members.values())).encode() if self.members else b""
        return b"" if (value := self._value(number)) is None else value.encode()

    def _value(self, number: int) -> Any:
        return self.match and getattr(self.match, self._parts[number].attribute)

    def encode_dirty(self) -> dict[int, bytes]:
        dirty = sorted(self.dirty | self.match.dirty if self.match else self.dirty)
        return {each: self.encoded[each] if self._is_encoded(each) else self._encode(each) for each in dirty}

    def _is_encoded(self, number: int) -> bool:
        return number in self._uncopied and number in self.encoded and self._value(number) is not None

    def take_checkpoint(self, parts: dict[int, bytes]) -> Checkpoint | None:
        """`parts` are from `encode_dirty`."""
        self.encoded |= parts
        self.dirty = set()
        if self.match:
            self.match.dirty = set()
        return Checkpoint(HEAD, parts) if parts else None

    def take_work(self) -> int:
        if self.match is None:
            return 0
        work, self.match.work = self.match.work, 0
        return work

    def drop_match(self) -> None:
        self.match, self.timer = None, Timer()
        self.dirty |= self._parts.keys()


def read_room(
    game: AnyRoomGame, zone: str, parts: Parts, head: bytes | None = HEAD
) -> tuple[Room, list[Quarantined]]:
    """What can be read of a zone, and what cannot. A match that lacks an essential part is dropped."""
    room, defects = Room(zone, game.parts), dict[int, str]()

    def read(number: int, decode: Callable[[bytes], Any]) -> Any:
        if isinstance(data := parts.get(number), Corrupt):
            defects[number] = MISMATCH
        elif data:
            try:
                value, room.encoded[number] = decode(data), data
                return value
            except ValueError as error:
                defects[number] = reason_for(error, is_bad_data=True)
        return None

    room.members = {each.account: each for each in (read(MEMBERS, MemberList.decode) or MemberList()).members}
    decoded = {number: read(number, part.decode) for number, part in game.parts.items()}
    first = min(game.parts)
    room.dirty |= defects.keys()
    is_lost = any(part.is_essential and number in defects for number, part in game.parts.items())
    if decoded[first] is not None:
        room.match = match = game.load(decoded)
        try:
            if not is_lost:
                match.validate()
        except ValueError as error:
            defects[first], is_lost = reason_for(error, is_bad_data=True), True
        else:
            room.listing = listing = match.listing()
            room.listed_for = set(listing.accounts)
    found = [(f"part {number}", reason) for number, reason in defects.items()]
    if is_foreign := head not in (None, HEAD) or isinstance(head, Corrupt):
        found.append(("the head", MISMATCH if isinstance(head, Corrupt) else "it is not that of a room"))
    if is_foreign or is_lost:
        room.drop_match()
    return room, [Quarantined.of_zone(zone, *defect, parts) for defect in found[:1]]


def quarantined_match(zone: str, reason: str, parts: Parts) -> Quarantined:
    match = {number: data for number, data in parts.items() if data and number != MEMBERS}
    is_intact = not any(isinstance(data, Corrupt) for data in match.values())
    return Quarantined.of_zone(zone, "the match", reason, match)._replace(is_intact=is_intact)
