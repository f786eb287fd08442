"""The tokens of swarm accounts, kept between runs.

A file is a row of lines of one length. A process locks the line of each account that it plays, so workers
and simultaneous runs never share an account, and the system frees the locks of one that is killed.
"""

import fcntl
import heapq
import os
from pathlib import Path
from urllib.parse import quote

from platformdirs import user_state_path

from protocol.common.streams import Address

LINE_BYTES = 128


def default_folder() -> Path:
    return user_state_path("tessera") / "swarm"


def world_folder(folder: Path, address: Address) -> Path:
    """One for each world, so that no token is shown to another. A world's two ports share it."""
    port = address.port - (address.scheme in ("ws", "wss"))
    return folder / quote(f"{address.host}-{port}", safe="")


class TokenFile:
    """Open a file only once in a process, since its locks belong to the process."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._file = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        os.fchmod(self._file, 0o600)
        self._untried = 0
        self._released: list[int] = []

    def claim(self) -> int:
        while True:
            if self._released:
                line = heapq.heappop(self._released)
            else:
                line, self._untried = self._untried, self._untried + 1
            try:
                fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB, LINE_BYTES, line * LINE_BYTES)
            except (BlockingIOError, PermissionError):
                continue
            return line

    def release(self, line: int) -> None:
        fcntl.lockf(self._file, fcntl.LOCK_UN, LINE_BYTES, line * LINE_BYTES)
        heapq.heappush(self._released, line)

    def read(self, line: int) -> str | None:
        stored = os.pread(self._file, LINE_BYTES, line * LINE_BYTES)
        return stored.strip(b"\0 \n").decode("ascii", errors="replace") or None

    def write(self, line: int, token: str) -> None:
        if len(token.encode()) >= LINE_BYTES:
            raise ValueError(f"a token may have at most {LINE_BYTES - 1} bytes")
        os.pwrite(self._file, token.encode().ljust(LINE_BYTES - 1) + b"\n", line * LINE_BYTES)
