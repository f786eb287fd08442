"""The load on a peer: each player takes two random steps a second, at a phase of their own."""

import random
import selectors
import time
from collections.abc import Sequence
from typing import NamedTuple

from loadtest.bench.options import STEPS_PER_S
from loadtest.bench.peers.connections import PeerConnection

STEP_S = 1 / STEPS_PER_S
# Waiting in the poller instead would make the server's sends pay for waking this process.
SLEEP_S = 0.001
READ_BYTES = 65536


class Traffic(NamedTuple):
    moves: int
    payload_bytes: int
    updates: int
    unanswered: int
    """The players who got no update at all."""


class Walkers:
    def __init__(self, connections: Sequence[PeerConnection], poller: selectors.BaseSelector) -> None:
        self.disconnects = 0
        self._connections = connections
        self._poller = poller
        self._random = random.Random()
        for connection in connections:
            connection.socket.setblocking(False)
            poller.register(connection.socket, selectors.EVENT_READ, connection)
        # The order in which they joined says nothing of when they step.
        phases = sorted(self._random.uniform(0, STEP_S) for _ in connections)
        self._schedule = list(zip(phases, self._random.sample(connections, len(connections)), strict=True))
        self._round_s = time.monotonic()
        self._next = 0

    def walk(self, seconds: float) -> Traffic:
        before = [(connection.payload_bytes, connection.updates) for connection in self._connections]
        end_s, moves = time.monotonic() + seconds, 0
        while (now_s := time.monotonic()) < end_s:
            moves += self._step_until(now_s)
            self._read()
            time.sleep(max(0, now_s + SLEEP_S - time.monotonic()))
        moves += self._step_until(end_s)
        sizes, counts = zip(*before, strict=True)
        return Traffic(
            moves,
            sum(connection.payload_bytes for connection in self._connections) - sum(sizes),
            sum(connection.updates for connection in self._connections) - sum(counts),
            sum(
                connection.updates == count
                for connection, count in zip(self._connections, counts, strict=True)
            ),
        )

    def _step_until(self, now_s: float) -> int:
        sent = 0
        while self._round_s + self._schedule[self._next][0] <= now_s:
            connection = self._schedule[self._next][1]
            try:
                connection.socket.send(self._random.choice(connection.moves))
                sent += 1
            except OSError:
                pass  # Reading counts the disconnect, and the move is missed in the total.
            self._next += 1
            if self._next == len(self._schedule):
                self._next = 0
                self._round_s += STEP_S
        return sent

    def _read(self) -> None:
        for key, _ in self._poller.select(0):
            connection: PeerConnection = key.data
            try:
                data = connection.socket.recv(READ_BYTES)
            except ConnectionError:
                data = b""
            if data:
                connection.count(data)
            else:
                self.disconnects += 1
                self._poller.unregister(connection.socket)
