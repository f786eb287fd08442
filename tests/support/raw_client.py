"""A client that sends whatever bytes it is given, and reads only when asked."""

import asyncio
import contextlib
import socket
from collections import deque

from protocol.limits import MAX_SERVER_FRAME_BYTES
from protocol.packing import FrameSplitter, Reader
from protocol.session import Error, Hello, ServerFrame, Welcome
from protocol.view import Result, read_operations, read_snapshot_header
from tests.support.bots import new_name

LIMIT_S = 60


class RawClient:
    def __init__(self, connected):
        self._socket = connected
        self._splitter = FrameSplitter(MAX_SERVER_FRAME_BYTES)
        self._frames = deque()

    async def send(self, data):
        await asyncio.get_running_loop().sock_sendall(self._socket, data)

    async def read(self):
        """The next frame's type and payload, or None once the server has closed the connection."""
        while not self._frames:
            try:
                async with asyncio.timeout(LIMIT_S):
                    data = await asyncio.get_running_loop().sock_recv(self._socket, 1 << 16)
            except ConnectionResetError:
                return None
            if not data:
                return None
            self._frames.extend(self._splitter.feed(data))
        return self._frames.popleft()

    async def read_to_end(self):
        frames = []
        while frame := await self.read():
            frames.append(frame)
        return frames

    async def expect(self, kind):
        """The payload of the next frame of this type. Others are skipped."""
        while frame := await self.read():
            if frame[0] == kind:
                return frame[1]
            assert frame[0] != ServerFrame.ERROR, Error.decode(frame[1])
        raise AssertionError(f"the connection was closed before a {kind!r}")

    async def last_error(self):
        """Read until the server closes the connection, which it must do with an error."""
        kind, payload = (await self.read_to_end())[-1]
        assert kind == ServerFrame.ERROR
        return Error.decode(payload)

    async def join(self, **hello):
        """Log in, as a new guest unless given a token. Sets `welcome`, and reads the first snapshot."""
        await self.send(
            Hello(**{"game": "greed"} | ({} if "token" in hello else {"name": new_name()}) | hello).encode()
        )
        self.welcome = Welcome.decode(await self.expect(ServerFrame.WELCOME))
        await self.next_snapshot()

    async def next_snapshot(self):
        self._snapshot = await self.expect(ServerFrame.SNAPSHOT)
        self.header = read_snapshot_header(Reader(self._snapshot))

    @property
    def snapshot(self):
        reader = Reader(self._snapshot)
        read_snapshot_header(reader)
        return list(read_operations(reader))

    async def next_view(self):
        return list(read_operations(Reader(await self.expect(ServerFrame.VIEW))))

    async def results(self, count):
        found = []
        while len(found) < count:
            found += [each for each in await self.next_view() if isinstance(each, Result)]
        return found


@contextlib.asynccontextmanager
async def raw_client(port, *, receive_buffer_bytes=None):
    with socket.socket() as connected:
        connected.setblocking(False)
        connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if receive_buffer_bytes:
            connected.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer_bytes)
        await asyncio.get_running_loop().sock_connect(connected, ("127.0.0.1", port))
        yield RawClient(connected)
