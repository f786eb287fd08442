"""Simulated TCP: ordered, delayed, and liable to be cut."""

import random
from collections.abc import Callable

from loadtest.verify.simulation.timeline import Action, Process, Timeline
from protocol.link import LinkReceiver

Accept = Callable[["Endpoint"], LinkReceiver | None]
Alter = Callable[[bytes], bytes]


class Channel:
    """One direction of one connection. What enters it leaves in order."""

    def __init__(self, network: "Network") -> None:
        self._network = network
        self._last_ms = 0.0

    def carry(self, action: Action) -> None:
        timeline = self._network.timeline
        self._last_ms = max(self._last_ms, timeline.now_ms + self._network.delay_ms())
        timeline.at(self._last_ms, action)


class Endpoint:
    """One end of a connection. It is a link's `LinkTransport`."""

    other: "Endpoint"

    def __init__(self, network: "Network", process: Process) -> None:
        self.process = process
        self.receiver: LinkReceiver | None = None
        """Without one, nobody hears what becomes of the connection."""
        self.alter: Alter = bytes
        """Applied to all that is written."""
        self._network = network
        self._channel = Channel(network)
        self._closed = False
        process.on_death.append(self.abort)

    def write(self, data: bytes) -> None:
        if not self._closed:
            data = self.alter(data)
            self._network.timeline.trace(data)
            self.send(lambda: self.other._receive(data))

    def send(self, action: Action) -> None:
        self._channel.carry(lambda: self.other.process.run(action))

    def get_write_buffer_size(self) -> int:
        return 0

    def is_closing(self) -> bool:
        return self._closed

    def abort(self) -> None:
        if not self._closed:
            self.send(self.other.abort)
            self.cut()

    def cut(self) -> None:
        if not self._closed:
            self._closed = True
            self._network.endpoints.pop(self, None)
            self.process.after(0, lambda: self.receiver.connection_lost() if self.receiver else None)

    def _receive(self, data: bytes) -> None:
        if not self._closed and self.receiver is not None:
            self.receiver.data_received(data)


class Network:
    def __init__(self, rng: random.Random) -> None:
        self.timeline = Timeline()
        self.rng = rng
        self.endpoints: dict[Endpoint, None] = {}
        self.extra_delay_ms = 0.0
        self._listeners: dict[str, tuple[Process, Accept]] = {}

    def delay_ms(self) -> float:
        return self.rng.uniform(0.05, 1 + self.extra_delay_ms)

    def listen(self, address: str, process: Process, accept: Accept) -> None:
        self._listeners[address] = process, accept

    def dial(self, process: Process, address: str, on_connected: Accept, on_failure: Action) -> None:
        def connect() -> None:
            server, accept = self._listeners[address]
            if not server.alive:
                on_failure()
                return
            near, far = Endpoint(self, process), Endpoint(self, server)
            near.other, far.other = far, near
            self.endpoints[near] = None
            near.send(lambda: setattr(far, "receiver", accept(far)))
            near.receiver = on_connected(near)

        process.after(self.delay_ms(), connect)

    def cut_one(self) -> None:
        """Break a connection, with what is on its way. Its far end may not hear of that for a while."""
        if self.endpoints:
            near = self.rng.choice(list(self.endpoints))
            near.cut()
            self.timeline.after(self.rng.choice((0, 0, 3000)), near.other.cut)
