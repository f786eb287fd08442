"""The SDK's client, joined to a core by batches of bytes in place of a gateway."""

from clients.python_bot import ClientCore
from loadtest.batches import batch_of, sized
from protocol.packing import Reader, frame
from protocol.session import ServerFrame
from protocol.view import read_operations, read_snapshot_header

DIRECTIONS = {"n": "north", "e": "east", "s": "south", "w": "west"}


def operations_in(body):
    reader = Reader(body)
    if reader.byte() == ServerFrame.SNAPSHOT:
        read_snapshot_header(reader)
    return list(read_operations(reader))


def press(client, keys):
    """Queue turns, as a held key does: n, e, s and w move, and a full stop waits."""
    return [client.wait() if key == "." else client.move(DIRECTIONS[key]) for key in keys]


class BatchClient:
    def __init__(self, account, catalog, paced=False):
        self.account = account
        self.paced = paced
        self.route = None
        self.client = ClientCore(name=f"player {account}")
        self.client.receive(frame(ServerFrame.CATALOG, catalog), 0)
        self.view = self.client.view
        self.turns = []
        self.frame = None
        """The body of the frame that the last tick sent, if it sent one."""

    def press(self, keys):
        turns = press(self.client, keys)
        self.turns += turns
        return turns

    @property
    def busy(self):
        return bool(self.turns) and self.turns[-1].outcome is None

    def take_commands(self):
        return batch_of(self.route, self.client.data_to_send(0))

    def hear(self, body):
        self.frame = body
        if body is not None:
            self.client.receive(sized(body), 0)
            assert self.client.ended is None

    def disconnect(self):
        self.route = None
        self.client.connection_lost()
