"""Finds the damage in a world's keys that can be seen without knowing its games.

Only for a copy of a world: it must hold still, and a script's unfinished writes are finished in it first.
"""

from collections.abc import Iterator
from itertools import groupby

import redis

from store.backup.backup_keys import read_pieces
from store.client.connections import BlockingConnection
from store.errors import Damaged
from store.world import identity
from store.world.checks.groups import GroupIndexes
from store.world.checks.indexes import Indexes
from store.world.checks.records import Key, check_key, check_world_key
from store.world.checks.repair import Defect


def read_keys(copy: redis.Redis) -> Iterator[Key]:
    for (name, kind), pieces in groupby(read_pieces(copy), lambda piece: (piece.name, piece.kind)):
        yield Key(name, kind, [item for piece in pieces for item in piece.items])


def find_defects(copy: BlockingConnection, backup: redis.Redis | None = None) -> list[Defect]:
    """A repair may take what it needs from `backup`."""
    if isinstance(reply := copy.send(identity.open_world()), Damaged) and reply.kind == "unfinished":
        copy.attempt(identity.open_world())
    defects, indexes, groups = [*check_world_key(copy.client, backup)], Indexes(), GroupIndexes(copy.client)
    for key in read_keys(copy.client):
        defects += check_key(key, copy.client, backup)
        indexes.add(key)
        groups.add(key)
    return [*defects, *indexes.defects(), *groups.defects()]
