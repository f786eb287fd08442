"""Finds a Redis server program, and installs one if the machine has none.

The download runs this module as a child process. That keeps the installer's threads and memory out
of a long-lived server, gives it an event loop of its own, and lets a time limit really stop it.
"""

import asyncio
import fcntl
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import platformdirs

from store.errors import StoreError

OLDEST_MAJOR_VERSION = 7  # the first where a script refuses up front when memory is full
PINNED_VERSION = "8.8.0"
VERSION_TIMEOUT_S = 10
INDEX_TIMEOUT_S = 20  # a network that drops packets shows itself here, at the first request
INSTALL_TIMEOUT_S = 600


def _print_to_stderr(message: str) -> None:
    print(message, file=sys.stderr)


def find_redis(announce: Callable[[str], None] = _print_to_stderr) -> Path:
    """Return a working Redis or Valkey 7+: from PATH, or else a copy in the user's cache folder."""
    for name in ("redis-server", "valkey-server"):
        for folder in os.get_exec_path():
            # Not resolved: Redis picks its role by the name it is run under, and Debian's is a symlink.
            program = Path(folder, name).absolute()
            if _is_usable(program):
                return program
    try:
        return _cached_redis(announce)
    except (OSError, StoreError) as error:
        package_manager = "brew install redis" if sys.platform == "darwin" else "apt install redis-server"
        raise StoreError(
            f"install Redis or Valkey {OLDEST_MAJOR_VERSION}+ (such as with `{package_manager}`): "
            f"none is on PATH, and fetching one from conda-forge failed: {error}"
        ) from error


def _is_usable(program: Path) -> bool:
    try:
        banner = subprocess.check_output(
            [program, "--version"],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=VERSION_TIMEOUT_S,
        )
    except (OSError, subprocess.SubprocessError):
        return False
    version = re.search(rb"\bv=(\d+)\.", banner)
    return version is not None and int(version[1]) >= OLDEST_MAJOR_VERSION


def _cached_redis(announce: Callable[[str], None]) -> Path:
    cache = platformdirs.user_cache_path("tessera").absolute()
    prefix = cache / f"redis-{PINNED_VERSION}"
    program = prefix / "bin" / "redis-server"
    # Conda packages embed their prefix, so a finished install is marked instead of renamed into place.
    finished = prefix / "finished"
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "install.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if finished.exists() and _is_usable(program):
            return program
        announce(
            f"No Redis {OLDEST_MAJOR_VERSION}+ on PATH: "
            f"installing redis-server {PINNED_VERSION} from conda-forge into {prefix}"
        )
        if prefix.exists():
            shutil.rmtree(prefix)
        prefix.mkdir()
        _run_installer(prefix, lock.fileno())
        if not _is_usable(program):
            raise StoreError(f"{program} does not run on this machine")
        finished.touch()
    return program


def _run_installer(prefix: Path, lock_fd: int) -> None:
    try:
        installer = subprocess.run(
            [sys.executable, "-m", __name__, prefix],
            cwd=Path(__file__).parents[2],
            pass_fds=[lock_fd],  # an installer that outlives this process still keeps the next one out
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=INSTALL_TIMEOUT_S,
        )
    except subprocess.TimeoutExpired:
        raise StoreError(f"it took over {INSTALL_TIMEOUT_S} s") from None
    if installer.returncode != 0:
        raise StoreError(installer.stderr.strip().rpartition("\n")[2] or "the installer was killed")


async def _install(prefix: Path) -> None:
    import rattler

    # No cache is shared between attempts, so half a download cannot spoil the next one.
    with tempfile.TemporaryDirectory(dir=prefix) as downloads:
        records = await rattler.solve(
            ["conda-forge"],
            [f"redis-server =={PINNED_VERSION}"],
            gateway=rattler.Gateway(Path(downloads, "index"), client=rattler.Client(timeout=INDEX_TIMEOUT_S)),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=Path(downloads, "packages"), show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(_install(Path(sys.argv[1])))
    except Exception as failure:  # rattler's exceptions share no base class
        sys.exit(" ".join(str(failure).split()))
