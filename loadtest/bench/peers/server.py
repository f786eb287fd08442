"""A peer's server process."""

import contextlib
import os
import select
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from typing import IO, NamedTuple

from loadtest.bench.cpu import cpu_seconds
from loadtest.errors import LoadError
from loadtest.machine import pinned_to
from store.local.process_group import ProcessGroup

ANSWER_LIMIT_S = 30


class ServerStats(NamedTuple):
    """What a server has done so far."""

    at_s: float
    cpu_s: float
    ticks: int
    moves: int


class PeerServer:
    def __init__(self, process: "subprocess.Popen[bytes]", errors: IO[bytes]) -> None:
        assert process.stdin and process.stdout
        self.pid = process.pid
        self._input, self._output, self._errors = process.stdin, process.stdout, errors
        (self.port,) = self._read_numbers()

    def stats(self) -> ServerStats:
        with contextlib.suppress(BrokenPipeError):
            self._input.write(b"\n")
        ticks, moves = self._read_numbers()
        return ServerStats(time.monotonic(), cpu_seconds(self.pid), ticks, moves)

    def _read_numbers(self) -> list[int]:
        # Not select(), which cannot take the high descriptors of a process with many sockets.
        poller = select.poll()
        poller.register(self._output, select.POLLIN)
        while poller.poll(ANSWER_LIMIT_S * 1000):
            if not (words := self._output.readline()):
                self._errors.seek(0)
                lines = self._errors.read().decode(errors="replace").splitlines()
                cause = next((line for line in lines if "Error" in line), lines[-1] if lines else "no reason")
                raise LoadError(f"the peer stopped: {cause.strip()}")
            # Anything else is the peer's own logging.
            if words.replace(b" ", b"").strip().isdigit():
                return [int(word) for word in words.split()]
        raise LoadError(f"the peer did not answer within {ANSWER_LIMIT_S} s")


@contextlib.contextmanager
def running(command: Sequence[str], core: int | None) -> Iterator[PeerServer]:
    with tempfile.TemporaryFile() as errors, ProcessGroup() as group:
        with pinned_to(core):
            process = group.spawn(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=os.environ | {"NODE_ENV": "production"},
            )
        with process:
            try:
                yield PeerServer(process, errors)
            finally:
                process.kill()
