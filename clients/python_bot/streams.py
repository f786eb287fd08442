"""Reaches a world over TCP or WebSocket, with or without TLS. All carry the same bytes."""

import asyncio
from ssl import SSLContext
from typing import Any, NamedTuple, Protocol, Self
from urllib.parse import urlsplit

import picows

from protocol.addresses import is_private_address
from protocol.limits import MAX_CLIENT_FRAME_BYTES, MAX_SERVER_FRAME_BYTES

_DEFAULT_PORTS = {"tcp": 7777, "tls": 7777, "ws": 7778, "wss": 443}


class Address(NamedTuple):
    scheme: str
    host: str
    port: int

    @property
    def is_encrypted(self) -> bool:
        return self.scheme in ("tls", "wss")

    @classmethod
    def parse(cls, url: str) -> Self:
        parts = urlsplit(url)
        if parts.scheme not in _DEFAULT_PORTS or not parts.hostname:
            raise ValueError(
                "a world's address looks like tcp://127.0.0.1:7777 or ws://127.0.0.1:7778, "
                f"or starts with tls:// or wss://, not {url!r}"
            )
        return cls(parts.scheme, parts.hostname, parts.port or _DEFAULT_PORTS[parts.scheme])


class Writer(Protocol):
    def write(self, data: bytes) -> None: ...

    def is_closing(self) -> bool: ...

    def close(self) -> None: ...

    def get_extra_info(self, name: str) -> Any: ...


def is_private(writer: Writer) -> bool:
    """Whether a password may be sent. It asks the socket, since a name or a redirect can lead anywhere."""
    if writer.get_extra_info("ssl_object") is not None:
        return True
    if not (peer := writer.get_extra_info("peername")):
        raise ConnectionResetError("the connection was closed")
    return is_private_address(peer[0])


class _WebSocket(picows.WSListener):
    _transport: picows.WSTransport

    def __init__(self) -> None:
        self.reader = asyncio.StreamReader()

    def on_ws_connected(self, transport: picows.WSTransport) -> None:
        self._transport = transport

    def on_ws_frame(self, transport: picows.WSTransport, frame: picows.WSFrame) -> None:
        if frame.msg_type in (picows.WSMsgType.BINARY, picows.WSMsgType.CONTINUATION):
            self.reader.feed_data(frame.get_payload_as_bytes())
        elif frame.msg_type == picows.WSMsgType.CLOSE:
            self.close()

    def on_ws_disconnected(self, transport: picows.WSTransport) -> None:
        self.reader.feed_eof()

    def write(self, data: bytes) -> None:
        for start in range(0, len(data), MAX_CLIENT_FRAME_BYTES):
            self._transport.send(picows.WSMsgType.BINARY, data[start : start + MAX_CLIENT_FRAME_BYTES])

    def is_closing(self) -> bool:
        return self._transport.underlying_transport.is_closing()

    def close(self) -> None:
        self._transport.disconnect()

    def get_extra_info(self, name: str) -> Any:
        return self._transport.underlying_transport.get_extra_info(name)


async def open_stream(address: Address, ssl: SSLContext | None = None) -> tuple[asyncio.StreamReader, Writer]:
    """Raises OSError if no world answers there. By default the system's CAs are trusted."""
    if address.scheme == "tcp":
        return await asyncio.open_connection(address.host, address.port)
    if address.scheme == "tls":
        return await asyncio.open_connection(address.host, address.port, ssl=ssl or True)
    host = f"[{address.host}]" if ":" in address.host else address.host
    socket = _WebSocket()
    try:
        await picows.ws_connect(
            lambda: socket,
            f"{address.scheme}://{host}:{address.port}/ws",
            ssl_context=ssl,
            max_frame_size=2 * MAX_SERVER_FRAME_BYTES,
            use_aiofastnet=False,
        )
    except picows.WSError as error:
        raise ConnectionError(f"it is no Tessera WebSocket: {error}") from error
    return socket.reader, socket
