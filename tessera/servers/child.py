"""One run of a child process, which cannot outlive this process.

Each child has a process group of its own, so Ctrl-C in the terminal does not reach it. The group is
led by a guard: a shell that waits on a pipe from this process and kills the group when the pipe
closes, which happens however this process ends. On Linux the kernel also kills the child directly,
so it dies even if the guard was killed first.
"""

import asyncio
import contextlib
import ctypes
import functools
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from tessera.servers.child_output import ChildOutput

POLL_S = 0.02
PR_SET_PDEATHSIG = 1

# An orphaned group with a stopped member is sent SIGHUP, which the guard must survive.
_GUARD = ("/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0")


@dataclass(frozen=True)
class ChildSpec:
    name: str
    argv: Sequence[str]
    pass_fds: Sequence[int] = ()
    # Added to the environment. Secrets go here: other users can read argv.
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    # Says why the child died, or returns "" if it cannot tell.
    explain: Callable[[], str] | None = None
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
                # Started first, so that the child is never unguarded.
                self._guard = cleanup.enter_context(
                    subprocess.Popen(_GUARD, stdin=subprocess.PIPE, process_group=0)
                )
                self._process = subprocess.Popen(
                    spec.argv,
                    stdin=subprocess.DEVNULL,
                    stdout=write_fd,
                    stderr=write_fd,
                    pass_fds=spec.pass_fds,
                    env={**os.environ, **spec.env},
                    process_group=self._guard.pid,
                    preexec_fn=functools.partial(_prepare, _parent_death_hook()),
                )
            finally:
                os.close(write_fd)
            self._cleanup = cleanup.pop_all()
        self.pid = self._process.pid

    def has_exited(self) -> bool:
        return self._process.poll() is not None

    def describe_exit(self) -> str:
        status = self._process.returncode
        return f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"

    async def wait(self) -> None:
        # Polled, because uvloop's own subprocesses cannot join a process group.
        while not self.has_exited():
            await asyncio.sleep(POLL_S)

    def ask_to_stop(self) -> None:
        self._process.send_signal(signal.SIGTERM)
        self._process.send_signal(signal.SIGCONT)  # a stopped process cannot act on SIGTERM

    def close(self) -> None:
        """Kill whatever is left of the child and its descendants, and collect its last output."""
        # The guard is not reaped yet, so its id still names this group. macOS refuses a group of zombies.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._guard.pid, signal.SIGKILL)
        self._process.kill()  # in case it left the group
        self._process.wait()
        self._cleanup.close()


def _prepare(die_with_parent: Callable[[], object] | None) -> None:
    # This is how a child is asked to stop, also by a parent that was started ignoring it.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if die_with_parent:
        die_with_parent()


def _parent_death_hook() -> Callable[[], object] | None:
    if sys.platform != "linux":
        return None
    # Looked up before the fork: afterwards, the loader's lock may belong to a thread that is gone.
    prctl = ctypes.CDLL(None).prctl
    return functools.partial(prctl, PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
