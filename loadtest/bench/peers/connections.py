"""One player's connection to a peer: how it joins, what a move is, and how updates are counted."""

import http.client
import json
import socket
import struct

from loadtest.errors import LoadError
from loadtest.websocket import masked, upgrade_request

HOST = "127.0.0.1"
JOIN_LIMIT_S = 30
DIRECTIONS = range(4)

FLOOR_UPDATE_BYTES = 20

# Colyseus's own codes, and the type that rooms.js gives a move.
JOIN_ROOM, ROOM_DATA_BYTES, WALK = 10, 17, 1
LONG_LENGTH_BYTES = {126: 2, 127: 8}


class PeerConnection:
    """To the floor, which has no handshake and no framing."""

    moves = tuple(bytes([2, WALK, direction]) for direction in DIRECTIONS)

    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection((HOST, port), JOIN_LIMIT_S)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # Closing resets it, so that one run leaves no ports tied up for the next.
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.payload_bytes = self.updates = 0

    def join(self) -> None:
        """Blocks until the player may move."""

    def count(self, data: bytes) -> None:
        self.payload_bytes += len(data)
        self.updates = self.payload_bytes // FLOOR_UPDATE_BYTES


class ColyseusConnection(PeerConnection):
    """An update is one WebSocket message, and its frame's header is not payload."""

    moves = tuple(masked(bytes([ROOM_DATA_BYTES, WALK, direction])) for direction in DIRECTIONS)

    def __init__(self, port: int) -> None:
        super().__init__(port)
        self._unread = b""

    def join(self) -> None:
        self._upgrade(self._reserve_seat())
        while not self.updates:
            self.count(self._receive())
        self.socket.sendall(masked(bytes([JOIN_ROOM])))

    def count(self, data: bytes) -> None:
        data = self._unread + data
        while len(data) >= 2:
            size, start = data[1], 2
            if size in LONG_LENGTH_BYTES:
                start += LONG_LENGTH_BYTES[size]
                size = int.from_bytes(data[2:start])
            if len(data) < start + size:
                break
            self.payload_bytes += size
            self.updates += 1
            data = data[start + size :]
        self._unread = data

    def _reserve_seat(self) -> str:
        matchmaker = http.client.HTTPConnection(HOST)
        matchmaker.sock = self.socket
        matchmaker.request(
            "POST", "/matchmake/joinOrCreate/walk", b"{}", {"Content-Type": "application/json"}
        )
        answer = matchmaker.getresponse()
        body = answer.read()
        if answer.status != http.HTTPStatus.OK:
            raise LoadError(f"Colyseus gave no seat: {body[:200]!r}")
        return "/{processId}/{roomId}?sessionId={sessionId}".format_map(json.loads(body))

    def _upgrade(self, path: str) -> None:
        self.socket.sendall(upgrade_request(HOST, path))
        answer = b""
        while b"\r\n\r\n" not in answer:
            answer += self._receive()
        head, _, frames = answer.partition(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 101"):
            raise LoadError(f"Colyseus refused a WebSocket: {head.splitlines()[0]!r}")
        self.count(frames)

    def _receive(self) -> bytes:
        if not (data := self.socket.recv(4096)):
            raise LoadError("Colyseus hung up on a player who was joining")
        return data
