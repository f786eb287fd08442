"""The process between a load run and its `tessera up`, which tidies up however the run ends.

It makes the data folder and prints its path. When its standard input closes, which even kill -9 of the
run brings about, it stops the world and removes the folder. Its one optional argument is a core to pin to.
"""

import contextlib
import os
import select
import subprocess
import sys
import tempfile
from pathlib import Path

from store.local.server import LocalRedis

TESSERA = (sys.executable, "-P", "-m", "tessera")
POLL_S = 0.05
STOP_LIMIT_S = 60


def keep_world(data: Path) -> None:
    up = subprocess.Popen(
        [*TESSERA, "up", "--data", data, "--port", "0"], stdin=subprocess.DEVNULL, stdout=sys.stderr
    )
    try:
        # Not print, which would try again at exit if the run has already gone.
        with contextlib.suppress(BrokenPipeError):
            os.write(sys.stdout.fileno(), os.fsencode(data))
        os.close(sys.stdout.fileno())
        while up.poll() is None and not select.select([sys.stdin], [], [], POLL_S)[0]:
            pass
    finally:
        up.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            up.wait(STOP_LIMIT_S)
        up.kill()
        up.wait()
        LocalRedis(data).remove_shortcut()


if __name__ == "__main__":
    if sys.platform == "linux" and sys.argv[1:]:
        os.sched_setaffinity(0, {int(sys.argv[1])})
    # /tmp is often in memory, where a sync costs nothing and the figures would flatter.
    parent = os.environ.get("TMPDIR") or "/var/tmp"
    with tempfile.TemporaryDirectory(prefix="tessera-world-", dir=parent) as folder:
        keep_world(Path(folder))
