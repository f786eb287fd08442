"""The peers' programs, installed or compiled on first use into the user's cache."""

import fcntl
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import platformdirs

from loadtest.errors import LoadError

Peer = Literal["stateview", "handpacked", "floor"]

SOURCES = Path(__file__).parent
BUILD_LIMIT_S = 300
NPM_INSTALL = ("npm", "install", "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund")


def prepare(peer: Peer) -> list[str]:
    """Build the peer if need be. Returns its command, which lacks only the number of players."""
    if peer == "floor":
        if sys.platform != "linux":
            raise LoadError("the floor uses epoll, so it runs only on Linux")
        compiler = shlex.split(os.environ.get("CC") or "cc")
        _require(compiler[0], "the floor needs a C compiler")
        folder = _built("floor", [SOURCES / "floor.c"], [*compiler, "-O2", "-o", "floor", "floor.c"])
        return [str(folder / "floor")]
    for program in ("node", "npm"):
        _require(program, "Colyseus needs Node.js and npm")
    sources = [SOURCES / "colyseus/package.json", *sorted(SOURCES.glob("colyseus/*.js"))]
    return ["node", str(_built("colyseus", sources, NPM_INSTALL) / "server.js"), peer]


def _require(program: str, need: str) -> None:
    if shutil.which(program) is None:
        raise LoadError(f"{need}, and there is no '{program}' on PATH")


def _built(name: str, sources: Sequence[Path], command: Sequence[str]) -> Path:
    """A folder in which `command` has run on copies of the sources. Other sources get another folder."""
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources)) + shlex.join(command).encode())
    folder = platformdirs.user_cache_path("tessera").absolute() / f"{name}-{digest.hexdigest()[:12]}"
    finished = folder / "finished"
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with folder.with_name(f"{name}.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not finished.exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                for source in sources:
                    shutil.copyfile(source, folder / source.name)
                _run(command, folder, lock.fileno())
                finished.touch()
    except (OSError, subprocess.TimeoutExpired) as error:
        raise LoadError(f"cannot build {name} in {folder}: {error}") from error
    return folder


def _run(command: Sequence[str], folder: Path, lock_fd: int) -> None:
    log = folder / "build.log"
    with log.open("w") as output:
        status = subprocess.call(
            command,
            cwd=folder,
            pass_fds=[lock_fd],  # a build that outlives this process still keeps the next one out
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            timeout=BUILD_LIMIT_S,
        )
    if status:
        raise LoadError(f"{command[0]} failed with status {status}: see {log}")
