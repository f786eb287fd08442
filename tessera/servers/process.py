"""What a gateway's process and a shard's have in common: the store, probes, presence and signals."""

import asyncio
import contextlib
import gc
import logging
import os
import signal
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from dataclasses import replace
from http import HTTPStatus
from typing import Any

from prometheus_client import CollectorRegistry, Info, ProcessCollector, disable_created_metrics
from prometheus_client.registry import Collector

from gateway.http.site import Reply, refusal
from protocol.common.signals import not_ignored
from store.client.client import StoreClient
from store.client.clock import LoopClock
from store.client.connections import BlockingConnection, PipelinedConnection
from store.client.metrics import StoreMetrics
from store.errors import Unavailable, Unusable
from store.world import identity, presence
from tessera import connect, sockets
from tessera.ops.http import HttpServer, Probes, ok
from tessera.ops.reports import Report
from tessera.release import RELEASE
from tessera.settings import Settings

log = logging.getLogger(__name__)

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
WORLD_POLL_S = 0.5


def _on_stop_signal(action: Callable[[], object]) -> None:
    for number in not_ignored(*STOP_SIGNALS):
        asyncio.get_running_loop().add_signal_handler(number, action)


async def run_until_stopped(work: Coroutine[Any, Any, object]) -> None:
    """A stop signal cancels the work."""
    task = asyncio.create_task(work)
    _on_stop_signal(task.cancel)
    with contextlib.suppress(asyncio.CancelledError):
        await task


def create_registry() -> CollectorRegistry:
    registry = CollectorRegistry()
    disable_created_metrics()  # type: ignore[no-untyped-call]
    ProcessCollector(registry=registry)
    Info("tessera_build", "The release that this process runs", registry=registry).info({"release": RELEASE})
    return registry


def samples_of(*collectors: Collector) -> dict[str, float]:
    families = (family for collector in collectors for family in collector.collect())
    return {sample.name: sample.value for family in families for sample in family.samples}


class ServerProcess:
    """Any exception that escapes a callback ends the process: its state may no longer match the store's."""

    def __init__(self, settings: Settings, role: str, process_id: str, game: str | None = None) -> None:
        loop = asyncio.get_running_loop()
        self.blocking: BlockingConnection = connect.connect_to_durable(settings)
        self.registry = create_registry()
        self._transport = PipelinedConnection(
            connect.redis_url(settings), accept_weak=settings.allow_weak_redis
        )
        self.registry.register(StoreMetrics(self._transport))
        self.store = StoreClient(self._transport, LoopClock())
        self._ended: asyncio.Future[None] = loop.create_future()
        self._role_not_ready_reason: Callable[[], str | None] = lambda: "starting"
        self.reports: dict[str, Callable[[], Report]] = {}
        """What ops may ask for, by path."""
        self._probes = Probes(self.registry, self._not_ready_reason)
        self._process = presence.Process(
            role, process_id, os.getpid(), self._serve_http(settings), game, RELEASE
        )
        loop.set_exception_handler(self._on_loop_error)
        _on_stop_signal(self.end)

    async def find_world(self) -> bool:
        """Wait until Redis holds the world, and never use another. False if told to stop first."""
        while not self._ended.done():
            try:
                world = self.blocking.call(identity.open_world())
                self.blocking.world_id = self._transport.world_id = world.id
                self._count_crash()
                return True
            except Unusable as unusable:
                if unusable.reason == "other_format":
                    raise
                self._transport.note_refusal(unusable)
            except Unavailable:
                if self._transport.unusable is None:
                    raise
            await asyncio.wait([self._ended], timeout=WORLD_POLL_S)
        self._ended.result()  # Raises the error that ended it, if one did.
        return False

    def end(self, error: BaseException | None = None) -> None:
        if self._ended.done():
            return
        if error is None:
            self._ended.set_result(None)
        else:
            self._ended.set_exception(error)

    @contextlib.asynccontextmanager
    async def serving(self, not_ready_reason: Callable[[], str | None] = lambda: None) -> AsyncIterator[None]:
        """Run until told to stop. The body then winds down, with the store still at hand.

        `not_ready_reason` says why the process is not ready, and is asked from another thread.
        """
        tasks = [asyncio.create_task(self._transport.run()), asyncio.create_task(self._keep_announcing())]
        for task in tasks:
            task.add_done_callback(lambda done: None if done.cancelled() else self.end(done.exception()))
        # What exists now lasts, so the collector need never look at it again.
        gc.collect()
        gc.freeze()
        self._role_not_ready_reason = not_ready_reason
        log.info("started release %s, as process %d", RELEASE, self._process.pid)
        try:
            await self._ended
            log.info("stopping")
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        # Only once: this must not keep the process from stopping while Redis is away.
        if isinstance(failure := self.blocking.attempt(presence.withdraw(self._process)), Unavailable):
            log.debug("could not withdraw from the list of processes: %s", failure)

    def _count_crash(self) -> None:
        listed = self.blocking.call(presence.overview(""))
        crashes_s = presence.crashes_before(self._process, listed, int(time.time()))
        self._process = replace(self._process, crashes_s=crashes_s)

    async def _keep_announcing(self) -> None:
        while True:
            self.store.try_once(presence.announce(self._process))
            await asyncio.sleep(presence.ANNOUNCE_MS / 1000)

    def _not_ready_reason(self) -> str | None:
        if self._ended.done():
            return "stopping"
        unusable = self._transport.unusable
        return f"paused: {unusable}" if unusable else self._role_not_ready_reason()

    def _serve_http(self, settings: Settings) -> str:
        listening = sockets.listen(settings.metrics_host, settings.metrics_port, "--metrics-port")
        HttpServer(listening, self._handle)
        return sockets.url("http", settings.metrics_host, listening.getsockname()[1]) + "/metrics"

    def _handle(self, path: str, headers: Mapping[str, str]) -> Reply:
        if path not in self.reports:
            return self._probes.handle(path, headers)
        try:
            return ok("application/json", self.reports[path]().model_dump_json().encode() + b"\n")
        except (TimeoutError, RuntimeError):
            return refusal(HTTPStatus.SERVICE_UNAVAILABLE, "the event loop is stuck, or has stopped")

    def _on_loop_error(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        error = context.get("exception")
        # The loop closes a connection that fails. A timer that fails would end its chain, and stall us all.
        is_routine = "transport" in context or (isinstance(error, OSError) and "socket" in context)
        if error is None or is_routine:
            loop.default_exception_handler(context)
        else:
            self.end(error)
