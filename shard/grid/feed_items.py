"""What grid shards send each other about ghosts. Masks are of a zone's parts."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, get_args

import msgpack

from shard.grid.zone_ids import Chunk


class Subscribe(NamedTuple):
    """It replaces the sender's subscription to the zone. With no parts, it ends it."""

    zone: str
    parts: int
    missing: int
    """Those to send whole, even if they have been before."""
    near: Sequence[Chunk]
    """Chunks of the sender's by this zone that have a player, or are about to."""


class GhostUpdate(NamedTuple):
    zone: str
    whole: int
    """The parts that come whole in these records."""
    records: bytes


class Unsubscribed(NamedTuple):
    """The sender has forgotten the subscription, as when it gives the zone up."""

    zone: str


Item = Subscribe | GhostUpdate | Unsubscribed
_KINDS = get_args(Item)


def encode(items: Iterable[Item]) -> bytes:
    return msgpack.packb([(_KINDS.index(type(item)), item) for item in items])


def decode(body: bytes) -> Iterator[Item]:
    return (_KINDS[kind](*fields) for kind, fields in msgpack.unpackb(body))
