"""What a grid game tells a client: the operations inside SNAPSHOT and VIEW frames."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import NamedTuple

from protocol.limits import PATCH_SIZE
from protocol.packing import ProtocolError, Reader


class Op(IntEnum):
    """A first byte below ENTER is a one-byte step, and one from LONG_STEP up a two-byte step."""

    ENTER = 0x80
    MOVE = 0x81
    UPDATE = 0x82
    LEAVE = 0x83
    RESULT = 0x84
    TERRAIN = 0x85
    EVENT = 0x86
    NOTICE = 0x87
    HOLD = 0x88
    LONG_STEP = 0xC0


class Direction(IntEnum):
    NORTH = 0
    EAST = 1
    SOUTH = 2
    WEST = 3


OFFSETS = ((0, -1), (1, 0), (0, 1), (-1, 0))


class Audience(Enum):
    EVERYONE = "everyone"
    SELF = "self"
    NOBODY = "nobody"


class Field(NamedTuple):
    """One property of an entity. Its number is stored and sent, so it never changes.

    A field with a `table` names a row of content: by key when stored, by position from 1 when sent.
    """

    number: int
    name: str
    audience: Audience
    table: str | None = None
    largest: int = 2**63 - 1
    """A stored value above this is corrupt, and the core has no room for one."""


# Field 0 is the only text. All the others are integers that start at 0.
ENGINE_FIELDS = (
    Field(0, "name", Audience.EVERYONE, largest=0),
    Field(1, "kind", Audience.EVERYONE, largest=255),
    Field(2, "owner", Audience.EVERYONE),
    Field(3, "account", Audience.NOBODY),
    Field(4, "last_command", Audience.NOBODY, largest=2**53),
    Field(5, "last_outcomes", Audience.NOBODY),
)

Values = dict[int, int | str]


@dataclass(slots=True)
class Enter:
    handle: int
    id: int
    x: int
    y: int
    values: Values


@dataclass(slots=True)
class Move:
    handle: int
    dx: int
    dy: int


@dataclass(slots=True)
class Update:
    handle: int
    values: Values


@dataclass(slots=True)
class Leave:
    handle: int


@dataclass(slots=True)
class Result:
    number: int
    outcome: int


@dataclass(slots=True)
class Terrain:
    patch_x: int
    patch_y: int
    tiles: bytes
    heights: bytes


@dataclass(slots=True)
class Event:
    kind: int
    source: int | None
    target: int | None
    amount: int


@dataclass(slots=True)
class Notice:
    payload: bytes


class InventoryEntry(NamedTuple):
    id: int
    depth: int
    values: Values


@dataclass(slots=True)
class InventoryEdits:
    """Edits of the list of what the player carries: each skips some, keeps some and adds some."""

    edits: list[tuple[int, int, list[InventoryEntry]]]

    def applied_to(self, old: list[InventoryEntry]) -> list[InventoryEntry]:
        new: list[InventoryEntry] = []
        position = 0
        for skipped, kept, added in self.edits:
            position += skipped + kept
            if position > len(old):
                raise ProtocolError("an edit goes past the end of the inventory")
            new += old[position - kept : position] + added
        return new


Operation = Enter | Move | Update | Leave | Result | Terrain | Event | Notice | InventoryEdits


class SnapshotHeader(NamedTuple):
    attachment: int
    last_command: int
    last_outcomes: int

    def outcome_of(self, number: int) -> int:
        """The outcome of one of the last COMMAND_WINDOW commands."""
        return self.last_outcomes >> 8 * (self.last_command - number) & 0xFF


def read_snapshot_header(reader: Reader) -> SnapshotHeader:
    return SnapshotHeader(reader.varint(), reader.varint(), reader.varint())


def read_operations(reader: Reader) -> Iterator[Operation]:
    while reader:
        op = reader.byte()
        if op < _FIRST_OP:
            dx, dy = OFFSETS[op & 3]
            yield Move(op >> 2, dx, dy)
        elif op >= _LONG_STEP:
            step = (op - _LONG_STEP) << 8 | reader.byte()
            dx, dy = OFFSETS[step & 3]
            yield Move(step >> 2, dx, dy)
        elif read := _READERS.get(op):
            yield read(reader)
        else:
            raise ProtocolError(f"unknown view operation {op:#x}")


def _values(reader: Reader) -> Values:
    mask = reader.varint()
    values: Values = {}
    if mask & 1:
        values[0] = reader.take(reader.varint()).decode(errors="replace")
        mask -= 1
    while mask:
        lowest = mask & -mask
        values[lowest.bit_length() - 1] = reader.varint()
        mask -= lowest
    return values


def _inventory_edits(reader: Reader) -> InventoryEdits:
    edits = []
    while reader:
        skipped, kept, added = reader.varint(), reader.varint(), reader.varint()
        entries = [InventoryEntry(reader.varint(), reader.varint(), _values(reader)) for _ in range(added)]
        edits.append((skipped, kept, entries))
    return InventoryEdits(edits)


def _optional_handle(reader: Reader) -> int | None:
    handle = reader.varint()
    return handle - 1 if handle else None


def _terrain(reader: Reader) -> Terrain:
    patch_x, patch_y = reader.varint(), reader.varint()
    tiles: list[bytes] = []
    heights: list[bytes] = []
    left = PATCH_SIZE**2
    while left > 0:
        run = reader.varint()
        length = (run >> 3) + 1
        if (left := left - length) < 0:
            raise ProtocolError("a run of terrain overflows its patch")
        heights.append(_BYTES[run & 7] * length)
        tiles.append(_BYTES[reader.byte()] * length)
    return Terrain(patch_x, patch_y, b"".join(tiles), b"".join(heights))


# One process may read the views of thousands of players, and an enum's members are slow to look up.
_FIRST_OP, _LONG_STEP = int(Op.ENTER), int(Op.LONG_STEP)
_BYTES = [bytes([value]) for value in range(256)]
_READERS: dict[int, Callable[[Reader], Operation]] = {
    Op.ENTER: lambda at: Enter(at.varint(), at.varint(), at.varint(), at.varint(), _values(at)),
    Op.MOVE: lambda at: Move(at.varint(), at.signed(), at.signed()),
    Op.UPDATE: lambda at: Update(at.varint(), _values(at)),
    Op.LEAVE: lambda at: Leave(at.varint()),
    Op.RESULT: lambda at: Result(at.varint(), at.byte()),
    Op.TERRAIN: _terrain,
    Op.EVENT: lambda at: Event(at.byte(), _optional_handle(at), _optional_handle(at), at.varint()),
    Op.NOTICE: lambda at: Notice(at.take(at.varint())),
    Op.HOLD: lambda at: _inventory_edits(Reader(at.take(at.varint()))),
}
