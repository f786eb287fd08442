"""The asyncio shell around a gateway."""

import asyncio
import logging
import secrets
import socket
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import partial

from prometheus_client import CollectorRegistry

from core_ext.relay.relay import POLLS_SOCKETS, Relay
from gateway.auth.hashing import HashingThread
from gateway.auth.login_limits import LoginLimits
from gateway.gateway import Gateway
from gateway.http.web import HttpConnection, WebServer
from gateway.metrics import GatewayMetrics
from gateway.net.admission import Admission, ConnectionLimits, Networks
from gateway.net.listener import Listener, ListenerContext
from gateway.net.relay_adapter import RelayAdapter
from gateway.net.tls import Certificate
from protocol.link import LinkReceiver, LinkTransport
from protocol.link_adapter import LinkAdapter
from protocol.session import Delivery
from store.client.client import StoreClient
from store.client.clock import LoopClock

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Ports:
    tcp: socket.socket
    web: socket.socket | None
    certificate: Certificate | None
    proxies: Networks


class GatewayService:
    """Serves players from the moment it is made until `stop`."""

    def __init__(
        self,
        ports: Ports,
        web: WebServer,
        store: StoreClient,
        registry: CollectorRegistry,
        *,
        games: Container[str],
        delivery: Delivery,
        connection_limits: ConnectionLimits,
        login_limits: LoginLimits,
        on_crash: Callable[[Exception], None],
        io_uring: bool,
        polled: bool = POLLS_SOCKETS,
    ) -> None:
        self._on_crash = on_crash
        self._dialling: set[asyncio.Task[None]] = set()
        relay = Relay(connection_limits.total)
        if io_uring and polled and not relay.use_io_uring():
            log.info("this system allows no io_uring, so each packet costs a system call")
        metrics = GatewayMetrics(registry, relay)
        self._hashing = HashingThread()
        self._gateway = Gateway(
            relay,
            clock=LoopClock(),
            store=store,
            dial=self._dial,
            games=games,
            delivery=delivery,
            random_bytes=secrets.token_bytes,
            metrics=metrics,
            limits=login_limits,
            offload=self._hashing.run,
        )
        adapter = RelayAdapter(self._gateway, relay, metrics, polled=polled)
        context = ListenerContext(
            Admission(connection_limits), adapter, metrics, ports.certificate, ports.proxies
        )
        self._listeners = [Listener(ports.tcp, context)]
        if ports.web:
            self._listeners.append(Listener(ports.web, context, partial(HttpConnection, web)))

    def stop(self) -> None:
        for listener in self._listeners:
            listener.close()
        self._gateway.stop()
        self._hashing.close()

    def _dial(
        self,
        address: str,
        on_connect: Callable[[LinkTransport], LinkReceiver],
        on_failure: Callable[[], None],
    ) -> None:
        async def connect() -> None:
            host, _, port = address.rpartition(":")
            try:
                await asyncio.get_running_loop().create_connection(
                    lambda: LinkAdapter(on_connect, self._on_crash), host, int(port)
                )
            except OSError:
                on_failure()

        task = asyncio.create_task(connect())
        self._dialling.add(task)
        task.add_done_callback(self._dialling.discard)
