"""Accepts TCP clients, and hands them to the relay."""

import asyncio
import contextlib
import logging
import socket
from typing import cast

from core_ext.relay.relay import POLLS_SOCKETS, Relay
from gateway import errors
from gateway.machine import Gateway

log = logging.getLogger(__name__)

# Caps what the kernel holds for a client that has stopped reading, and so how stale its view can get.
SEND_BUFFER_BYTES = 32 * 1024
ACCEPTS_AT_ONCE = 256
ACCEPT_PAUSE_S = 0.25


class _Stream(asyncio.Protocol):
    """The portable way in: asyncio reads the socket, and the relay writes through this sink."""

    _transport: asyncio.Transport
    _slot: int | None = None

    def __init__(self, gateway: Gateway, relay: Relay) -> None:
        self._gateway = gateway
        self._relay = relay

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        if self._relay.is_full():
            self._transport.write(errors.FULL.encode())
            self._transport.close()
        else:
            self._slot = self._gateway.add_client(lambda: self._relay.open(self))

    def data_received(self, data: bytes) -> None:
        if self._slot is not None:
            self._relay.feed(self._slot, data)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._slot is not None:
            self._relay.hang_up(self._slot)

    def write(self, data: bytes) -> int:
        if self._transport.is_closing() or self._transport.get_write_buffer_size():
            return 0
        self._transport.write(data)
        return len(data)

    def finish(self) -> None:
        if not self._transport.is_closing():
            self._transport.write_eof()

    def abort(self) -> None:
        self._slot = None
        self._transport.abort()


class Listener:
    def __init__(
        self, listening: socket.socket, gateway: Gateway, relay: Relay, *, polled: bool = POLLS_SOCKETS
    ) -> None:
        self._listening = listening
        self._gateway = gateway
        self._relay = relay
        self._polled = polled
        self._loop = asyncio.get_running_loop()
        self._starting: set[asyncio.Task[None]] = set()
        self._resume: asyncio.TimerHandle | None = None
        listening.setblocking(False)
        self._watch()

    def close(self) -> None:
        if self._resume is not None:
            self._resume.cancel()
        self._loop.remove_reader(self._listening.fileno())

    def _watch(self) -> None:
        self._loop.add_reader(self._listening.fileno(), self._accept)

    def _accept(self) -> None:
        for _ in range(ACCEPTS_AT_ONCE):
            try:
                client, _ = self._listening.accept()
            except (BlockingIOError, InterruptedError, ConnectionAbortedError):
                return
            except OSError as error:
                log.warning("cannot accept a client: %s", error.strerror)
                self.close()
                self._resume = self._loop.call_later(ACCEPT_PAUSE_S, self._watch)
                return
            # A client that has reset its connection already makes any of these calls fail.
            with client, contextlib.suppress(OSError):
                self._admit(client)

    def _admit(self, client: socket.socket) -> None:
        client.setblocking(False)
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        client.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
        if self._relay.is_full():
            client.send(errors.FULL.encode())
            client.shutdown(socket.SHUT_WR)
            client.recv(4096)
        elif self._polled:
            self._gateway.add_client(lambda: self._relay.adopt(client.detach()))
        else:
            task = self._loop.create_task(self._start_stream(socket.socket(fileno=client.detach())))
            self._starting.add(task)
            task.add_done_callback(self._starting.discard)

    async def _start_stream(self, client: socket.socket) -> None:
        try:
            await self._loop.connect_accepted_socket(lambda: _Stream(self._gateway, self._relay), client)
        except OSError:
            client.close()
