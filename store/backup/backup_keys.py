"""Turns a world's keys into the pieces of a backup, and pieces into commands. It goes by type alone."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import redis

from store.backup.backup_file import Piece
from store.batches import batches
from store.client.world_client import prefix_of
from store.errors import StoreError
from store.keys import KEY_PREFIX, without_prefix
from store.limits import MAX_PIECE_ITEMS

Command = tuple[str | bytes | int, ...]

PREFIX = KEY_PREFIX.encode()
# Keys whose names begin so are no part of the world: see staging.py and live_copy.py.
STAGING = b"staging:"
TEMPORARY = (STAGING, b"snapshot:")
KEYS_AT_ONCE = 200

_READ: dict[str, Command] = {
    "string": ("GET",),
    "hash": ("HGETALL",),
    "set": ("SMEMBERS",),
    "zset": ("ZRANGE", 0, -1, "WITHSCORES"),
    "list": ("LRANGE", 0, -1),
    "stream": ("XRANGE", "-", "+"),
}
_ADD = {"string": "SET", "hash": "HSET", "set": "SADD", "zset": "ZADD", "list": "RPUSH"}


def scan(client: redis.Redis, start: str = "") -> Iterator[bytes]:
    """The world's keys whose names begin so. One may come twice."""
    keys = client.scan_iter(match=f"{prefix_of(client)}{start}*", count=5 * KEYS_AT_ONCE)
    return (key for key in keys if not without_prefix(key).startswith(TEMPORARY))


def holds_world(client: redis.Redis) -> bool:
    """Also one that has lost its own key."""
    return bool(client.exists(*(prefix_of(client) + name for name in ("world", "games", "names"))))


def read_pieces(copy: redis.Redis, is_wanted: Callable[[bytes], bool] = bool) -> Iterator[Piece]:
    """A world that nobody writes to, but for the list of who is running. `is_wanted` takes a name."""
    keys = set(scan(copy)) - {f"{prefix_of(copy)}processes".encode(), *scan(copy, "process:")}
    for batch in batches(sorted(key for key in keys if is_wanted(without_prefix(key))), KEYS_AT_ONCE):
        # The expiry first: a key that expires in between is then left out, not kept for ever.
        facts = execute(copy, [(command, key) for key in batch for command in ("PEXPIRETIME", "TYPE")])
        found = [
            (key, expiry, kind.decode())
            for key, expiry, kind in zip(batch, facts[::2], facts[1::2], strict=True)
            if kind != b"none"
        ]
        replies = iter(execute(copy, [each for key, _, kind in found for each in _reads(key, kind)]))
        for key, expiry, kind in found:
            for items in batches(_items(kind, replies), MAX_PIECE_ITEMS):
                yield Piece(without_prefix(key), kind, expiry if expiry >= 0 else None, items)


def write_pieces(scratch: redis.Redis, pieces: Iterable[Piece]) -> None:
    """Not in one step, so only for an empty Redis that nobody else uses."""
    prefix = prefix_of(scratch).encode()
    for batch in batches(pieces, KEYS_AT_ONCE):
        execute(scratch, [command for piece in batch for command in commands_for(piece, prefix)])


def commands_for(piece: Piece, prefix: bytes) -> Iterator[Command]:
    key = prefix + piece.name
    if piece.kind != "stream":
        yield (_ADD[piece.kind], key, *chain.from_iterable(piece.items))
    else:
        for entry_id, *fields in piece.items:
            if fields:
                yield ("XADD", key, entry_id, *fields)
            else:
                # The only way to make a stream that has no entries.
                yield ("XGROUP", "CREATE", key, "restoring", "$", "MKSTREAM")
                yield ("XGROUP", "DESTROY", key, "restoring")
                yield ("XSETID", key, entry_id)
    if piece.expires_at_ms is not None:
        yield ("PEXPIREAT", key, piece.expires_at_ms)


def require_known_type(key: bytes, kind: str) -> None:
    if kind not in _READ:
        raise StoreError(f"the key {key!r} is a {kind}, which is no part of a world: remove it")


def _reads(key: bytes, kind: str) -> Iterator[Command]:
    require_known_type(key, kind)
    command, *options = _READ[kind]
    yield (command, key, *options)
    if kind == "stream":
        yield ("XINFO", "STREAM", key)


def _items(kind: str, replies: Iterator[Any]) -> list[list[bytes]]:
    reply = next(replies)
    if kind == "string":
        return [] if reply is None else [[reply]]
    if kind != "stream":
        return items_in(kind, reply)
    if isinstance(about := next(replies), redis.ResponseError):  # It has just expired.
        return []
    last_id = about[about.index(b"last-generated-id") + 1]
    return [*([entry_id, *fields] for entry_id, fields in reply), [last_id]]


def items_in(kind: str, words: list[bytes]) -> list[list[bytes]]:
    """Takes what Redis gives for any type but a stream."""
    match kind:
        case "hash":
            return [list(pair) for pair in zip(words[::2], words[1::2], strict=True)]
        case "zset":
            return [list(pair) for pair in zip(words[1::2], words[::2], strict=True)]
        case _:
            return [[each] for each in words]


def execute(client: redis.Redis, commands: list[Command]) -> list[Any]:
    """Replies as Redis gives them: redis-py would merge the fields of an entry that share a name."""
    pipeline: Any = client.pipeline(transaction=False)
    pipeline.response_callbacks = {}
    for command in commands:
        pipeline.execute_command(*command)
    replies: list[Any] = pipeline.execute(raise_on_error=False)
    for reply in replies:
        if isinstance(reply, redis.ResponseError) and "no such key" not in str(reply):
            raise reply
    return replies
