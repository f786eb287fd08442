"""One run of a supervised child process."""

import asyncio
import contextlib
import os
import signal
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from store.local.process_group import ProcessGroup
from tessera.servers.child_output import ChildOutput


@dataclass(frozen=True)
class ChildSpec:
    name: str
    argv: Sequence[str]
    pass_fds: Sequence[int] = ()
    # Added to the environment. Secrets go here: other users can read argv.
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    # Says why the child died, or returns "" if it cannot tell.
    explain: Callable[[], str] = lambda: ""
    # Runs in a thread before each restart, and raises StoreError to put that off.
    before_restart: Callable[[], object] = lambda: None


class Child:
    """Spawns at once, or raises OSError. Call `close` exactly once, whether or not it has exited."""

    def __init__(self, spec: ChildSpec) -> None:
        with contextlib.ExitStack() as cleanup:
            read_fd, write_fd = os.pipe()
            self.output = ChildOutput(spec.name, read_fd)
            cleanup.callback(self.output.close)
            try:
                self._process = cleanup.enter_context(ProcessGroup()).spawn(
                    spec.argv,
                    stdout=write_fd,
                    stderr=write_fd,
                    pass_fds=spec.pass_fds,
                    env={**os.environ, **spec.env},
                )
            finally:
                os.close(write_fd)
            self._cleanup = cleanup.pop_all()
        self.pid = self._process.pid
        self._exited = asyncio.Event()
        # A thread, because uvloop's own subprocesses cannot join a process group.
        threading.Thread(target=self._reap, args=[asyncio.get_running_loop()], daemon=True).start()

    def has_exited(self) -> bool:
        return self._process.poll() is not None

    def describe_exit(self) -> str:
        status = self._process.returncode
        return f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"

    async def wait(self) -> None:
        await self._exited.wait()

    def terminate(self) -> None:
        self._process.send_signal(signal.SIGTERM)
        self._process.send_signal(signal.SIGCONT)  # a stopped process cannot act on SIGTERM

    def close(self) -> None:
        """Kill whatever is left of the child and its descendants, and collect its last output."""
        self._cleanup.close()

    def _reap(self, loop: asyncio.AbstractEventLoop) -> None:
        self._process.wait()
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(self._exited.set)
