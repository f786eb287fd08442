"""A blocking connection to a world, over TCP or WebSocket, with or without TLS."""

import functools
import socket
import ssl

from wsproto import ConnectionType, WSConnection, events
from wsproto.utilities import ProtocolError

from protocol.common.streams import Address, default_tls

_READ_BYTES = 1 << 16
_NOTHING_YET = (TimeoutError, BlockingIOError, ssl.SSLWantReadError)


@functools.cache
def _tls() -> ssl.SSLContext:
    return default_tls()


class Connection:
    """Every method raises OSError once the connection is of no more use."""

    def __init__(self, address: Address, limit_s: float) -> None:
        self._limit_s = limit_s
        self.may_hold_more = False
        """Whether the last read could have left something behind. TLS gives one record at a time."""
        self._socket = socket.create_connection((address.host, address.port), limit_s)
        try:
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if address.is_encrypted:
                self._socket = _tls().wrap_socket(self._socket, server_hostname=address.host)
            self._handshake(address)
        except BaseException:
            self.close()
            raise

    def _handshake(self, address: Address) -> None:
        pass

    def send(self, data: bytes) -> None:
        self._socket.settimeout(self._limit_s)
        while data:  # Half the cost of gevent's sendall.
            data = data[self._socket.send(data) :]

    def receive(self, wait_s: float) -> bytes:
        """What has arrived, or arrives first within that time. It may be nothing."""
        self._socket.settimeout(wait_s)
        try:
            data = self._socket.recv(_READ_BYTES)
        except _NOTHING_YET:
            self.may_hold_more = False
            return b""
        self.may_hold_more = len(data) == _READ_BYTES or isinstance(self._socket, ssl.SSLSocket)
        if not data:
            raise ConnectionResetError("the server closed the connection")
        return data

    def close(self) -> None:
        self._socket.close()


class WebSocketConnection(Connection):
    def _handshake(self, address: Address) -> None:
        self._framing = WSConnection(ConnectionType.CLIENT)
        self._is_accepted = False
        host = f"[{address.host}]" if ":" in address.host else address.host
        self._send_event(events.Request(f"{host}:{address.port}", address.socket_path))
        # The server says nothing more before HELLO, so no message is lost here.
        while not self._is_accepted:
            if not (data := super().receive(self._limit_s)):
                raise TimeoutError("the WebSocket handshake timed out")
            self._unwrap(data)

    def send(self, data: bytes) -> None:
        self._send_event(events.BytesMessage(data))

    def receive(self, wait_s: float) -> bytes:
        data = super().receive(wait_s)
        return data and self._unwrap(data)

    def _send_event(self, event: events.Event) -> None:
        try:
            super().send(self._framing.send(event))
        except ProtocolError:
            raise ConnectionResetError("the server closed the WebSocket") from None

    def _unwrap(self, data: bytes) -> bytes:
        """A close needs no handling: the messages before it count, and the end of the stream follows."""
        messages = bytearray()
        try:
            self._framing.receive_data(data)
            for event in self._framing.events():
                if isinstance(event, events.BytesMessage):
                    messages += event.data
                elif isinstance(event, events.Ping):
                    self._send_event(event.response())
                elif isinstance(event, events.AcceptConnection):
                    self._is_accepted = True
                elif isinstance(event, events.RejectConnection):
                    raise ConnectionRefusedError(f"the WebSocket was refused with HTTP {event.status_code}")
        except ProtocolError as error:
            raise ConnectionError("it is no Tessera WebSocket") from error
        return bytes(messages)


def connect(address: Address, limit_s: float) -> Connection:
    return (WebSocketConnection if address.scheme in ("ws", "wss") else Connection)(address, limit_s)
