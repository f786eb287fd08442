"""Keeps two worlds out of one data folder."""

import contextlib
import fcntl
import os
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from tessera.errors import CommandError

DYING_HOLDER_LIMIT_S = 2  # the children of a killed supervisor take a moment to follow it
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
            _sign(lock_fd)
        except (FileExistsError, NotADirectoryError) as error:
            raise CommandError(f"cannot use {data} as the data folder: a file is in the way") from error
        except OSError as error:
            raise CommandError(f"cannot use {data} as the data folder: {error.strerror}") from error
        yield lock_fd


def _acquire(lock_fd: int) -> bool:
    deadline = time.monotonic() + DYING_HOLDER_LIMIT_S
    while True:
        try:
            fcntl.flock(lock_fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        except BlockingIOError:
            if time.monotonic() >= deadline:
                return False
            time.sleep(POLL_S)


def _sign(lock_fd: int) -> None:
    os.ftruncate(lock_fd, 0)
    os.write(lock_fd, f"{os.getpid()}\n".encode())


def _describe_holder(lock_fd: int) -> str:
    signature = os.pread(lock_fd, 32, 0).strip()
    if not signature.isdigit():
        return "another process"
    pid = int(signature)
    return f"pid {pid}" if psutil.pid_exists(pid) else f"a process that pid {pid} left behind"
