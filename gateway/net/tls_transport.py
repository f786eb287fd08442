"""TLS until the relay has the connection: the handshake, and the web port's requests.

asyncio's own TLS cannot hand a session over, with the bytes that it has buffered.
"""

import asyncio
import socket
from typing import Any, NamedTuple, cast

from core_ext.relay.tls import TlsEndpoint, TlsSession
from gateway.limits import HANDSHAKE_READ_BYTES


class Established(NamedTuple):
    session: TlsSession
    early: bytes
    """Plaintext that came with the handshake's end."""


class Handshakes:
    """Takes handshakes one step at a time, and lets the loop poll after each, so that no tick waits for many.

    Those under way do not queue behind new ones, since each holds large buffers until it is done.
    """

    def __init__(self) -> None:
        self._first_steps, self._later_steps = asyncio.Lock(), asyncio.Lock()

    async def run(self, client: socket.socket, endpoint: TlsEndpoint) -> Established:
        """Raises OSError."""
        loop, session = asyncio.get_running_loop(), None
        while True:
            if not (data := await loop.sock_recv(client, HANDSHAKE_READ_BYTES)):
                raise ConnectionResetError
            async with self._later_steps if session else self._first_steps:
                session = session or TlsSession(endpoint)
                early, reply = session.receive(data)
                await asyncio.sleep(0)
            await loop.sock_sendall(client, reply)
            if session.failure:
                raise session.failure
            if session.is_established:
                return Established(session, early)


class TlsTransport(asyncio.Transport, asyncio.Protocol):
    """The transport of `protocol`, and the protocol of the socket's transport."""

    _plain: asyncio.Transport

    def __init__(self, established: Established, protocol: asyncio.Protocol) -> None:
        super().__init__()
        self._session, self._early = established
        self._protocol = protocol
        self._is_detached = False

    def detach(self) -> tuple[asyncio.Transport, TlsSession, bytes]:
        """Give up the socket's transport, the session, and the plaintext that `protocol` has not had."""
        self._is_detached = True
        early, self._early = self._early, b""
        return self._plain, self._session, early

    # From the socket

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._plain = cast(asyncio.Transport, transport)
        self._protocol.connection_made(self)
        early, self._early = self._early, b""
        self._pass_on(early)

    def data_received(self, data: bytes) -> None:
        plaintext, reply = self._session.receive(data)
        self._write_records(reply)
        self._pass_on(plaintext)

    def pause_writing(self) -> None:
        self._protocol.pause_writing()

    def resume_writing(self) -> None:
        self._protocol.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._protocol.connection_lost(exc)

    def _pass_on(self, plaintext: bytes) -> None:
        if plaintext:
            self._protocol.data_received(plaintext)
        if self._session.has_ended and not self._is_detached:
            self.close()

    # To the socket

    def write(self, data: bytes | bytearray | memoryview) -> None:
        self._write_records(self._session.send(bytes(data)))

    def close(self) -> None:
        self._write_records(self._session.close())
        self._plain.close()

    def can_write_eof(self) -> bool:
        return False

    def abort(self) -> None:
        self._plain.abort()

    def is_closing(self) -> bool:
        return self._plain.is_closing()

    def pause_reading(self) -> None:
        self._plain.pause_reading()

    def resume_reading(self) -> None:
        self._plain.resume_reading()

    def get_extra_info(self, name: str, default: Any = None) -> Any:
        return self._plain.get_extra_info(name, default)

    def _write_records(self, records: bytes) -> None:
        if records and not self._plain.is_closing():
            self._plain.write(records)
