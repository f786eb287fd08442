"""Carries what a child process prints to this process's standard error, in whole lines."""

import asyncio
import os
from collections import deque

from tessera.limits import MAX_CHILD_LINE_BYTES, MAX_HELD_LINES
from tessera.logs import relay

READ_BYTES = 64 * 1024
FINAL_READS = 16  # empties the largest pipe, yet ends even if a stray descendant keeps writing


class ChildOutput:
    """Owns the reading end of a pipe. Lines are held back until `release`."""

    def __init__(self, name: str, read_fd: int) -> None:
        self._name = name
        self.held: deque[str] = deque(maxlen=MAX_HELD_LINES)
        self._is_released = False
        self._unfinished_line = b""
        self._read_fd = read_fd
        self._loop = asyncio.get_running_loop()
        os.set_blocking(read_fd, False)
        self._loop.add_reader(read_fd, self._read)

    def release(self) -> None:
        """Print the lines held so far, and later ones as they come."""
        self._is_released = True
        while self.held:
            self._emit(self.held.popleft())

    def close(self) -> None:
        """Take what is left in the pipe, and close it."""
        for _ in range(FINAL_READS):
            self._read()
        self._finish_line()
        self._loop.remove_reader(self._read_fd)
        os.close(self._read_fd)

    def _read(self) -> None:
        try:
            chunk = os.read(self._read_fd, READ_BYTES)
        except BlockingIOError:
            return
        if not chunk:
            self._loop.remove_reader(self._read_fd)
        *lines, self._unfinished_line = (self._unfinished_line + chunk).split(b"\n")
        for line in lines:
            self._emit(line.decode(errors="replace"))
        if len(self._unfinished_line) > MAX_CHILD_LINE_BYTES:
            self._finish_line()

    def _finish_line(self) -> None:
        if self._unfinished_line:
            self._emit(self._unfinished_line.decode(errors="replace"))
            self._unfinished_line = b""

    def _emit(self, line: str) -> None:
        if self._is_released:
            relay(self._name, line)
        else:
            self.held.append(line)
