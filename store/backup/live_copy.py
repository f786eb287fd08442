"""Copies a world at one moment while it is being played, with ordinary commands and in small steps.

A scan alone would tear: an entity that moves meanwhile is met twice, or never. So while a copy is being
made, each script logs which keys and members it has changed, and those are read again. The copy is the world
as it stood when one read reached the end of that log, with nothing else left to read.

Each copy has a log of its own, which expires unless it is renewed.
"""

import contextlib
import secrets
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import redis
from redis.exceptions import NoScriptError

from store import limits
from store.backup.backup_file import Piece
from store.backup.backup_keys import (
    KEYS_AT_ONCE,
    PREFIX,
    TEMPORARY,
    Command,
    commands_for,
    execute,
    items_in,
    require_known_type,
    write_pieces,
)
from store.batches import batches
from store.client.addresses import explain
from store.client.requests import Request, request
from store.client.world_client import prefix_of
from store.errors import Refused, StoreError
from store.keys import without_prefix
from store.world import identity, presence

T = TypeVar("T")

# From the end of the scan. It takes a few reads, unless the world writes faster than this machine reads.
CATCH_UP_TIMEOUT_S = 300
RENEW_S = limits.SNAPSHOT_LEASE_MS / 1000 / 10

_REMOVE = {"hash": "HDEL", "set": "SREM", "zset": "ZREM"}


class Page(NamedTuple):
    """Part of a key, as it is now."""

    name: bytes
    kind: bytes
    expires_at_ms: int
    """Negative for never."""
    is_first: int | None
    """It replaces all that was read of the key before."""
    cursor: bytes | None
    """Where the next page starts."""
    words: list[Any]
    removed: list[bytes]
    first_id: bytes | None
    last_id: bytes | None
    """Both are a stream's."""


def copy_world(live: redis.Redis, scratch: redis.Redis) -> None:
    """`scratch` must be empty."""
    with contextlib.closing(_Source(live)) as source:
        copier = _Copier(source, scratch)
        try:
            if copier.lease("open"):
                copier.copy_while_played()
            else:
                copier.copy_while_still()
        except Refused:
            raise _failure(
                "the world was replaced meanwhile, or this command stood still for too long"
            ) from None
        finally:
            with contextlib.suppress(StoreError):
                copier.lease("close")
    copier.finish()


def _failure(reason: str) -> StoreError:
    return StoreError(f"cannot take a snapshot of the world: {reason}")


class _Source:
    """One connection, since a scan's cursor means nothing to a server that has restarted or taken over."""

    def __init__(self, live: redis.Redis) -> None:
        self._live: Any = live
        self._pool: Any = live.connection_pool
        self._prefix = prefix_of(live)
        with self._failing():
            self._connection: Any = self._pool.get_connection()

    def call(self, request: Request[T]) -> T:
        with self._failing():
            try:
                reply = self._send(request.command(with_source=False, prefix=self._prefix))
            except NoScriptError:
                reply = self._send(request.command(with_source=True, prefix=self._prefix))
        if isinstance(result := request.read(reply), Refused):
            raise result
        return result

    def scan(self) -> Iterator[list[bytes]]:
        """Names. One may come twice."""
        cursor = None
        while cursor != b"0":
            with self._failing():
                cursor, keys = self._send(
                    ("SCAN", cursor or 0, "MATCH", f"{self._prefix}*", "COUNT", 5 * KEYS_AT_ONCE)
                )
            yield [name for name in map(without_prefix, keys) if not name.startswith(TEMPORARY)]

    def is_run_by_old_release(self) -> bool:
        with self._failing():
            ids = self._live.smembers(f"{self._prefix}processes") if identity.peek(self._live).is_old else ()
            keys = (b"%sprocess:%s" % (self._prefix.encode(), each) for each in ids)
            return any(self._live.pttl(key) > presence.REMEMBERED_MS for key in keys)

    def close(self) -> None:
        self._pool.release(self._connection)

    def _send(self, command: Command) -> Any:
        self._connection.send_command(*command)
        return self._connection.read_response()

    @contextlib.contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except (redis.RedisError, OSError) as error:
            raise _failure(explain(error)) from error


@dataclass
class _Stream:
    """Held here until the end, since its entries are not read in the order in which Redis takes them."""

    latest: Page
    entries: dict[bytes, list[bytes]] = field(default_factory=dict)

    def pieces(self) -> Iterator[Piece]:
        first_id, last_id = self.latest.first_id, self.latest.last_id
        kept = [id_ for id_ in self.entries if first_id and _order(id_) >= _order(first_id)]
        items = [*([id_, *self.entries[id_]] for id_ in sorted(kept, key=_order)), [last_id or b"0-0"]]
        return _pieces(self.latest, items)


class _Copier:
    def __init__(self, source: _Source, scratch: redis.Redis) -> None:
        self._source, self._scratch = source, scratch
        self._id, self._position = secrets.token_hex(8), b"0-1"
        self._renewed_at = 0.0
        # By name: the type and the cursor of a key's next page, or nothing for its first.
        self._wanted: dict[bytes, tuple[bytes, ...]] = {}
        self._streams: dict[bytes, _Stream] = {}

    def lease(self, step: str) -> bool:
        """Returns whether the world's scripts keep a log."""
        self._renewed_at = time.monotonic()
        return self._source.call(
            request("lease_snapshot", bool, step=step, id=self._id, position=self._position)
        )

    def copy_while_played(self) -> None:
        for _ in self._copy_keys():
            self._copy_changes()
        deadline = time.monotonic() + CATCH_UP_TIMEOUT_S
        while not self._copy_changes() or self._wanted:
            if time.monotonic() > deadline:
                raise _failure("it changes faster than it can be read: run this on a machine nearer to Redis")
            self._copy_pages()

    def copy_while_still(self) -> None:
        """For a world of the first format, or one whose own key is damaged: none of our servers runs it."""
        if self._source.is_run_by_old_release():
            raise _failure(
                "it is running under release 0.1.0: stop its servers, or use that release's command"
            )
        before = self._read_traces()
        for _ in self._copy_keys():
            pass
        if self._read_traces() != before:
            raise _failure("something has used it meanwhile, so try again")

    def finish(self) -> None:
        write_pieces(self._scratch, (piece for each in self._streams.values() for piece in each.pieces()))
        if self._scratch.type(PREFIX + b"world") == b"hash":
            self._scratch.hdel(PREFIX + b"world", "snapshots")

    def _read_traces(self) -> list[Any]:
        """What any use of the world changes."""
        pages = (page for name in (b"world", b"admin-log") for page in self._read_pages([(name,)]))
        return [sorted(items_in(page.kind.decode(), page.words)) for page in pages if page.kind != b"stream"]

    def _copy_keys(self) -> Iterator[None]:
        """Yields after each step."""
        for names in self._source.scan():
            self._wanted |= dict.fromkeys(names, ())
            self._copy_pages()
            yield
            while self._wanted:
                self._copy_pages()
                yield

    def _copy_pages(self) -> None:
        if wanted := [(name, *rest) for name, rest in islice(self._wanted.items(), KEYS_AT_ONCE)]:
            self._store(self._read_pages(wanted), is_continued=True)

    def _read_pages(self, wanted: list[tuple[bytes, ...]]) -> list[Page]:
        return self._source.call(
            request("read_pages", lambda pages: [Page(*each) for each in pages], wanted=wanted)
        )

    def _copy_changes(self) -> bool:
        """Returns whether it has reached the end of the log."""
        if time.monotonic() - self._renewed_at > RENEW_S:
            self.lease("renew")
        reading: Request[list[Any]] = request("read_changes", list, id=self._id, position=self._position)
        pages, self._position, is_at_end = self._source.call(reading)
        self._store([Page(*each) for each in pages], is_continued=False)
        return bool(is_at_end)

    def _store(self, pages: list[Page], *, is_continued: bool) -> None:
        """Without `is_continued`, a page that is not a key's first holds changed members, and no cursor."""
        replaced = [PREFIX + page.name for page in pages if page.is_first]
        # All were read at one moment, so their order does not matter.
        commands: list[Command] = [("UNLINK", *replaced)] if replaced else []
        for page in pages:
            if page.cursor:
                self._wanted[page.name] = page.kind, page.cursor
            elif page.is_first or is_continued:
                self._wanted.pop(page.name, None)
            if page.is_first:
                self._streams.pop(page.name, None)
            if page.kind == b"stream":
                stream = self._streams.setdefault(page.name, _Stream(page))
                stream.latest = page
                stream.entries.update(page.words)
            elif not (page.is_first or self._scratch.type(PREFIX + page.name) in (page.kind, b"none")):
                self._wanted[page.name] = ()  # A key of another type has replaced it.
            elif page.kind != b"none":
                commands += _commands(page)
        execute(self._scratch, commands)


def _commands(page: Page) -> Iterator[Command]:
    require_known_type(page.name, kind := page.kind.decode())
    if page.removed:
        yield (_REMOVE[kind], PREFIX + page.name, *page.removed)
    for piece in _pieces(page, items_in(kind, page.words)):
        yield from commands_for(piece, PREFIX)


def _pieces(page: Page, items: list[list[bytes]]) -> Iterator[Piece]:
    kind: Any = page.kind.decode()
    expires_at_ms = page.expires_at_ms if page.expires_at_ms >= 0 else None
    return (Piece(page.name, kind, expires_at_ms, some) for some in batches(items, limits.MAX_PIECE_ITEMS))


def _order(entry_id: bytes) -> list[int]:
    return [*map(int, entry_id.split(b"-"))]
