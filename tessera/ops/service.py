"""`tessera ops`, which `tessera up` also runs in its own process.

The pages and the world's metrics are not even imported until someone asks for them.
"""

import asyncio
import contextlib
import logging
import os
import threading
from collections.abc import Callable, Mapping
from pathlib import Path

from gateway.http.site import Reply
from store.client.connections import BlockingConnection
from store.errors import StoreError
from store.world import identity, presence
from tessera import connect, sockets
from tessera.ops.http import Handler, HttpServer, Probes
from tessera.ops.monitor import Monitor, public_addresses
from tessera.ops.targets import list_targets
from tessera.release import RELEASE
from tessera.servers.process import create_registry, run_until_stopped
from tessera.settings import Settings

log = logging.getLogger(__name__)

TARGETS_FILE = "targets.json"


class Ops:
    """Holds its port from the moment it is made, and answers once it is `run`."""

    def __init__(self, settings: Settings, targets_file: Path | None = None) -> None:
        self._settings = settings
        public_addresses(settings)  # A mistake in them must start no world.
        self._listening = sockets.listen(settings.ops_host, settings.ops_port, "--ops-port")
        self.url = sockets.url("http", settings.ops_host, self._listening.getsockname()[1]) + "/"
        self._process = presence.Process(
            presence.OPS, presence.OPS, os.getpid(), f"{self.url}metrics", release=RELEASE
        )
        self._targets_file = targets_file
        self._written = b""
        self._registry = create_registry()
        self._probes = Probes(self._registry, lambda: None)
        self._pages: Handler | None = None
        self._loading = threading.Lock()

    def close(self) -> None:
        self._listening.close()

    async def run(self, on_ready: Callable[[], object]) -> None:
        """Serve until cancelled."""
        self._connection = BlockingConnection(
            connect.redis_url(self._settings), self._settings.world_id or ""
        )
        self._monitor = Monitor(self._connection, self._settings, self._registry)
        server = HttpServer(self._listening, self._handle)
        with contextlib.closing(self._connection), contextlib.closing(server):
            try:
                await asyncio.to_thread(self._announce)
                on_ready()
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._monitor.run())
                    while True:
                        await asyncio.sleep(presence.ANNOUNCE_MS / 1000)
                        await asyncio.to_thread(self._announce)
            finally:
                self._connection.attempt(presence.withdraw(self._process))

    def _announce(self) -> None:
        with contextlib.suppress(StoreError):  # The file then keeps what was last known.
            if not self._connection.world_id:
                self._connection.world_id = self._connection.call(identity.open_world()).id
            self._connection.call(presence.announce(self._process))
            if self._targets_file is not None:
                overview = self._connection.call(presence.overview(""))
                self._write(self._targets_file, list_targets(overview, self._monitor.roster.unlisted))

    def _write(self, path: Path, targets: bytes) -> None:
        if targets == self._written:
            return
        self._written = targets
        try:
            # Prometheus reads the file as soon as it changes, and must not find half of it.
            draft = path.with_suffix(".new")
            draft.write_bytes(targets)
            draft.replace(path)
        except OSError as error:
            log.warning("cannot write %s: %s", path, error.strerror)

    def _handle(self, path: str, headers: Mapping[str, str]) -> Reply:
        if path in ("/livez", "/readyz"):
            return self._probes.handle(path, headers)
        with self._loading:
            if self._pages is None:
                from tessera.ops.pages import Pages
                from tessera.ops.world_metrics import WorldMetrics

                self._pages = Pages(self._connection, self._monitor).handle
                plugins, monitor = self._settings.plugins, self._monitor
                self._registry.register(WorldMetrics(self._connection, plugins, lambda: monitor.store_error))
        return (self._probes.handle if path == "/metrics" else self._pages)(path, headers)


async def run_ops(settings: Settings) -> None:
    connect.connect(settings).close()  # A wrong address is better told now than shown as an outage.
    with contextlib.closing(Ops(settings)) as ops:
        await run_until_stopped(ops.run(lambda: log.info("the ops page is at %s", ops.url)))
