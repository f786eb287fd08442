"""The process that tidies up after a fault run, however the run ends.

It prints the id of a process group for the servers to join, and the path of a folder for their files. When
its standard input closes, which even kill -9 of the run brings about, it kills the one and removes the other.
"""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from loadtest.errors import LoadError
from store.local.server import LocalRedis

REDIS_NAMES = ("redis-1", "redis-2", "redis-empty")
DYING_LIMIT_S = 2
POLL_S = 0.02


@contextlib.contextmanager
def hired() -> Iterator[tuple[int, Path]]:
    """Yield the process group and the folder."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0
    ) as janitor:
        assert janitor.stdin is not None and janitor.stdout is not None
        try:
            if not (line := janitor.stdout.readline()):
                raise LoadError("cannot make a temporary folder for the world")
            group, folder = json.loads(line)
            yield group, Path(folder)
        finally:
            # After Ctrl-C, Popen itself would wait only a moment.
            janitor.stdin.close()
            janitor.wait()


def _keep(folder: Path) -> None:
    # It leads the group and is reaped last, so until then the group's id can name no other.
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, process_group=0) as leader:
        with contextlib.suppress(BrokenPipeError):
            os.write(sys.stdout.fileno(), f"{json.dumps([leader.pid, str(folder)])}\n".encode())
        sys.stdin.read()
        # macOS refuses a group of zombies.
        with contextlib.suppress(PermissionError):
            os.killpg(leader.pid, signal.SIGKILL)
    _wait_until_empty(leader.pid)
    for name in REDIS_NAMES:
        LocalRedis(folder / name).remove_shortcut()


def _wait_until_empty(group: int) -> None:
    """A server that is still dying could put a file back into the folder."""
    deadline = time.monotonic() + DYING_LIMIT_S
    with contextlib.suppress(ProcessLookupError, PermissionError):
        while time.monotonic() < deadline:
            os.killpg(group, 0)
            time.sleep(POLL_S)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="tessera-chaos-") as made:
        _keep(Path(made))
