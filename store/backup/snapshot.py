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
from collections.abc import Iterator, Sequence
from io import BufferedReader
from pathlib import Path
from typing import IO, Any, NamedTuple

import redis

from store.client.connections import BlockingConnection
from store.errors import StoreError
from store.local.process_group import ProcessGroup
from store.local.saved_world import LOG_FOLDER, Parts, SavedWorld, write_log
from store.local.server import LocalRedis

# A server that is preparing a dump sends a newline every second.
SILENCE_TIMEOUT_S = 60
LOAD_TIMEOUT_S = 3600
POLL_S = 0.02
BLOCK_BYTES = 1 << 20
MAX_LINE_BYTES = 4096
# Redis refuses a dump that uses more databases than it has itself.
MAX_DATABASES = 1024

_SCRATCH_NAME = "tessera-snapshot-"
_WITHOUT_LOG = ("--appendonly", "no")
# A log that is kept is synced when it is copied.
_WITH_LOG = ("--auto-aof-rewrite-percentage", "0", "--appendfsync", "no")


@contextlib.contextmanager
def open_snapshot(live: redis.Redis, program: Path) -> Iterator[BlockingConnection]:
    """A copy of a running Redis. The original is only read."""
    with _scratch_folder() as scratch:
        with (scratch.data / "redis" / "dump.rdb").open("wb") as dump:
            download(live, dump)
        with scratch.run(program, _WITHOUT_LOG, live.connection_pool.connection_kwargs.get("db", 0)) as copy:
            yield copy


@contextlib.contextmanager
def open_empty(program: Path) -> Iterator[str]:
    """The URL of a scratch Redis that saves nothing."""
    with _scratch_folder() as scratch, scratch.run(program, _WITHOUT_LOG):
        yield LocalRedis(scratch.data).url


@contextlib.contextmanager
def replace_saved_files(data: Path, program: Path) -> Iterator[BlockingConnection]:
    """An empty Redis. If the block ends well, its files replace those of the stopped private Redis."""
    LocalRedis(data).prepare_folder()
    for left in data.glob(f"{_SCRATCH_NAME}*"):  # by a power cut
        shutil.rmtree(left, ignore_errors=True)
    with _scratch_folder(data) as scratch:
        with scratch.run(program, _WITH_LOG) as empty:
            yield empty
        SavedWorld(data).replace(SavedWorld(scratch.data).parts())


@contextlib.contextmanager
def open_saved(saved: SavedWorld, program: Path) -> Iterator[BlockingConnection]:
    """A copy of what a stopped private Redis would find at its next start. Raises DamagedLog."""
    try:
        with open_log(saved.parts(), program) as copy:
            yield copy
    except _Exited as error:
        raise saved.damage_in(error.exit_reason) or error from None


@contextlib.contextmanager
def open_log(parts: Parts, program: Path) -> Iterator[BlockingConnection]:
    """What a Redis makes of a copy of a log."""
    with _scratch_folder() as scratch:
        if parts:
            write_log(scratch.data / LOG_FOLDER, parts, is_durable=False)
        with scratch.run(program, _WITH_LOG) as copy:
            yield copy


def undamaged_parts(saved: SavedWorld, program: Path) -> Parts:
    """A log up to its first damage. A command that this Redis does not know is damage too."""
    with open_log([], program) as empty:
        names: Any = empty.client.execute_command("COMMAND LIST")  # type: ignore[no-untyped-call]
    return saved.readable_parts({name.upper() for name in names})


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
        connection._sock.settimeout(SILENCE_TIMEOUT_S)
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


class _Scratch(NamedTuple):
    data: Path
    group: ProcessGroup

    @contextlib.contextmanager
    def run(self, program: Path, options: Sequence[str], database: int = 0) -> Iterator[BlockingConnection]:
        local = LocalRedis(self.data)
        command = [*local.command(program), *options, "--databases", str(max(database + 1, MAX_DATABASES))]
        server = self.group.spawn(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        deadline = time.monotonic() + LOAD_TIMEOUT_S
        while not local.is_ready():
            if server.poll() is not None:
                raise _Exited(program, local.exit_reason())
            if time.monotonic() > deadline:
                raise StoreError(f"a scratch Redis did not load the world within {LOAD_TIMEOUT_S} s")
            time.sleep(POLL_S)
        with contextlib.closing(BlockingConnection(f"{local.url}?db={database}")) as connection:
            yield connection
        server.kill()
        server.wait()


@contextlib.contextmanager
def _scratch_folder(parent: Path | None = None) -> Iterator[_Scratch]:
    """A data folder to run a Redis in. Neither outlives the block, or this process."""
    data = Path(parent or tempfile.gettempdir(), _SCRATCH_NAME + secrets.token_hex(8))
    try:
        with ProcessGroup(remove=LocalRedis(data).paths()) as group:
            LocalRedis(data).prepare_folder()
            yield _Scratch(data, group)
    except (OSError, redis.RedisError) as error:
        raise StoreError(f"cannot work on a copy of the world in {data.parent}: {error}") from error


class _Exited(StoreError):
    def __init__(self, program: Path, exit_reason: str) -> None:
        self.exit_reason = exit_reason
        if "RDB format version" in exit_reason:
            super().__init__(
                f"{program} is too old for this world's data ({exit_reason}): "
                "put a Redis as new as the world's first on PATH"
            )
        else:
            reason = exit_reason or "it exited without a word"
            super().__init__(f"{program} cannot load the world's data: {reason}")
