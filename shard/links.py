"""The shard's end of a link to one gateway."""

import hmac
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from protocol import link
from protocol.limits import HANDSHAKE_TIMEOUT_MS, MAX_LINK_FRAME_BYTES
from protocol.link import Detached, LinkTransport, ToGateway, ToShard
from protocol.packing import FrameSplitter, MapReader, ProtocolError, frame, map_frame
from shard.attachments import Attachment, Attachments
from shard.stopwatch import Cause, Stopwatch
from store.client.clock import Clock

log = logging.getLogger(__name__)


class LinkOwner(Protocol):
    """What a link needs of its shard."""

    @property
    def attachments(self) -> Attachments: ...

    def add_link(self, gateway: "GatewayLink") -> int:
        """Give a gateway that has proved itself a number."""

    def gathered(self, number: int, tick: int) -> None: ...

    def remove_link(self, number: int) -> None: ...

    def probe(self, gateway: "GatewayLink") -> None:
        """Answer once the next tick is saved."""


@dataclass(eq=False, repr=False)
class GatewayLink:
    owner: LinkOwner
    transport: LinkTransport
    clock: Clock
    secret: bytes
    nonce: bytes
    welcome: dict[str, object]
    count_bytes: Callable[[str, int], None]
    stopwatch: Stopwatch

    def __post_init__(self) -> None:
        self._splitter = FrameSplitter(link.MAX_GREETING_BYTES)
        self._number: int | None = None
        self._only_probes = False
        self._handshake_timer = self.clock.after(HANDSHAKE_TIMEOUT_MS, self.close)
        self._attached = bytearray()
        self._detached = bytearray()
        self.send(frame(ToGateway.CHALLENGE, self.nonce))

    def send(self, data: bytes) -> None:
        self.count_bytes("sent", len(data))
        link.send(self.transport, data)

    def notify(self, route: int, detached: Detached | None) -> None:
        if detached is None:
            self._attached += link.numbers_frame(ToGateway.ATTACHED, route)
        else:
            self._detached += link.numbers_frame(ToGateway.DETACHED, route, detached)

    def pack_tick(self, frames: bytes) -> bytes:
        """A tick's frames between its ATTACHED and DETACHED, so that no frame misses its route."""
        packed = b"".join((self._attached, frame(ToGateway.FRAMES, frames), self._detached))
        self._attached.clear()
        self._detached.clear()
        return packed

    def close(self) -> None:
        self.transport.abort()

    def data_received(self, data: bytes) -> None:
        self.count_bytes("received", len(data))
        try:
            for kind, payload in self._splitter.feed(data):
                if self._number is not None:
                    self._handle(self._number, kind, payload)
                elif not self._only_probes:
                    self._authenticate(kind, payload)
                elif kind == ToShard.PROBE:
                    self.owner.probe(self)
                else:
                    raise ProtocolError("a link for probes carries nothing else")
        except ProtocolError as error:
            log.warning("closed a link: %s", error)
            self.close()

    def connection_lost(self) -> None:
        self._handshake_timer.cancel()
        if self._number is not None:
            self.owner.remove_link(self._number)

    def _authenticate(self, kind: int, payload: bytes) -> None:
        if kind != ToShard.HELLO:
            raise ProtocolError("it did not start with a gateway's HELLO")
        hello = MapReader(payload)
        if (version := hello.required("version", int)) != link.VERSION:
            raise ProtocolError(f"the gateway speaks link version {version}, not {link.VERSION}")
        if not hmac.compare_digest(
            hello.required("proof", bytes), link.proof(self.secret, b"gateway", self.nonce)
        ):
            raise ProtocolError("the gateway does not know this world's secret")
        proof = link.proof(self.secret, b"shard", hello.required("nonce", bytes))
        self._handshake_timer.cancel()
        self._splitter.max_frame_bytes = MAX_LINK_FRAME_BYTES
        self.send(map_frame(ToGateway.WELCOME, proof=proof, **self.welcome))
        if hello.optional("players", bool) is False:
            self._only_probes = True
        else:
            self._number = self.owner.add_link(self)

    def _handle(self, number: int, kind: int, payload: bytes) -> None:
        attachments = self.owner.attachments
        match kind:
            case ToShard.COMMANDS:
                with self.stopwatch.during(Cause.COMMANDS):
                    attachments.receive(number, payload)
            case ToShard.GATHERED:
                self.owner.gathered(number, *link.read_numbers(payload, 1))
            case ToShard.ATTACH:
                route, account, attachment, strict = link.read_numbers(payload, 4)
                if route >> link.ROUTE_BITS:
                    raise ProtocolError("a route is out of range")
                attachments.request(Attachment(number, route, account, attachment, bool(strict)))
            case ToShard.DETACH:
                route, quitting = link.read_numbers(payload, 2)
                attachments.drop(number, route, quitting=bool(quitting))
            case _:
                raise ProtocolError(f"there is no link frame of type {kind}")
