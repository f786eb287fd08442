"""One server of a fault run. It is restarted whenever it exits, and an unexpected exit is a finding."""

import asyncio
import re
import signal
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from loadtest.verify.chaos.findings import Finding
from loadtest.verify.rule_faults import PlantedBug
from store.local.process_group import ProcessGroup

POLL_S = 0.02
FAILED_START_PAUSE_S = 0.1

_NEEDS_REDIS = re.compile(r"error: .*\bRedis\b")
# A logged one has a margin. A shard lives on after a rule's, so nothing else would tell of it.
_MARGIN = re.compile(r"^  \| ", re.MULTILINE)
_TRACEBACK = re.compile(r"^Traceback \(most recent call last\):\n(?:[ \t].*\n)*(.*)", re.MULTILINE)


async def wait_until(is_done: Callable[[], bool], limit_s: float) -> None:
    """Returns at the limit too."""
    deadline = time.monotonic() + limit_s
    while not is_done() and time.monotonic() < deadline:
        await asyncio.sleep(POLL_S)


class SupervisedProcess:
    has_started: bool
    _expected_status: int | None

    def __init__(
        self, name: str, arguments: Sequence[str], group: ProcessGroup, log: Path, **options: Any
    ) -> None:
        """Takes the options of `subprocess.Popen`."""
        self.name = name
        self.findings: list[Finding] = []
        self.more_arguments: Sequence[str] = ()
        """For its next start."""
        self.expected_errors = {PlantedBug.__name__}
        """Those whose tracebacks a fault explains."""
        self._arguments = arguments
        self._group = group
        self._options = options
        self._log = log
        self._spawn()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def is_alive(self) -> bool:
        return self._expected_status != -signal.SIGKILL and self._process.poll() is None

    @property
    def is_serving(self) -> bool:
        return self.has_started and self._expected_status is None and self.is_alive and not self._is_frozen

    def seen_running(self, pid: int) -> None:
        self.has_started |= pid == self.pid

    def kill(self, down_s: float = 0) -> bool:
        """Like each fault here, returns whether there was a process to act on."""
        if not self.is_alive:
            return False
        self._expected_status, self._down_s = -signal.SIGKILL, down_s
        self._process.kill()
        return True

    def terminate(self) -> bool:
        if not self.is_serving:
            return False
        self._expected_status = 0
        self._process.terminate()
        return True

    def send_signal(self, number: signal.Signals) -> None:
        if self.is_serving:
            self._process.send_signal(number)

    def output(self) -> str:
        """Since it last started."""
        return self._log.read_text(errors="replace")

    async def freeze(self, seconds: float) -> bool:
        if not self.is_serving:
            return False
        process, self._is_frozen = self._process, True
        process.send_signal(signal.SIGSTOP)
        await asyncio.sleep(seconds)
        process.send_signal(signal.SIGCONT)
        if process is self._process:
            self._is_frozen = False
        return True

    async def keep_running(self) -> None:
        while True:
            while self._process.poll() is None:
                await asyncio.sleep(POLL_S)
            self._check_exit()
            await asyncio.sleep(self._down_s)
            self._spawn()

    def close(self) -> None:
        """Call once `keep_running` has been cancelled."""
        self.kill()
        self._process.wait()
        self._check_exit()

    def _spawn(self) -> None:
        arguments = [*self._arguments, *self.more_arguments]
        with self._log.open("wb") as log:
            self._process = self._group.spawn(arguments, stdout=log, stderr=log, **self._options)
        self.has_started = self._is_frozen = self._is_exit_checked = False
        self._expected_status = None
        self._down_s = 0.0

    def _check_exit(self) -> None:
        if self._is_exit_checked:
            return
        self._is_exit_checked = True
        output, status = self.output(), self._process.returncode
        last_line = output.strip().rpartition("\n")[2]
        errors = _TRACEBACK.findall(_MARGIN.sub("", output))
        unexpected = (each for each in errors if not any(name in each for name in self.expected_errors))
        if error := next(unexpected, None):
            self.findings.append(Finding("crash", f"{self.name} printed a traceback: {error}"))
        elif not self.has_started and _NEEDS_REDIS.match(last_line):
            # A server rightly refuses to start while a fault keeps Redis from it.
            self._down_s = FAILED_START_PAUSE_S
        # One that was leaving on SIGTERM may be gone just before a SIGKILL reaches it.
        elif self._expected_status is None or status not in (0, self._expected_status):
            self.findings.append(Finding("crash", f"{self.name} exited with status {status}: {last_line}"))
