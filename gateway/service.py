"""The asyncio shell around a gateway."""

import asyncio
import secrets
import socket
from collections.abc import Callable

from prometheus_client import CollectorRegistry

from core_ext.relay.relay import POLLS_SOCKETS, Relay
from gateway.listener import Listener
from gateway.machine import Gateway
from gateway.metrics import GatewayMetrics
from gateway.web import WebPort, serve_web
from protocol.link import Peer, Wire
from protocol.link_adapter import LinkAdapter
from protocol.session import Delivery
from store.asking import Store
from store.clock import LoopClock


class GatewayService:
    """Serves players from the moment it is made until `stop`."""

    def __init__(
        self,
        listening: socket.socket,
        store: Store,
        registry: CollectorRegistry,
        *,
        delivery: Delivery,
        max_connections: int,
        on_crash: Callable[[Exception], None],
        polled: bool = POLLS_SOCKETS,
    ) -> None:
        self._on_crash = on_crash
        self._dialling: set[asyncio.Task[None]] = set()
        self._web: asyncio.Server | None = None
        self._relay = relay = Relay(max_connections)
        self._gateway = Gateway(
            relay,
            clock=LoopClock(),
            store=store,
            dial=self._dial,
            delivery=delivery,
            random_bytes=secrets.token_bytes,
            metrics=GatewayMetrics(registry, relay),
        )
        self._listener = Listener(listening, self._gateway, relay, polled=polled)

    async def open_web(self, port: WebPort) -> None:
        self._web = await serve_web(port, self._gateway, self._relay)

    def stop(self) -> None:
        if self._web is not None:
            self._web.close()
        self._listener.close()
        self._gateway.stop()

    def _dial(self, address: str, on_wire: Callable[[Wire], Peer], on_failure: Callable[[], None]) -> None:
        async def connect() -> None:
            host, _, port = address.rpartition(":")
            try:
                await asyncio.get_running_loop().create_connection(
                    lambda: LinkAdapter(on_wire, self._on_crash), host, int(port)
                )
            except OSError:
                on_failure()

        task = asyncio.create_task(connect())
        self._dialling.add(task)
        task.add_done_callback(self._dialling.discard)
