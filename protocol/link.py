"""The frames between a gateway and a shard.

Each end proves that it knows the world's secret without sending it. After that a *route*, chosen by
the gateway, stands for one attachment of one client.
"""

import hmac
from enum import IntEnum
from typing import Protocol

from protocol.packing import Reader, frame, varint

VERSION = 2
NONCE_BYTES = 16
# Until it has proved itself, the other end gets no room to waste.
MAX_GREETING_BYTES = 256
# About half a minute of frames for 10,000 players in the generated world.
MAX_UNSENT_BYTES = 64 << 20
# A link's number and a route share one 64-bit key in the core.
LINK_BITS = 10
MAX_LINKS = 1 << LINK_BITS
ROUTE_BITS = 52


class ToShard(IntEnum):
    HELLO = 1  # msgpack: version, nonce, proof, players (false for a link that carries only probes)
    ATTACH = 2  # route, account, attachment, strict
    DETACH = 3  # route, quit
    COMMANDS = 4  # any number of: route, size, a client's COMMAND payload
    GATHERED = 5  # tick
    PROBE = 6


class ToGateway(IntEnum):
    CHALLENGE = 1  # the nonce's bytes
    WELCOME = 2  # msgpack: proof, id, tick_ms, catalog
    GATHER = 3  # tick, the shard's clock in microseconds
    FRAMES = 4  # when the tick was due on that clock, then any number of: route, a frame for its client
    ATTACHED = 5  # route
    DETACHED = 6  # route, reason
    STATUS = 7  # a STATUS payload for the clients
    PROBED = 8  # the tick that took in a PROBE is saved


class Detached(IntEnum):
    MOVED = 1
    REPLACED = 2
    LOGGED_OUT = 3
    BAD_COMMAND = 4
    OUT_OF_WINDOW = 5


class LinkTransport(Protocol):
    """The sending half of a link, as a state machine is handed it. An asyncio transport is one."""

    def write(self, data: bytes) -> None: ...

    def get_write_buffer_size(self) -> int: ...

    def is_closing(self) -> bool: ...

    def abort(self) -> None: ...


class LinkReceiver(Protocol):
    """The receiving half: what a state machine hands back for each transport."""

    def data_received(self, data: bytes) -> None: ...

    def connection_lost(self) -> None: ...


def send(transport: LinkTransport, data: bytes) -> None:
    """Write to a link, or cut it if the other end has stopped reading. Its clients will attach again."""
    if transport.is_closing():
        return
    if transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
        transport.abort()
    else:
        transport.write(data)


def numbers_frame(kind: int, *numbers: int) -> bytes:
    return frame(kind, b"".join(map(varint, numbers)))


def read_numbers(payload: bytes, count: int) -> list[int]:
    reader = Reader(payload)
    return [reader.varint() for _ in range(count)]


def proof(secret: bytes, role: bytes, nonce: bytes) -> bytes:
    return hmac.digest(secret, role + b":" + nonce, "sha256")
