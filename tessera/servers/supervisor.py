"""Starts a world's processes, keeps them running, and stops them in reverse order.

A child that fails at its first start is the operator's to fix, and is reported in one line. A child
that has once been ready is restarted for as long as it takes.
"""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable

from protocol.common.cli import CommandError
from store.errors import StoreError
from tessera.limits import MAX_BACKOFF_S
from tessera.logs import failure_in, gist
from tessera.servers.child import Child, ChildSpec

POLL_S = 0.02
READY_TIMEOUT_S = 300.0  # Redis may have a large world to load
STOP_TIMEOUT_S = 10.0
FIRST_BACKOFF_S = 0.1
STEADY_RUN_S = 5.0  # a child that ran this long is not in a crash loop

log = logging.getLogger(__name__)


class Supervisor(contextlib.AsyncExitStack):
    _is_stopping = False

    async def __aexit__(self, *exception: object) -> None:
        self._is_stopping = True
        await super().__aexit__(None, None, None)

    async def start(self, spec: ChildSpec, ready: Callable[[int], bool]) -> None:
        """Spawn a child, and return once `ready(pid)`, which runs in a thread, is true."""
        try:
            child = Child(spec)
        except OSError as error:
            raise CommandError(f"cannot start {spec.name}: {error}") from error
        try:
            is_ready = await self._wait_until_ready(spec, child, ready)
        except BaseException:
            child.close()
            raise
        if not is_ready:
            child.close()
            failure = _describe_failed_start(spec, child)
            if log.isEnabledFor(logging.DEBUG):
                child.output.release()
            raise CommandError(failure)
        child.output.release()
        task = asyncio.create_task(self._keep_running(spec, child))
        self.push_async_callback(_cancel, task)
        await asyncio.sleep(0)  # a task cancelled before its first step would never stop its child

    async def _wait_until_ready(self, spec: ChildSpec, child: Child, ready: Callable[[int], bool]) -> bool:
        """Return False if the child exits first."""
        deadline = time.monotonic() + READY_TIMEOUT_S
        while not child.has_exited():
            if await asyncio.to_thread(ready, child.pid):
                return not child.has_exited()
            if time.monotonic() >= deadline:
                reason = _with_reason(_last_line(child))
                raise CommandError(f"{spec.name} was not ready within {READY_TIMEOUT_S:g} s{reason}")
            await asyncio.sleep(POLL_S)
        return False

    async def _keep_running(self, spec: ChildSpec, child: Child) -> None:
        backoff_s = 0.0
        while True:
            started_at = time.monotonic()
            await self._wait_or_stop(spec, child)
            if self._is_stopping:
                return
            if time.monotonic() - started_at >= STEADY_RUN_S:
                backoff_s = 0.0
            reason = _with_reason(spec.explain())
            problem = f"{spec.name} (pid {child.pid}) {child.describe_exit()}{reason}"
            while True:
                log.warning("%s; restarting %s", problem, f"in {backoff_s:g} s" if backoff_s else "now")
                await asyncio.sleep(backoff_s)
                backoff_s = min(max(2 * backoff_s, FIRST_BACKOFF_S), MAX_BACKOFF_S)
                try:
                    await asyncio.to_thread(spec.before_restart)
                    child = Child(spec)
                    break
                except (OSError, StoreError) as error:
                    problem = f"cannot start {spec.name}: {error}"
            child.output.release()

    async def _wait_or_stop(self, spec: ChildSpec, child: Child) -> None:
        """Wait for the child to exit. If cancelled, stop it."""
        try:
            await child.wait()
        except asyncio.CancelledError:
            child.terminate()
            try:
                # Before Python 3.11.3, asyncio.timeout misfires in a task that is being cancelled.
                await asyncio.wait_for(child.wait(), STOP_TIMEOUT_S)
            except TimeoutError:
                log.warning("%s did not stop within %g s; killing it", spec.name, STOP_TIMEOUT_S)
            raise
        finally:
            child.close()


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    # Unlike a plain await, this tells the task's cancellation from that of the caller.
    (outcome,) = await asyncio.gather(task, return_exceptions=True)
    if isinstance(outcome, Exception):
        raise outcome


def _describe_failed_start(spec: ChildSpec, child: Child) -> str:
    for line in reversed(child.output.held):
        if failure := failure_in(line):
            return failure
    reason = _with_reason(spec.explain() or _last_line(child))
    return f"{spec.name} {child.describe_exit()} before it was ready{reason}"


def _last_line(child: Child) -> str:
    return next((gist(line) for line in reversed(child.output.held) if line.strip()), "")


def _with_reason(reason: str) -> str:
    return f": {reason}" if reason else ""
