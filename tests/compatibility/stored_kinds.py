"""Lists the kinds of thing in a recorded world. It reads records by docs/storage.md, without the core."""

import re

import msgpack

from protocol.greed import FIELDS
from protocol.packing import Reader
from store.backup import backup_file

HEADER_BYTES = 16
CHUNK_TILES = 1024
TERRAIN, WHOLE, CHANGE, MOVE, REMOVAL, DEPARTURE, EVENT = range(1, 8)
NAME, KIND, HOLD_EDITS, HOLD, NOTES = 0, 1, 61, 62, 63
TEXTS = {NAME, NOTES, *(field.number for field in FIELDS if field.table)}


def kinds_in(recording):
    found = set()
    for path in (recording.world, recording.damaged_world):
        with path.open("rb") as file:
            for piece in backup_file.read(file, path.name)[1]:
                found.update(_kinds_of(piece.name.decode(), piece.items))
    return found


def _kinds_of(key, items):
    game, name = re.fullmatch(r"(?:game:(\w+):)?(.*)", key).groups()
    family, *variables = re.split(r"(?<!^limit):", name)
    yield "key " + ":".join([family, *"*" * len(variables)])
    if family == "zone":
        for part in (field[5:].decode() for field, _ in items if field[:5] == b"part:"):
            yield "greed part" if game == "greed" else f"isles part {part}"
    elif family == "player" and b"record" in dict(items):
        yield f"{game} offline"
    elif family in ("inbox", "journal"):
        for entry in (dict(zip(item[1::2], item[2::2], strict=True)) for item in items if item[1:]):
            yield from (
                _message(game, entry) if family == "inbox" else _records(entry[b"records"][HEADER_BYTES:])
            )


def _message(game, entry):
    body = {"type": "newcomer"} if entry[b"name"] else msgpack.unpackb(entry[b"body"])
    yield f"{game} message {body['type']}"
    if "founding" in body:
        yield f"{game} founding"


def _records(data):
    reader = Reader(data)
    while reader:
        record = reader.byte()
        yield f"record {record}"
        for _ in range({TERRAIN: 2, WHOLE: 3, MOVE: 3, EVENT: 4}.get(record, 1)):
            reader.varint()
        if record in (WHOLE, CHANGE, MOVE):
            yield from _fields(reader)
        elif record == TERRAIN:
            for _ in range(reader.byte()):
                reader.byte(), reader.take(reader.varint())
            tiles = 0
            while tiles < CHUNK_TILES:
                tiles += reader.varint() // 8 + 1
                reader.byte()


def _fields(reader):
    mask = reader.varint()
    for bit in (bit for bit in range(64) if mask >> bit & 1):
        if bit >= HOLD_EDITS:
            yield f"bit {bit}"
        number = reader.varint()
        if bit in TEXTS:
            reader.take(number)
        elif bit == KIND:
            yield f"entity {number}"
        elif bit in (HOLD_EDITS, HOLD):
            while number:
                kept = reader.varint() if bit == HOLD_EDITS else 0
                reader.varint()  # Where the kept things start, or a thing's id.
                if not kept:
                    reader.varint()
                    yield from _fields(reader)
                number -= kept or 1
