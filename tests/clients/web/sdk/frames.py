"""Frames from the server's own codecs."""

from functools import cache

from protocol import isles
from protocol.greed import FIELDS
from protocol.packing import frame, varint
from protocol.session import ServerFrame, Welcome
from protocol.view import Op
from shard.games.greed import content as greed_content
from shard.games.greed.content.catalog import encode_catalog
from shard.games.isles import content as isles_content

WELCOME = Welcome(1, "Ada", 1, "k").encode()
# Handle 0 is id 1 at (5, 7), with no fields.
OWN_MECH = bytes([Op.ENTER, 0, 1, 5, 7, 0])


@cache
def catalog(game):
    if game == "greed":
        return frame(ServerFrame.CATALOG, encode_catalog(greed_content.load_content(), 256, 100))
    return frame(ServerFrame.CATALOG, isles.encode(isles_content.catalog_of(isles_content.load_content())))


def snapshot(last=0, outcomes=(), operations=OWN_MECH):
    header = varint(1) + varint(last) + varint(int.from_bytes(bytes(outcomes)))
    return frame(ServerFrame.SNAPSHOT, header + operations)


def view(operations):
    return frame(ServerFrame.VIEW, operations)


def update(handle, **values):
    given = sorted((field.number, values[field.name]) for field in FIELDS if field.name in values)
    mask = sum(1 << number for number, _ in given)
    return view(bytes([Op.UPDATE]) + b"".join(map(varint, [handle, mask, *(value for _, value in given)])))


def result(number, outcome):
    return view(bytes([Op.RESULT]) + varint(number) + bytes([outcome]))


def notice(packed):
    return view(bytes([Op.NOTICE]) + varint(len(packed)) + packed)


def joined(game):
    return WELCOME + catalog(game) + snapshot()
