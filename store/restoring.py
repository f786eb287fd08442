"""Writes a backup's pieces into a Redis.

The first write leaves the world's key with a format that no server opens, and the last one puts the real
key in its place. So a restore that stops halfway leaves nothing that could be played.
"""

import secrets
from collections.abc import Iterable
from typing import Any

import redis

from store import presence, world
from store.addresses import explain
from store.backup_file import Piece
from store.backup_keys import KEYS_AT_ONCE, PREFIX, Command, batches, commands_for, scan
from store.connections import BlockingConnection
from store.errors import StoreError
from store.requests import KEY_PREFIX, WORLD_KEY

# A login needs `games`, and every other entrance `world`.
LAST_KEYS = (b"world", b"games")
COMMANDS_AT_ONCE = 500
MAX_NAMED_PROCESSES = 5

_PROCESSES_KEY = f"{KEY_PREFIX}processes"


def restore(connection: BlockingConnection, pieces: Iterable[Piece], *, overwrite: bool) -> None:
    mark = secrets.token_hex(8).encode()
    try:
        _begin(connection, mark, overwrite)
    except redis.RedisError as error:
        raise StoreError(f"cannot begin to restore: {explain(error)}") from error
    try:
        _replace(connection.client, mark, pieces)
    except redis.RedisError as error:
        reason = "Redis is out of memory" if isinstance(error, redis.OutOfMemoryError) else explain(error)
        raise StoreError(
            f"the restore stopped halfway ({reason[-200:]}), and no server will open this world: "
            "mend that, and restore again with --overwrite"
        ) from error


def _begin(connection: BlockingConnection, mark: bytes, overwrite: bool) -> None:
    client: Any = connection.client
    with client.pipeline() as transaction:
        transaction.watch(WORLD_KEY, _PROCESSES_KEY)
        _refuse_if_running(connection)
        if not overwrite and next(scan(client), None) is not None:
            raise StoreError("this Redis already holds a world, or part of one: --overwrite replaces it")
        transaction.multi()
        transaction.delete(*(PREFIX + name for name in LAST_KEYS))
        transaction.hset(WORLD_KEY, mapping={"format": world.RESTORING, "restorer": mark})
        try:
            transaction.execute()
        except redis.WatchError:
            raise StoreError("something else is using this world: stop it, and restore again") from None


def _refuse_if_running(connection: BlockingConnection) -> None:
    # Processes belong to no one game.
    found = connection.call(presence.overview(""))
    if running := [*found.processes, *found.ops]:
        names = [process.id for process in running[:MAX_NAMED_PROCESSES]]
        more = ", ..." if len(running) > len(names) else ""
        raise StoreError(
            f"this world is running ({', '.join(names)}{more}): stop all but Redis, and restore again. "
            "A process that was killed counts as running for a few seconds"
        )


def _replace(client: redis.Redis, mark: bytes, pieces: Iterable[Piece]) -> None:
    for keys in batches((key for key in scan(client) if key != WORLD_KEY.encode()), KEYS_AT_ONCE):
        _write(client, mark, [("UNLINK", *keys)])
    last: list[Command] = [("DEL", WORLD_KEY)]
    waiting: list[Command] = []
    for piece in pieces:
        (last if piece.name in LAST_KEYS else waiting).extend(commands_for(piece))
        if len(waiting) >= COMMANDS_AT_ONCE:
            _write(client, mark, waiting)
            waiting = []
    _write(client, mark, waiting)
    last.append(("HSET", WORLD_KEY, "secret", secrets.token_bytes(world.SECRET_BYTES).hex()))
    # As after a failover: a new epoch, in which no shard that the backup lists is alive.
    last.append(
        world.check_server(f"restored:{mark.decode()}", secrets.token_bytes).command(with_source=True)
    )
    _write(client, mark, last)


def _write(client: Any, mark: bytes, commands: list[Command]) -> None:
    with client.pipeline() as transaction:
        transaction.watch(WORLD_KEY)
        if transaction.hget(WORLD_KEY, "restorer") != mark:
            raise StoreError("another restore has taken this world over, or Redis has lost this one's work")
        transaction.multi()
        for command in commands:
            transaction.execute_command(*command)
        transaction.execute()
