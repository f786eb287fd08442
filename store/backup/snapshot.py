"""A world as it stood at one moment, in a scratch Redis that nobody else writes to.

Whatever the world is named, there it is the unnamed one.
"""

import contextlib
import secrets
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import redis

from store.backup.live_copy import copy_world
from store.client.connections import BlockingConnection
from store.errors import StoreError
from store.local.process_group import ProcessGroup
from store.local.saved_world import LOG_FOLDER, Parts, SavedWorld, write_log
from store.local.server import LocalRedis

LOAD_TIMEOUT_S = 3600
POLL_S = 0.02

_SCRATCH_NAME = "tessera-snapshot-"
_WITHOUT_LOG = ("--appendonly", "no")
# A log that is kept is synced when it is copied.
_WITH_LOG = ("--auto-aof-rewrite-percentage", "0", "--appendfsync", "no")


@contextlib.contextmanager
def open_snapshot(live: redis.Redis, program: Path) -> Iterator[BlockingConnection]:
    """A copy of a world in a running Redis."""
    with _scratch_folder() as scratch, scratch.run(program, _WITHOUT_LOG) as copy:
        copy_world(live, copy.client)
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


class _Scratch(NamedTuple):
    data: Path
    group: ProcessGroup

    @contextlib.contextmanager
    def run(self, program: Path, options: Sequence[str]) -> Iterator[BlockingConnection]:
        local = LocalRedis(self.data)
        command = [*local.command(program), *options]
        server = self.group.spawn(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        deadline = time.monotonic() + LOAD_TIMEOUT_S
        while not local.is_ready():
            if server.poll() is not None:
                raise _Exited(program, local.exit_reason())
            if time.monotonic() > deadline:
                raise StoreError(f"a scratch Redis did not load the world within {LOAD_TIMEOUT_S} s")
            time.sleep(POLL_S)
        with contextlib.closing(BlockingConnection(local.url)) as connection:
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
