"""Reaches a world over TCP or WebSocket, with or without TLS. All carry the same bytes."""

import asyncio
import contextlib
import ipaddress
import re
from dataclasses import dataclass
from ssl import VERIFY_X509_STRICT, SSLCertVerificationError, SSLContext, SSLError, create_default_context
from typing import Any, Protocol, Self
from urllib.parse import quote, urlsplit

import picows

from protocol.addresses import is_private_address
from protocol.limits import MAX_CLIENT_FRAME_BYTES, MAX_SERVER_FRAME_BYTES

_DEFAULT_PORTS = {"tcp": 7777, "tls": 7777, "ws": 7778, "wss": 443}
_PATH = re.compile(r"(/[^\s/]+)*")


class WrongPort(ConnectionError):
    """Something answers, but not as the address's scheme says. The message has the likely cause."""


@dataclass(frozen=True, order=True)
class Address:
    scheme: str
    host: str
    port: int
    path: str = ""
    """The sub-path under which a proxy serves the web port, with no slash at its end."""

    @property
    def is_encrypted(self) -> bool:
        return self.scheme in ("tls", "wss")

    @classmethod
    def parse(cls, url: str) -> Self:
        """People leave out the scheme and the port, and the brackets round an IPv6 address."""
        text = url.strip()
        with contextlib.suppress(ValueError):
            text = f"[{ipaddress.IPv6Address(text)}]"
        with contextlib.suppress(ValueError):
            parts = urlsplit(text if "://" in text else f"tcp://{text}")
            host = parts.hostname or ""
            # A port alone would be read as an IPv4 address.
            has_host = host.encode("idna") and (host == "0" or not host.isdigit())
            path = parts.path.removesuffix("/").removesuffix("/ws")
            has_path = _PATH.fullmatch(path) if parts.scheme in ("ws", "wss") else not path
            has_more = "@" in parts.netloc or not has_path or parts.query
            if parts.scheme in _DEFAULT_PORTS and has_host and parts.port != 0 and not has_more:
                port = parts.port or _DEFAULT_PORTS[parts.scheme]
                return cls(parts.scheme, host, port, quote(path, safe="/%:@!$&'()*+,;="))
        shown = "one with a name or password in it" if "@" in url else repr(url)
        raise ValueError(
            "a world's address looks like tcp://127.0.0.1:7777 or ws://127.0.0.1:7778, "
            f"or starts with tls:// or wss://, not {shown}"
        )

    @property
    def socket_path(self) -> str:
        return f"{self.path}/ws"

    @property
    def url(self) -> str:
        return self._root + (self.socket_path if self.path else "")

    @property
    def socket_url(self) -> str:
        return self._root + self.socket_path

    @property
    def web_url(self) -> str:
        """Without any sub-path. A world's web port is the one after its TCP port."""
        port = self.port + (self.scheme in ("tcp", "tls"))
        return Address("https" if self.is_encrypted else "http", self.host, port).url

    @property
    def _root(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}"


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
        self.has_opened = False

    def on_ws_connected(self, transport: picows.WSTransport) -> None:
        self._transport, self.has_opened = transport, True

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


def default_tls() -> SSLContext:
    """Trusts the system's authorities, or those of SSL_CERT_FILE."""
    context = create_default_context()
    # From Python 3.13 on, this refuses an authority that `openssl req -x509` has made.
    context.verify_flags &= ~VERIFY_X509_STRICT
    return context


async def open_stream(address: Address, ssl: SSLContext | None = None) -> tuple[asyncio.StreamReader, Writer]:
    """Raises OSError if no world answers there. By default the system's CAs are trusted."""
    context = (ssl or default_tls()) if address.is_encrypted else None
    try:
        if address.scheme in ("ws", "wss"):
            return await _open_web_socket(address, context)
        return await asyncio.open_connection(address.host, address.port, ssl=context)
    except (SSLError, ConnectionResetError) as error:
        # An alert comes from a server that does speak TLS.
        if not address.is_encrypted or isinstance(error, SSLCertVerificationError) or "ALERT" in str(error):
            raise
        raise WrongPort(
            "it does not answer in TLS. A world without TLS takes tcp://, and ws:// on its web port"
        ) from error


async def _open_web_socket(address: Address, ssl: SSLContext | None) -> tuple[asyncio.StreamReader, Writer]:
    socket = _WebSocket()
    try:
        await picows.ws_connect(
            lambda: socket,
            address.socket_url,
            ssl_context=ssl,
            max_frame_size=2 * MAX_SERVER_FRAME_BYTES,
            use_aiofastnet=False,
        )
    except picows.WSError as error:
        raise WrongPort(f"it is no Tessera WebSocket: {error}") from error
    # picows returns as usual if the server hangs up before the handshake ends.
    if not socket.has_opened:
        raise WrongPort(
            "it does not answer in HTTP. If this is the game's own port, use "
            f"{'tls' if address.is_encrypted else 'tcp'}://, or the next port for a WebSocket"
        )
    return socket.reader, socket


def check_first_reply(address: Address, data: bytes) -> None:
    """Raises OSError unless these first bytes could be a world's."""
    scheme = "wss" if address.is_encrypted else "ws"
    advice = f"If this is a world's web port, use the port before it, or {scheme}:// in the SDK"
    if data.startswith(b"HTTP/"):
        raise WrongPort(f"it answers in HTTP. {advice}")
    if not data:
        hint = "" if address.scheme in ("ws", "wss") else f". {advice}"
        raise ConnectionResetError(f"it closed the connection without a word{hint}")
