from typing import Protocol, type_check_only

from typing_extensions import disjoint_base

from core_ext.relay.connections import Connections
from core_ext.relay.tls import TlsSession

POLLS_SOCKETS: bool

def wrap_last_frame(frame: bytes, is_websocket: bool) -> bytes:
    """The bytes that end a connection with this frame."""

@type_check_only
class Sink(Protocol):
    def write(self, data: bytes) -> int:
        """Take some of the bytes, and return how many. The relay offers the rest again later."""

    def finish(self) -> None:
        """Nothing more will be written."""

    def abort(self) -> None: ...

@disjoint_base
class Relay(Connections):
    def set_time(self, now_ms: int) -> None: ...
    def adopt(self, fd: int, is_websocket: bool = False, tls: TlsSession | None = None) -> int:
        """Take over a connected socket, and return its slot. Needs POLLS_SOCKETS. `tls` is established."""

    def open(self, sink: Sink, is_websocket: bool = False, tls: TlsSession | None = None) -> int:
        """Add a connection whose bytes come by `feed` and leave by `sink`."""

    def feed(self, slot: int, data: bytes) -> None: ...
    def feed_plaintext(self, slot: int, data: bytes) -> None:
        """What was read, and decrypted if it has TLS, before the connection was added."""

    def hang_up(self, slot: int) -> None: ...
    def poll(self) -> None:
        """Read every adopted socket that has input, and retry every backlog."""

    def add_route(self, slot: int, link: int) -> int: ...
    def remove_route(self, slot: int) -> None: ...
    def take_commands(self, link: int) -> bytes: ...
    def deliver(self, link: int, frames: bytes) -> None: ...
    def send(self, slot: int, frame: bytes) -> None: ...
    def close(self, slot: int, last_frame: bytes) -> None: ...
    def sweep(self) -> None:
        """Send keepalives and detect timeouts. Call it about once a second."""
