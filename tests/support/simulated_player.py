"""The SDK's client on a simulated network. It does as a test says, and notes all that it is shown."""

from clients.python_bot.core import ClientCore
from protocol.limits import MAX_SERVER_FRAME_BYTES
from protocol.packing import FrameSplitter, frame
from protocol.session import ServerFrame
from tests.support.players import DIRECTIONS

RECONNECT_MS = 200
KEEPALIVE_CHECK_MS = 1000


class SimulatedPlayer:
    def __init__(self, process, network, gateways, **login):
        self.process = process
        self.client = ClientCore(delivery="strict", **login)
        self.view = self.client.view
        self.turns = []
        self.confirmed_at_ms = []
        self.frames = []
        """For each frame of the view, where it showed each id."""
        self.pauses = self.connections = 0
        self._network = network
        self._gateways = gateways
        self._wire = None
        self._dial()
        self._keep_alive()

    @property
    def place(self):
        return self.view.me.x, self.view.me.y

    @property
    def is_settled(self):
        return self.client.attached and len(self.confirmed_at_ms) == len(self.turns)

    def press(self, keys):
        """Queue turns, as a held key does: n, e, s and w move, and a full stop waits."""
        turns = [self.client.wait() if key == "." else self.client.move(DIRECTIONS[key]) for key in keys]
        return self.send(*turns)

    def send(self, *turns):
        """Send commands that were made on `client`, all in one packet."""
        self.turns += turns
        self._flush()
        return turns

    def heard(self, kind):
        return [notice for notice in self.client.notices if isinstance(notice, kind)]

    @property
    def things(self):
        return [*self.view.slots, *self.view.inventory]

    def quit(self):
        self.client.quit()
        self._flush()

    def data_received(self, data):
        for kind, payload in self._splitter.feed(data):
            settled = self.client.receive(frame(kind, payload), self._now_s())
            self.confirmed_at_ms += [self.process.now_ms()] * len(settled)
            self.pauses += kind == ServerFrame.STATUS and self.client.pause is not None
            if kind in (ServerFrame.VIEW, ServerFrame.SNAPSHOT):
                self.frames.append({key: (each.x, each.y) for key, each in self.view.entities.items()})
        self._flush()

    def connection_lost(self):
        self._wire = None
        self.client.connection_lost()
        if self.client.ended is None:
            self.process.after(RECONNECT_MS, self._dial)

    def _dial(self):
        gateway = self._gateways[self.connections % len(self._gateways)]
        self.connections += 1
        self._network.dial(self.process, gateway, self._connected, self.connection_lost)

    def _connected(self, wire):
        self._wire = wire
        self._splitter = FrameSplitter(MAX_SERVER_FRAME_BYTES)
        self.client.connection_made(self._now_s())
        self._flush()
        return self

    def _keep_alive(self):
        self._flush()
        self.process.after(KEEPALIVE_CHECK_MS, self._keep_alive)

    def _flush(self):
        if self._wire is not None and (data := self.client.data_to_send(self._now_s())):
            self._wire.write(data)

    def _now_s(self):
        return self.process.now_ms() / 1000
