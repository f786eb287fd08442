"""Child processes and temporary files that cannot outlive this process, even after kill -9.

The children share a process group, so Ctrl-C in the terminal does not reach them. Its leader is a guard: a
shell that waits on a pipe from this process, and kills the group when the pipe closes. On Linux the kernel
also kills each child directly, so it dies even if the guard was killed first.
"""

import contextlib
import ctypes
import functools
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

PR_SET_PDEATHSIG = 1

# An orphaned group with a stopped member is sent SIGHUP, which the guard must survive.
_AT_END_OF_INPUT = "trap '' HUP INT TERM; read line;"
_GUARD = f"{_AT_END_OF_INPUT} kill -s KILL 0"
# The second try is for a file that a dying process made meanwhile.
_CLEANER = f'{_AT_END_OF_INPUT} rm -rf -- "$@" || {{ sleep 1; rm -rf -- "$@"; }}'


class ProcessGroup(contextlib.ExitStack):
    """Once it is closed or this process has died, its processes are killed and then `remove` is deleted."""

    def __init__(self, remove: Sequence[Path] = ()) -> None:
        super().__init__()
        output: Any = subprocess.DEVNULL
        if remove:
            # The guard holds this pipe open until it has killed the group.
            output = self._start_shell(_CLEANER, remove, output).stdin
        self._guard = self._start_shell(_GUARD, (), output)
        self.callback(self.kill)

    def spawn(self, argv: Sequence[str | Path], **options: Any) -> subprocess.Popen[bytes]:
        """Takes the options of `subprocess.Popen`."""
        process = subprocess.Popen(
            argv,
            process_group=self._guard.pid,
            preexec_fn=functools.partial(_prepare_child, _parent_death_hook()),
            **{"stdin": subprocess.DEVNULL, **options},
        )
        self.callback(process.wait)
        self.callback(process.kill)  # Directly, in case it has left the group.
        return process

    def kill(self) -> None:
        # Until the guard is reaped, its id can name no other group. macOS refuses a group of zombies.
        if self._guard.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._guard.pid, signal.SIGKILL)

    def _start_shell(self, script: str, arguments: Sequence[Path], output: Any) -> subprocess.Popen[bytes]:
        shell = subprocess.Popen(
            ["/bin/sh", "-c", script, "sh", *arguments],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        self.callback(shell.communicate)
        return shell


def _prepare_child(die_with_parent: Callable[[], object] | None) -> None:
    # This is how a child is asked to stop, also by a parent that was started ignoring it.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if die_with_parent:
        die_with_parent()


def _parent_death_hook() -> Callable[[], object] | None:
    # The kernel sends the signal when the spawning thread ends, which only the main one does last.
    if sys.platform != "linux" or threading.current_thread() is not threading.main_thread():
        return None
    # Looked up before the fork: afterwards, the loader's lock may belong to a thread that is gone.
    prctl = ctypes.CDLL(None).prctl
    return functools.partial(prctl, PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
