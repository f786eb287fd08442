"""A world as it stood at one moment, in a scratch Redis that nobody else writes to.

A scan of a live world tears: an entity that moves meanwhile is met twice, or never. So the live server is
asked for the dump that it would give a new replica, which it takes between two scripts.
"""

import contextlib
import secrets
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path
from typing import IO, Any

import redis

from store.client.connections import BlockingConnection
from store.errors import StoreError
from store.local.process_group import ProcessGroup
from store.local.saved_world import LOG_FOLDER, Parts, SavedWorld, write_log
from store.local.server import LocalRedis

# A server that is preparing a dump sends a newline every second.
SILENCE_LIMIT_S = 60
LOAD_LIMIT_S = 3600
POLL_S = 0.02
BLOCK_BYTES = 1 << 20
MAX_LINE_BYTES = 4096
# Redis refuses a dump that uses more databases than it has itself.
MOST_DATABASES = 1024

_SCRATCH_NAME = "tessera-snapshot-"


@contextlib.contextmanager
def open_snapshot(live: redis.Redis, program: Path) -> Iterator[BlockingConnection]:
    """A copy of a running Redis. The original is only read."""
    with _Scratch(program) as scratch:
        with (scratch.folder / "dump.rdb").open("wb") as dump:
            download(live, dump)
        database = live.connection_pool.connection_kwargs.get("db", 0)
        yield scratch.start(database, "--appendonly", "no")


@contextlib.contextmanager
def open_empty(program: Path) -> Iterator[str]:
    """The URL of a scratch Redis that saves nothing."""
    with _Scratch(program) as scratch:
        scratch.start(0, "--appendonly", "no")
        yield LocalRedis(scratch.folder.parent).url


@contextlib.contextmanager
def replace_saved_files(data: Path, program: Path) -> Iterator[BlockingConnection]:
    """An empty Redis. If the block ends well, its files replace those of the stopped private Redis."""
    LocalRedis(data).prepare_folder()
    for left in data.glob(f"{_SCRATCH_NAME}*"):  # by a power cut
        shutil.rmtree(left, ignore_errors=True)
    with _Scratch(program, data) as scratch:
        # The log is synced when it is copied.
        yield scratch.start(0, "--auto-aof-rewrite-percentage", "0", "--appendfsync", "no")
        scratch.stop()
        SavedWorld(data).replace(SavedWorld(scratch.folder.parent).parts())


@contextlib.contextmanager
def open_saved(saved: SavedWorld, program: Path) -> Iterator[BlockingConnection]:
    """A copy of what a stopped private Redis would find at its next start. Raises DamagedLog."""
    parts = saved.parts()
    with contextlib.ExitStack() as held:
        try:
            copy = held.enter_context(open_log(parts, program))
        except _Exited as error:
            raise saved.blame(error.last_words) or error from None
        yield copy


@contextlib.contextmanager
def open_log(parts: Parts, program: Path) -> Iterator[BlockingConnection]:
    """What a Redis makes of a copy of a log."""
    with _Scratch(program) as scratch:
        if parts:
            write_log(scratch.folder.parent / LOG_FOLDER, parts, is_durable=False)
        yield scratch.start(0, "--auto-aof-rewrite-percentage", "0", "--appendfsync", "no")


def download(live: redis.Redis, dump: IO[bytes]) -> None:
    """Write the whole server, in RDB format."""
    pool: Any = live.connection_pool
    connection = pool.connection_class(**pool.connection_kwargs)
    try:
        connection.connect()
        # The dump may skip the server's disk, and no stream of later writes is wanted.
        connection.send_command("REPLCONF", "capa", "eof", "rdb-only", "1")
        connection.read_response()
        connection.send_command("SYNC")
        # redis-py has no public way to read a reply that is not in Redis's own protocol.
        connection._sock.settimeout(SILENCE_LIMIT_S)
        with connection._sock.makefile("rb") as stream:
            _receive(stream, dump)
    except redis.ResponseError as error:
        raise _refused(str(error)) from error
    except (redis.RedisError, OSError) as error:
        raise StoreError(f"cannot take a snapshot of Redis: {error}") from error
    finally:
        connection.disconnect()


def _refused(reason: str) -> StoreError:
    return StoreError(f"this Redis will not give a snapshot, which takes SYNC and REPLCONF: {reason}")


def _receive(stream: BufferedReader, dump: IO[bytes]) -> None:
    while (line := stream.readline(MAX_LINE_BYTES)) == b"\n":
        pass
    header = line.strip()
    if header.startswith(b"$EOF:"):
        _copy_until(header.removeprefix(b"$EOF:"), stream, dump)
    elif header.startswith(b"$") and header[1:].isdigit():
        left = int(header[1:])
        while left:
            left -= dump.write(_read_some(stream, min(left, BLOCK_BYTES)))
    elif line:
        raise _refused(header.removeprefix(b"-").decode(errors="replace"))
    else:
        raise ConnectionError("the server hung up before it began")


def _copy_until(mark: bytes, stream: BufferedReader, dump: IO[bytes]) -> None:
    held = b""
    while held != mark:
        received = held + _read_some(stream, BLOCK_BYTES)
        dump.write(received[: -len(mark)])
        held = received[-len(mark) :]


def _read_some(stream: BufferedReader, most: int) -> bytes:
    if block := stream.read1(most):
        return block
    raise ConnectionError("the server hung up halfway")


class _Scratch:
    """A private folder and a Redis in it. Neither outlives the block, or this process."""

    def __init__(self, program: Path, parent: Path | None = None) -> None:
        self._program = program
        self._root = Path(parent or tempfile.gettempdir(), _SCRATCH_NAME + secrets.token_hex(8))
        self._local = LocalRedis(self._root)
        self._cleanup = contextlib.ExitStack()
        self.folder = self._root / "redis"

    def __enter__(self) -> "_Scratch":
        self._group = ProcessGroup(remove=self._local.paths())
        try:
            self._command = self._local.command(self._program)
        except BaseException:
            self._group.close()
            raise
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        try:
            self.stop()
        finally:
            self._group.close()
        if isinstance(error, OSError | redis.RedisError):
            raise StoreError(f"cannot work on a copy of the world in {self._root.parent}: {error}") from error

    def start(self, database: int, *options: str) -> BlockingConnection:
        server = self._group.spawn(
            [*self._command, *options, "--databases", str(max(database + 1, MOST_DATABASES))],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self._cleanup.callback(server.wait)
        self._cleanup.callback(server.kill)
        deadline = time.monotonic() + LOAD_LIMIT_S
        while not self._local.is_ready():
            if server.poll() is not None:
                raise _Exited(self._program, self._local.last_words())
            if time.monotonic() > deadline:
                raise StoreError(f"a scratch Redis did not load the world within {LOAD_LIMIT_S} s")
            time.sleep(POLL_S)
        connection = BlockingConnection(f"{self._local.url}?db={database}")
        self._cleanup.callback(connection.close)
        return connection

    def stop(self) -> None:
        self._cleanup.close()


class _Exited(StoreError):
    def __init__(self, program: Path, last_words: str) -> None:
        self.last_words = last_words
        if "RDB format version" in last_words:
            super().__init__(
                f"{program} is too old for this world's data ({last_words}): "
                "put a Redis as new as the world's first on PATH"
            )
        else:
            reason = last_words or "it exited without a word"
            super().__init__(f"{program} cannot load the world's data: {reason}")
