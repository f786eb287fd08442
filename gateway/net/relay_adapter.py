"""Hands a connection that is ready to play to the relay: its socket if it can, or else a stream."""

import asyncio
import logging
import os
import socket
from dataclasses import dataclass
from typing import cast

from core_ext.relay.relay import POLLS_SOCKETS, Relay, wrap_last_frame
from core_ext.relay.tls import TlsSession
from gateway.gateway import Gateway
from gateway.metrics import GatewayMetrics
from gateway.net.admission import Permit
from gateway.net.tls_transport import TlsTransport

log = logging.getLogger(__name__)

# For a refused client to read why.
LINGER_S = 2.0


def create_relay(max_connections: int, *, io_uring: bool) -> Relay:
    relay = Relay(max_connections)
    if io_uring and POLLS_SOCKETS and not relay.use_io_uring():
        log.info("this system allows no io_uring, so each packet costs a system call")
    return relay


class _Stream(asyncio.Protocol):
    """Without epoll, or with a reply still unsent: asyncio reads, and the relay writes through this sink."""

    slot: int | None = None

    def __init__(self, relay: Relay, transport: asyncio.Transport) -> None:
        self._relay = relay
        self._transport = transport

    def data_received(self, data: bytes) -> None:
        if self.slot is not None:
            self._relay.feed(self.slot, data)

    def connection_lost(self, exc: Exception | None) -> None:
        if self.slot is not None:
            self._relay.hang_up(self.slot)

    def write(self, data: bytes) -> int:
        if self._transport.is_closing() or self._transport.get_write_buffer_size():
            return 0
        self._transport.write(data)
        return len(data)

    def finish(self) -> None:
        if not self._transport.is_closing():
            self._transport.write_eof()

    def abort(self) -> None:
        self.slot = None
        self._transport.abort()


@dataclass(frozen=True)
class RelayAdapter:
    gateway: Gateway
    relay: Relay
    metrics: GatewayMetrics

    def take_socket(
        self, fd: int, permit: Permit, *, is_websocket: bool = False, tls: TlsSession | None = None
    ) -> int:
        slot = self.gateway.add_client(lambda: self.relay.adopt(fd, is_websocket, tls), permit.address)
        self.relay.when_forgotten(slot, permit.release)
        return slot

    def take_stream(
        self, transport: asyncio.Transport, permit: Permit, *, is_websocket: bool = False, early: bytes = b""
    ) -> bool:
        """`early` has been read from it already. If it is refused, the caller must end it."""
        if permit.refusal:
            transport.write(wrap_last_frame(self.count_refusal(permit), is_websocket))
            return False
        tls = None
        if isinstance(transport, TlsTransport):
            transport, tls, unread = transport.detach()
            early += unread
        if POLLS_SOCKETS and not transport.get_write_buffer_size():
            try:
                fd = os.dup(cast(socket.socket, transport.get_extra_info("socket")).fileno())
            except OSError:
                transport.abort()
                return False
            transport.abort()
            slot = self.take_socket(fd, permit, is_websocket=is_websocket, tls=tls)
        else:
            stream = _Stream(self.relay, transport)
            transport.set_protocol(stream)
            slot = stream.slot = self.gateway.add_client(
                lambda: self.relay.open(stream, is_websocket, tls), permit.address
            )
            self.relay.when_forgotten(slot, permit.release)
        if early:
            self.relay.feed_plaintext(slot, early)
        return True

    def count_refusal(self, permit: Permit) -> bytes:
        """Returns the frame that tells the client."""
        assert permit.refusal
        self.metrics.errors.labels(permit.refusal.code).inc()
        return permit.refusal.encode()


class PendingConnection(asyncio.Protocol):
    """A stream that is not the relay's yet. It holds the permit, and is aborted at its deadline."""

    transport: asyncio.Transport

    def __init__(self, adapter: RelayAdapter, permit: Permit) -> None:
        self.adapter = adapter
        self.permit = permit
        self._deadline: asyncio.TimerHandle | None = None
        self._is_in_relay = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.begin()

    def begin(self) -> None:
        self.pass_to_relay()

    def pass_to_relay(self, *, is_websocket: bool = False, early: bytes = b"") -> None:
        if self.adapter.take_stream(self.transport, self.permit, is_websocket=is_websocket, early=early):
            self._is_in_relay = True
            self._cancel_deadline()
        else:
            self.abort_after(LINGER_S)

    def abort_after(self, seconds: float) -> None:
        self._cancel_deadline()
        self._deadline = asyncio.get_running_loop().call_later(seconds, self.transport.abort)

    def connection_lost(self, exc: Exception | None) -> None:
        self._cancel_deadline()
        self.abandon()

    def abandon(self) -> None:
        if not self._is_in_relay:
            self.permit.release()

    def _cancel_deadline(self) -> None:
        if self._deadline is not None:
            self._deadline.cancel()
