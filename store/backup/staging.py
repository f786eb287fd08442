"""Replaces the world in a Redis so that one whole world is there at every instant.

The new keys are written under a prefix of their own, which nothing else reads, and one script then swaps
them in. One run at a time owns that prefix, and begins by removing what an earlier one left there.
"""

import contextlib
import secrets
import threading
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import redis

from store.backup.backup_file import Piece
from store.backup.backup_keys import STAGING, TEMPORARY, Command, commands_for
from store.batches import batches
from store.client.addresses import explain
from store.client.requests import ignore, read_lua, request
from store.client.world_client import prefix_of
from store.errors import Refused, StoreError
from store.keys import script_keys
from store.world import presence

COMMANDS_AT_ONCE = 500
# A run that has been silent for this long may be taken over by one that waits.
LEASE_MS = 5000
SWAP_TIMEOUT_S = 300
MAX_NAMED_PROCESSES = 5

_LOST = "another run has taken over, or Redis has lost this one's work"


class WorldRunning(StoreError):
    def __init__(self, processes: list[bytes]) -> None:
        ids = sorted(each.decode(errors="replace").partition(":")[2] for each in processes)
        more = ["..."] if len(ids) > MAX_NAMED_PROCESSES else []
        super().__init__(f"this world is running ({', '.join(ids[:MAX_NAMED_PROCESSES] + more)})")


class Overtaken(StoreError):
    """Something else has used the world or the staged keys. Nothing was swapped."""


class SwapUnanswered(StoreError):
    """Either world may be there, whole."""


def staging_key(client: redis.Redis, name: bytes) -> bytes:
    return prefix_of(client).encode() + STAGING + name


class Staging:
    def __init__(self, client: redis.Redis, only_format: int | None) -> None:
        self._client: Any = client
        self._staged, self._owner_key = staging_key(client, b"key:"), staging_key(client, b"owner")
        self._mark = secrets.token_hex(8)
        # The owner's key counts the writes too, so a Redis that has lost some is noticed.
        self._writes = 0
        self._persistent: set[bytes] = set()
        self._fingerprint = self._run(
            "claim",
            owner=self._owner,
            only_format=only_format and str(only_format),
            lease_ms=LEASE_MS,
            remembered_ms=presence.REMEMBERED_MS,
        )

    def swap_in(self, pieces: Iterable[Piece]) -> None:
        for commands in batches(self._commands(pieces), COMMANDS_AT_ONCE):
            self._write(commands)
        self._run(
            "swap", owner=self._owner, fingerprint=self._fingerprint, persistent_keys=len(self._persistent)
        )

    def clear(self, *, release: bool) -> None:
        cursor = b"0"
        while (cursor := self._run("clear", mark=self._mark, cursor=cursor, release=release)) != b"0":
            pass

    @property
    def _owner(self) -> bytes:
        return f"{self._mark}:{self._writes}".encode()

    def _commands(self, pieces: Iterable[Piece]) -> Iterator[Command]:
        for piece in pieces:
            # Release 0.1.0 would back up what an interrupted run has left.
            if not piece.name.startswith(TEMPORARY):
                if piece.expires_at_ms is None:
                    self._persistent.add(piece.name)
                yield from commands_for(piece, self._staged)

    def _write(self, commands: list[Command]) -> None:
        with self._client.pipeline() as transaction:
            transaction.watch(self._owner_key)
            if transaction.get(self._owner_key) != self._owner:
                raise Overtaken(_LOST)
            self._writes += 1
            transaction.multi()
            for command in commands:
                transaction.execute_command(*command)
            transaction.set(self._owner_key, self._owner)
            try:
                transaction.execute()
            except redis.WatchError:
                raise Overtaken(_LOST) from None

    def _run(self, script: str, **arguments: object) -> Any:
        packed = request(script, ignore, **arguments, staged=self._staged).argument
        command = "EVAL", _source(script), *script_keys(prefix_of(self._client)), packed
        reply = self._send_swap(command) if script == "swap" else self._client.execute_command(*command)
        match reply:
            case [b"ok", value]:
                return value
            case [b"lost"]:
                raise Overtaken(_LOST)
            case [b"used"]:
                raise Overtaken("something has used the world meanwhile")
            case [b"running", processes]:
                raise WorldRunning(processes)
            case [b"denied", denied]:
                raise StoreError(f"this Redis user may not run {repr(denied)[2:-1]}")
        raise Refused(reply[0].decode())

    def _send_swap(self, command: Command) -> Any:
        """That of a large world takes longer than a reply may."""
        pool = self._client.connection_pool
        connection = pool.get_connection()
        try:
            connection.send_command(*command)
            connection.can_read(timeout=SWAP_TIMEOUT_S)
            return connection.read_response()
        except (redis.ConnectionError, redis.TimeoutError) as error:
            raise SwapUnanswered(f"Redis did not answer the last step ({explain(error)})") from error
        except BaseException:
            connection.disconnect()
            raise
        finally:
            pool.release(connection)


@contextlib.contextmanager
def open_staging(client: redis.Redis, only_format: int | None = None) -> Iterator[Staging]:
    """Takes over from any other run. Raises WorldRunning, and passes redis-py's errors on.

    With `only_format` it is Refused instead, as "busy"; and as "other_format" unless the world has that one.
    """
    staging, done = Staging(client, only_format), threading.Event()

    def keep_lease() -> None:
        while not done.wait(LEASE_MS / 5000):
            with contextlib.suppress(redis.RedisError):
                client.pexpire(staging_key(client, b"alive"), LEASE_MS)

    keeper = threading.Thread(target=keep_lease, name="staging-lease", daemon=True)
    keeper.start()
    try:
        staging.clear(release=False)
        yield staging
    except BaseException:
        with contextlib.suppress(StoreError, redis.RedisError):
            staging.clear(release=True)
        raise
    finally:
        done.set()
        keeper.join()


def describe_failure(error: Exception) -> str:
    if isinstance(error, redis.OutOfMemoryError):
        return "Redis is out of memory, and needs room for the old world and the new one at once"
    # redis-py quotes the command first, which may be long.
    return explain(error).rpartition(" caused error: ")[2]


@cache
def _source(script: str) -> str:
    shebang, body = read_lua(f"{script}_staging").split("\n", 1)
    return "\n".join((shebang, read_lua("staging"), body))
