"""What this machine allows a load run: cores, files, ports and a disk."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import psutil

from gateway.limits import RESERVED_FILES
from gateway.net.file_limit import raise_file_limit
from loadtest.errors import LoadError
from loadtest.limits import MAX_CONNECTIONS

# What the generator or a gateway needs besides one socket and one port for each player.
SPARE_FILES = 128
SPARE_PORTS = 128


class Cores(NamedTuple):
    servers: int | None
    generator: int | None


def choose_cores() -> Cores:
    """The first and the last core, which are seldom two threads of one. None where we cannot pin."""
    if sys.platform == "linux" and len(allowed := os.sched_getaffinity(0)) > 1:
        return Cores(min(allowed), max(allowed))
    return Cores(None, None)


@contextlib.contextmanager
def pinned_to(core: int | None) -> Iterator[None]:
    """Pin this thread, and the threads and processes that it starts."""
    with contextlib.ExitStack() as undo:
        if sys.platform == "linux" and core is not None:
            undo.callback(os.sched_setaffinity, 0, os.sched_getaffinity(0))
            os.sched_setaffinity(0, {core})
        yield


def are_pinned(pids: Iterable[int], core: int | None) -> bool:
    return sys.platform == "linux" and all(os.sched_getaffinity(pid) == {core} for pid in pids)


def ensure_capacity(players: int) -> None:
    """Raise the limit on open files, which a world started later inherits, or say what is in the way."""
    files = players + SPARE_FILES
    if raise_file_limit() < files:
        raise LoadError(
            f"{players} players need {files} open files, which is more than this system allows: "
            "raise the hard limit (ulimit -Hn), or ask for fewer players"
        )
    ports, setting = _ephemeral_ports()
    if ports < players + SPARE_PORTS:
        raise LoadError(
            f"{players} players need {players + SPARE_PORTS} local ports, but this system has {ports}: "
            f"widen {setting}, or ask for fewer players"
        )


def most_players() -> tuple[int, str]:
    """How many can connect to one gateway with its default settings, and what there would be too few of."""
    return min(
        (MAX_CONNECTIONS, "connections"),
        (raise_file_limit() - max(SPARE_FILES, RESERVED_FILES), "files"),
        (_ephemeral_ports()[0] - SPARE_PORTS, "ports"),
    )


def _ephemeral_ports() -> tuple[int, str]:
    """How many there are, and the setting that decides it."""
    if sys.platform == "linux":
        setting = "net.ipv4.ip_local_port_range"
        bounds = Path("/proc/sys", *setting.split(".")).read_text()
    else:
        setting = "net.inet.ip.portrange"
        bounds = subprocess.check_output(
            ["/usr/sbin/sysctl", "-n", f"{setting}.first", f"{setting}.last"], text=True
        )
    first, last = map(int, bounds.split())
    return abs(last - first) + 1, setting


def file_system_of(folder: Path) -> str:
    kinds = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    folder = folder.resolve()
    return next((kinds[each] for each in (folder, *folder.parents) if each in kinds), "unknown")
