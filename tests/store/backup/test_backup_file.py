import hashlib
import io
import random
import zlib

import msgpack
import pytest

from store.backup import backup_file
from store.backup.backup_file import BLOCK_BYTES, Header, Piece
from store.errors import StoreError

HEADER = Header(world_format=1, taken_at_s=1)
PIECES = [Piece(b"world", "hash", None, [[b"format", b"1"]]), Piece(b"s", "stream", 5, [[b"0-1"]])]


def written(pieces):
    backup_file.write(file := io.BytesIO(), HEADER, pieces)
    return file.getvalue()


def read(content):
    header, pieces = backup_file.read(io.BytesIO(content), "it")
    return header, list(pieces)


def signed(body):
    content = b"tessera-backup 1\n" + body
    return content + hashlib.sha256(content).digest()


def test_pieces_that_span_blocks_come_back():
    values = [random.Random(1).randbytes(BLOCK_BYTES + 1), bytes(3 * BLOCK_BYTES)]
    pieces = [*PIECES, *(Piece(b"k", "string", None, [[value]]) for value in values)]
    assert read(written(pieces)) == (HEADER, pieces)


def test_every_cut_every_flipped_bit_and_a_tail_are_refused():
    good = written(PIECES)
    cuts = [good[:end] for end in range(len(good))]
    number = int.from_bytes(good)
    flips = [(number ^ 1 << bit).to_bytes(len(good)) for bit in range(8 * len(good))]
    for content in (*cuts, *flips, good + b"\n"):
        with pytest.raises(StoreError):
            backup_file.read(io.BytesIO(content), "it")


@pytest.mark.parametrize(
    "rest",
    [
        *map(
            msgpack.packb,
            [
                7,
                [b"k", "hash", None, []],
                [b"k", "hash", None, [[b"field"]]],
                [b"k", "module", None, [[b"v"]]],
                [b"k", "string", "soon", [[b"v"]]],
                [b"k", "stream", None, [[b"0-1", b"field"]]],
                ["k", "string", None, [[b"v"]]],
            ],
        ),
        msgpack.packb(PIECES[0])[:-1],
        b"\x91" * 5000,
        b"\xdd\xff\xff\xff\xff",
    ],
    ids=lambda rest: rest[:20].hex(),
)
def test_a_right_checksum_does_not_excuse_wrong_contents(rest):
    with pytest.raises(StoreError, match="does not hold a world"):
        read(signed(zlib.compress(msgpack.packb(HEADER.model_dump()) + rest)))


@pytest.mark.parametrize("body", [b"", b"not zlib", zlib.compress(b""), zlib.compress(b"\x80")])
def test_a_header_is_required(body):
    with pytest.raises(StoreError, match="does not hold a world"):
        read(signed(body))
