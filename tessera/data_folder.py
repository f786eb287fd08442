"""A data folder holds one world: it keeps a second process out, and never starts a second world."""

import contextlib
import fcntl
import logging
import os
import shlex
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from protocol.common.cli import CommandError
from store.backup.backup_keys import holds_world
from store.keys import OLD_FORMAT
from store.local.saved_world import SavedWorld
from store.world import migration
from tessera import connect
from tessera.admin.init import create_world
from tessera.settings import Settings

log = logging.getLogger(__name__)

LOCK_TIMEOUT_S = 2  # the children of a killed supervisor take a moment to follow it
POLL_S = 0.05


@contextlib.contextmanager
def lock_data_folder(data: Path) -> Iterator[int]:
    """Create the folder, lock it, and yield the lock's file descriptor.

    The lock lasts until every copy of the descriptor is closed. Pass it to Redis, and no second
    server can start on the folder while the first lives, whatever became of this process.
    """
    with contextlib.ExitStack() as cleanup:
        try:
            data.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock_fd = os.open(data / "lock", os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
            cleanup.callback(os.close, lock_fd)
            if not _acquire(lock_fd):
                raise CommandError(
                    f"the data folder {data} is in use by {_describe_holder(lock_fd)}: "
                    "stop it, or choose another folder with --data"
                )
            os.ftruncate(lock_fd, 0)
            os.write(lock_fd, f"{os.getpid()}\n".encode())
        except (FileExistsError, NotADirectoryError) as error:
            raise CommandError(f"cannot use {data} as the data folder: a file is in the way") from error
        except OSError as error:
            raise CommandError(f"cannot use {data} as the data folder: {error.strerror}") from error
        yield lock_fd


def open_folder_world(settings: Settings) -> None:
    """Creates the world or migrates it, if need be. The caller holds the lock, and has started Redis."""
    saved = SavedWorld(settings.data)
    if saved.leftover:
        log.warning(
            "an interrupted restore has left an earlier world in %s: see the runbook, or remove it",
            saved.leftover,
        )
    with contextlib.closing(connect.connect(settings, accept_old=True)) as connection:
        if connect.check_release(connection, accept_old=True).is_old:
            copy = saved.keep_copy(f"format-{OLD_FORMAT}")
            log.info("the world as release 0.1.0 had it is kept in %s, until you remove it", copy)
            migration.migrate(connection.client)
        elif holds_world(connection.client) or not saved.has_had_world():
            create_world(connection)
        else:
            where = f"--data {shlex.quote(str(saved.data))}"
            raise CommandError(
                f"{saved.data} has had a world, and its Redis holds none: "
                f"restore a backup with 'tessera restore FILE --overwrite {where}', "
                f"or accept the loss with 'tessera salvage {where}'"
            )


def _acquire(lock_fd: int) -> bool:
    deadline = time.monotonic() + LOCK_TIMEOUT_S
    while True:
        try:
            fcntl.flock(lock_fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        except BlockingIOError:
            if time.monotonic() >= deadline:
                return False
            time.sleep(POLL_S)


def _describe_holder(lock_fd: int) -> str:
    written = os.pread(lock_fd, 32, 0).strip()
    if not written.isdigit():
        return "another process"
    pid = int(written)
    return f"pid {pid}" if psutil.pid_exists(pid) else f"a process that pid {pid} left behind"
