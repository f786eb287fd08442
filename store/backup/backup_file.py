"""The file that holds a backup. It knows nothing of Redis's own formats, so any version can take it.

"tessera-backup 1\\n"
one zlib stream of msgpack: a header, then pieces of keys
the SHA-256 of all that came before
"""

import hashlib
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import IO, Any, Literal, NamedTuple

import msgpack
from pydantic import BaseModel, ConfigDict, Field

from store.errors import StoreError
from store.limits import MAX_PIECE_BYTES

VERSION = 1
BLOCK_BYTES = 1 << 20
COMPRESSION_LEVEL = 3

_FIRST_LINE = re.compile(rb"tessera-backup (\d{1,9})\n")
_MAX_FIRST_LINE_BYTES = 32
_DIGEST_BYTES = hashlib.sha256().digest_size
_LAST_UNIX_S = 253_402_300_799  # the end of the year 9999

Kind = Literal["string", "hash", "set", "zset", "list", "stream"]


class Header(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True)

    world_format: int
    taken_at_s: int = Field(ge=0, le=_LAST_UNIX_S)


class Piece(NamedTuple):
    """Some of a key's items. A long key is several pieces in a row.

    An item of a hash is a field and its value, and one of a sorted set a score and its member. One of a
    stream is an id and then fields and values, or alone, the last id that the stream issued.
    """

    name: bytes
    """Without the prefix that all keys share."""
    kind: Kind
    expires_at_ms: int | None
    items: list[list[bytes]]


def write(file: IO[bytes], header: Header, pieces: Iterable[Piece]) -> None:
    digest, compressor = hashlib.sha256(), zlib.compressobj(COMPRESSION_LEVEL)

    def put(block: bytes) -> None:
        digest.update(block)
        file.write(block)

    put(b"tessera-backup %d\n" % VERSION)
    put(compressor.compress(msgpack.packb(header.model_dump())))
    for piece in pieces:
        put(compressor.compress(msgpack.packb(piece)))
    put(compressor.flush())
    file.write(digest.digest())


def read(file: IO[bytes], shown: str) -> tuple[Header, Iterator[Piece]]:
    """Checks the checksum at once, and each piece as it is taken. `shown` names the file in errors."""
    file.seek(0)
    first_line = _FIRST_LINE.fullmatch(file.readline(_MAX_FIRST_LINE_BYTES))
    if first_line is None:
        raise StoreError(f"{shown} is not a backup that 'tessera backup' wrote")
    if int(first_line[1]) != VERSION:
        raise StoreError(
            f"{shown} is a backup of format {int(first_line[1])}, and this release reads format {VERSION}: "
            "restore it with the release that wrote it, or a newer one"
        )
    end = file.seek(0, os.SEEK_END) - _DIGEST_BYTES
    digest = hashlib.sha256()
    for block in _blocks(file, 0, end):
        digest.update(block)
    if file.read() != digest.digest():
        raise StoreError(f"{shown} is cut short or damaged: its checksum does not match")
    contents = _contents(_blocks(file, first_line.end(), end), shown)
    return next(contents), contents


def _blocks(file: IO[bytes], start: int, end: int) -> Iterator[bytes]:
    file.seek(start)
    for position in range(start, end, BLOCK_BYTES):
        yield file.read(min(BLOCK_BYTES, end - position))


def _contents(blocks: Iterator[bytes], shown: str) -> Iterator[Any]:
    try:
        values = _values(blocks)
        yield Header.model_validate(next(values, None))
        yield from map(_as_piece, values)
    except (ValueError, zlib.error, msgpack.UnpackException) as error:
        raise StoreError(f"{shown} has the right checksum, but does not hold a world") from error


def _values(blocks: Iterator[bytes]) -> Iterator[object]:
    decompressor = zlib.decompressobj()
    unpacker = msgpack.Unpacker(max_buffer_size=MAX_PIECE_BYTES, max_array_len=BLOCK_BYTES, max_map_len=64)
    fed = used = 0
    for block in blocks:
        while plain := decompressor.decompress(block, BLOCK_BYTES):
            block = decompressor.unconsumed_tail
            fed += len(plain)
            unpacker.feed(plain)
            for value in unpacker:
                used = unpacker.tell()
                yield value
    if not decompressor.eof or used != fed:
        raise ValueError("it ends too soon")


def _as_piece(value: Any) -> Piece:
    match value:
        case [bytes(), str(kind), int() | None, [_, *_] as items] if all(_fits(kind, each) for each in items):
            return Piece(*value)
    raise ValueError("not a piece")


def _fits(kind: str, item: object) -> bool:
    if not isinstance(item, list) or not all(isinstance(word, bytes) for word in item):
        return False
    if kind == "stream":
        return len(item) % 2 == 1
    return len(item) == {"string": 1, "set": 1, "list": 1, "hash": 2, "zset": 2}.get(kind)
