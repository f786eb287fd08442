"""Finds the damage in a world's keys that can be seen without knowing its games.

Only for a copy of a world: it must hold still, and a script's unfinished writes are finished in it first.
"""

from collections.abc import Iterator
from itertools import groupby

import redis

from store import world
from store.backup_keys import read_pieces
from store.connections import BlockingConnection
from store.errors import Damaged
from store.index_checks import Indexes
from store.mending import Flaw
from store.record_checks import Key, check_key, check_world_key


def read_keys(copy: redis.Redis) -> Iterator[Key]:
    for (name, kind), pieces in groupby(read_pieces(copy), lambda piece: (piece.name, piece.kind)):
        yield Key(name, kind, [item for piece in pieces for item in piece.items])


def find_flaws(copy: BlockingConnection, backup: redis.Redis | None = None) -> list[Flaw]:
    """A mend may take what it needs from `backup`."""
    if isinstance(reply := copy.send(world.open_world()), Damaged) and reply.kind == "unfinished":
        copy.attempt(world.open_world())
    flaws, indexes = [*check_world_key(copy.client, backup)], Indexes()
    for key in read_keys(copy.client):
        flaws += check_key(key, copy.client, backup)
        indexes.add(key)
    return [*flaws, *indexes.flaws()]
