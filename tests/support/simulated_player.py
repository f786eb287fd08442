"""The SDK's client on a simulated network. It does as a test says, and notes all that it is shown."""

from clients.python_bot import ClientCore
from loadtest.verify.simulation.client import SimulatedClient
from protocol.limits import MAX_SERVER_FRAME_BYTES
from protocol.packing import FrameSplitter, frame
from protocol.session import ServerFrame
from tests.support.greed.batch_client import press

KEEPALIVE_CHECK_MS = 1000


class SimulatedPlayer(SimulatedClient):
    def __init__(self, process, network, gateways, **login):
        super().__init__(ClientCore(delivery="strict", **login), process, network)
        self.client = self.core
        self.view = self.client.view
        self.turns = []
        self.confirmed_at_ms = []
        self.frames = []
        """For each frame of the view, where it showed each id."""
        self.pauses = self.connections = 0
        self._gateways = gateways
        self.dial()
        self.keep_alive(KEEPALIVE_CHECK_MS)

    @property
    def place(self):
        return self.view.me.x, self.view.me.y

    @property
    def is_settled(self):
        return self.client.attached and len(self.confirmed_at_ms) == len(self.turns)

    def press(self, keys):
        return self.send(*press(self.client, keys))

    def send(self, *turns):
        """Send commands that were made on `client`, all in one packet."""
        self.turns += turns
        self.flush()
        return turns

    def heard(self, kind):
        return [notice for notice in self.client.notices if isinstance(notice, kind)]

    @property
    def things(self):
        return [*self.view.slots, *self.view.inventory]

    def quit(self):
        self.client.quit()
        self.flush()

    def data_received(self, data):
        for kind, payload in self._splitter.feed(data):
            settled = self.client.receive(frame(kind, payload), self.now_s())
            self.confirmed_at_ms += [self.process.now_ms()] * len(settled)
            self.pauses += kind == ServerFrame.STATUS and self.client.pause is not None
            if kind in (ServerFrame.VIEW, ServerFrame.SNAPSHOT):
                self.frames.append({key: (each.x, each.y) for key, each in self.view.entities.items()})
        self.flush()

    def choose_gateway(self):
        self.connections += 1
        return self._gateways[(self.connections - 1) % len(self._gateways)]

    def connected(self, wire):
        self._splitter = FrameSplitter(MAX_SERVER_FRAME_BYTES)
        return super().connected(wire)
