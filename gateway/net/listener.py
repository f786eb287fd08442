"""Accepts connections on one port, learns whose they are, and starts TLS."""

import asyncio
import contextlib
import logging
import socket
from collections.abc import Callable
from dataclasses import dataclass, field

from core_ext.relay.relay import POLLS_SOCKETS
from gateway.limits import FIRST_BYTES_WAIT_S, MAX_PROXY_HEADER_BYTES, SEND_BUFFER_BYTES
from gateway.net import proxy_header
from gateway.net.admission import Admission, Networks, Permit, is_within, unmapped_address
from gateway.net.proxy_header import Address
from gateway.net.relay_adapter import PendingConnection, RelayAdapter
from gateway.net.tls import Certificate, looks_like_tls
from gateway.net.tls_transport import Handshakes, TlsTransport
from protocol.limits import HANDSHAKE_TIMEOUT_MS
from protocol.packing import ProtocolError
from protocol.session import MAGIC, Error, ErrorCode

log = logging.getLogger(__name__)

ACCEPTS_AT_ONCE = 256
ACCEPT_PAUSE_S = 0.25
# Its length, its type and its magic.
HELLO_START_BYTES = 7
NEEDS_TLS = Error(ErrorCode.MALFORMED, "this world needs TLS: connect with tls://, wss:// or https://")


@dataclass(frozen=True)
class ListenerContext:
    """What both ports share."""

    admission: Admission
    adapter: RelayAdapter
    certificate: Certificate | None
    proxies: Networks
    handshakes: Handshakes = field(default_factory=Handshakes)


def _has_said_hello(client: socket.socket) -> bool:
    """In a rush most have by the time that they are accepted, and so need no task to wait for it."""
    try:
        return MAGIC in client.recv(HELLO_START_BYTES, socket.MSG_PEEK)
    except BlockingIOError:
        return False


class Listener:
    def __init__(
        self,
        listening: socket.socket,
        context: ListenerContext,
        make_protocol: Callable[[RelayAdapter, Permit], PendingConnection] | None = None,
        web_proxies: Networks = (),
    ) -> None:
        """`make_protocol` is for a port where something comes before Tessera's own frames.

        It identifies the clients of `web_proxies`, which send no PROXY header to this port.
        """
        self._listening = listening
        self._context = context
        self._make_protocol = make_protocol
        self._web_proxies = web_proxies
        self._diagnostics = context.admission.diagnostics
        self._loop = asyncio.get_running_loop()
        self._starting: set[asyncio.Task[None]] = set()
        self._resume: asyncio.TimerHandle | None = None
        listening.setblocking(False)
        self._start_accepting()

    def close(self) -> None:
        if self._resume is not None:
            self._resume.cancel()
        self._loop.remove_reader(self._listening.fileno())

    def _start_accepting(self) -> None:
        self._loop.add_reader(self._listening.fileno(), self._accept)

    def _accept(self) -> None:
        for _ in range(ACCEPTS_AT_ONCE):
            try:
                client, peer = self._listening.accept()
            except (BlockingIOError, InterruptedError, ConnectionAbortedError):
                return
            except OSError as error:
                log.warning("cannot accept a client: %s", error.strerror)
                self.close()
                self._resume = self._loop.call_later(ACCEPT_PAUSE_S, self._start_accepting)
                return
            # A client that has reset its connection already makes any call on it fail.
            with client, contextlib.suppress(OSError):
                client.setblocking(False)
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                client.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
                self._admit(client, unmapped_address(peer[0]))

    def _admit(self, client: socket.socket, peer: Address) -> None:
        context = self._context
        permit = Permit(context.admission, peer)
        has_header = is_within(peer, context.proxies) and not is_within(peer, self._web_proxies)
        if not has_header:
            self._identify(permit, peer)
        is_plain = not (self._make_protocol or context.certificate)
        if not permit.may_linger:
            permit.release()
            refusal = context.adapter.count_refusal(permit)
            if is_plain:
                client.send(refusal)
                client.recv(4096)  # Closing with input unread would reset the connection.
        elif is_plain and POLLS_SOCKETS and not (has_header or permit.refusal) and _has_said_hello(client):
            context.adapter.take_socket(client.detach(), permit)
        else:
            detached = socket.socket(fileno=client.detach())
            task = self._loop.create_task(self._start(detached, permit, has_header))
            self._starting.add(task)
            task.add_done_callback(self._starting.discard)

    def _identify(self, permit: Permit, peer: Address) -> None:
        permit.peer = peer
        if not is_within(peer, self._web_proxies):
            permit.identify(peer)

    async def _start(self, client: socket.socket, permit: Permit, has_header: bool) -> None:
        context, peer = self._context, permit.peer
        pending = (self._make_protocol or PendingConnection)(context.adapter, permit)
        try:
            async with asyncio.timeout(HANDSHAKE_TIMEOUT_MS / 1000):
                client.setblocking(False)
                if has_header:
                    self._identify(permit, await self._read_proxy_header(client, peer))
                elif not permit.refusal:
                    await self._check_for_proxy_header(client, peer)
                tls = None
                if context.certificate and permit.may_linger:
                    if looks_like_tls(await self._peek(client)):
                        tls = context.certificate.endpoint()
                    elif not permit.peer.is_loopback:
                        permit.refuse(NEEDS_TLS)
                        if permit.peer != peer or is_within(peer, self._web_proxies):
                            self._diagnostics.proxy_problem("no_tls", peer, "a connection")
                if not permit.may_linger:
                    raise ConnectionRefusedError
                if POLLS_SOCKETS and not (self._make_protocol or tls or permit.refusal):
                    context.adapter.take_socket(client.detach(), permit)
                    return
                protocol: asyncio.Protocol = pending
                if tls:
                    protocol = TlsTransport(await context.handshakes.run(client, tls), pending)
                await self._loop.connect_accepted_socket(lambda: protocol, client)
        except Exception as error:
            errors = context.adapter.metrics.errors
            if not isinstance(error, OSError | ProtocolError):
                log.exception("a client's handshake has failed")
                errors.labels(ErrorCode.SERVER_FAULT).inc()
            elif not isinstance(error, ConnectionError):
                is_late = isinstance(error, TimeoutError)
                errors.labels(ErrorCode.TIMED_OUT if is_late else ErrorCode.MALFORMED).inc()
            client.close()
            pending.abandon()

    async def _read_proxy_header(self, client: socket.socket, proxy: Address) -> Address:
        """Takes no byte past the header, since what follows may be TLS's."""
        taken = b""
        try:
            while not (header := proxy_header.read_header(taken + (waiting := await self._peek(client)))):
                taken += client.recv(len(waiting))
        except ProtocolError as error:
            self._diagnostics.proxy_problem("no_header", proxy, error)
            raise
        client.recv(header.size - len(taken))
        return unmapped_address(header.client or proxy)

    async def _check_for_proxy_header(self, client: socket.socket, peer: Address) -> None:
        """Takes no byte, so what follows refuses the header. That of a health check names no client."""
        with contextlib.suppress(TimeoutError, ProtocolError):
            async with asyncio.timeout(FIRST_BYTES_WAIT_S):
                header = proxy_header.read_header(await self._peek(client))
            if header and header.client:
                self._diagnostics.proxy_problem("undeclared", peer, "a PROXY header")

    async def _peek(self, client: socket.socket) -> bytes:
        while True:
            with contextlib.suppress(BlockingIOError):
                if waiting := client.recv(MAX_PROXY_HEADER_BYTES, socket.MSG_PEEK):
                    return waiting
                raise ConnectionResetError
            readable = asyncio.Event()
            self._loop.add_reader(client.fileno(), readable.set)
            try:
                await readable.wait()
            finally:
                self._loop.remove_reader(client.fileno())
