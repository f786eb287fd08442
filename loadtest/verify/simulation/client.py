"""Holds one of the SDK's sessions on a simulated connection."""

import hashlib
from typing import Generic, TypeVar

from clients.python_bot.session import SessionCore
from loadtest.verify.simulation.network import Endpoint, Network
from loadtest.verify.simulation.timeline import Process
from protocol.link import LinkReceiver
from protocol.session import TOKEN_BYTES

Core = TypeVar("Core", bound=SessionCore)

RECONNECT_MS = 200


def token_for(name: str) -> str:
    """The SDK would choose a random one, and a seed must always send the same bytes."""
    return hashlib.sha256(name.encode()).hexdigest()[: 2 * TOKEN_BYTES]


class SimulatedClient(Generic[Core]):
    """It dials again whenever the connection breaks. What to make of what arrives is up to a subclass."""

    def __init__(self, core: Core, process: Process, network: Network, gateway: str = "gateway-1") -> None:
        self.core = core
        self.process = process
        self._network = network
        self._gateway = gateway
        self._wire: Endpoint | None = None

    def choose_gateway(self) -> str:
        return self._gateway

    def dial(self) -> None:
        self._network.dial(self.process, self.choose_gateway(), self.connected, self.dial_later)

    def dial_later(self) -> None:
        self.process.after(RECONNECT_MS, self.dial)

    def connected(self, wire: Endpoint) -> LinkReceiver:
        self._wire = wire
        self.core.connection_made(self.now_s())
        self.flush()
        return self

    def data_received(self, data: bytes) -> None:
        self.core.receive(data, self.now_s())
        self.flush()

    def connection_lost(self) -> None:
        self._wire = None
        self.core.connection_lost()
        if self.core.ended is None:
            self.dial_later()

    def flush(self, extra: bytes = b"") -> None:
        if self._wire is not None and (data := self.core.data_to_send(self.now_s()) + extra):
            self._wire.write(data)

    def keep_alive(self, every_ms: float) -> None:
        self.flush()
        self.process.after(every_ms, lambda: self.keep_alive(every_ms))

    def now_s(self) -> float:
        return self.process.now_ms() / 1000
