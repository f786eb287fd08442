"""What every link from a gateway to a shard has: its connection, and the handshake."""

import hmac
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

from gateway.http.origins import is_loopback
from protocol import link
from protocol.limits import MAX_LINK_FRAME_BYTES
from protocol.link import LinkReceiver, LinkTransport, ToGateway, ToShard
from protocol.packing import FrameSplitter, MapReader, ProtocolError, map_frame
from store.world.ownership import ShardAddress

Dial = Callable[[str, Callable[[LinkTransport], LinkReceiver], Callable[[str], None]], None]
"""Starts connecting to a shard's address. Later it calls the first callback, or the second with why not."""


class LinkClient(ABC):
    CARRIES_PLAYERS: ClassVar[bool]

    def __init__(self, target: ShardAddress, nonce: bytes) -> None:
        self.target = target
        self._nonce = nonce
        self._splitter = FrameSplitter(MAX_LINK_FRAME_BYTES)
        self._transport: LinkTransport | None = None
        self._authenticated = self._lost = False

    @abstractmethod
    def _welcomed(self, welcome: MapReader) -> None: ...

    @abstractmethod
    def _handle(self, kind: int, payload: bytes) -> None: ...

    @abstractmethod
    def _ended(self, fault: str | None) -> None:
        """Called once. There is no fault if the link worked until one end closed it."""

    def open(self, dial: Dial) -> None:
        dial(self.target.address, self._connected, self.close)

    def close(self, fault: str | None = None) -> None:
        if self._lost:
            return
        self._lost = True
        if self._transport is not None:
            self._transport.abort()
        if fault and not self._authenticated and is_loopback(self.target.address.rpartition(":")[0]):
            fault += ". If it is on another machine, give it a link_host"
        self._ended(fault)

    def connection_lost(self) -> None:
        self.close(None if self._authenticated else "it hung up before the handshake was over")

    def data_received(self, data: bytes) -> None:
        try:
            for kind, payload in self._splitter.feed(data):
                if self._lost:
                    return
                if self._authenticated:
                    self._handle(kind, payload)
                else:
                    self._handshake(kind, payload)
        except ProtocolError as error:
            self.close(str(error))

    def _connected(self, transport: LinkTransport) -> LinkReceiver:
        self._transport = transport
        if self._lost:
            transport.abort()
        return self

    def _send(self, data: bytes) -> None:
        assert self._transport is not None
        link.send(self._transport, data)

    def _handshake(self, kind: int, payload: bytes) -> None:
        secret = self.target.link_secret
        if kind == ToGateway.CHALLENGE:
            proof = link.proof(secret, b"gateway", payload)
            hello = {"version": link.VERSION, "nonce": self._nonce, "proof": proof}
            self._send(map_frame(ToShard.HELLO, **hello, players=self.CARRIES_PLAYERS))
            return
        welcome = MapReader(payload)
        expected = link.proof(secret, b"shard", self._nonce)
        if kind != ToGateway.WELCOME or not hmac.compare_digest(welcome.required("proof", bytes), expected):
            raise ProtocolError("it does not know this world's secret")
        # On several machines, shards that all give a loopback address may well have the same port.
        if (found := welcome.required("id", str)) != self.target.shard_id:
            raise ProtocolError(f"{found} answers there")
        self._authenticated = True
        self._welcomed(welcome)
