"""The load on a peer: each player takes two random steps a second, at a phase of their own."""

import itertools
import random
import selectors
import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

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
        order, start_s = self._random.sample(connections, len(connections)), time.monotonic()
        self._schedule = (
            (round_s + phase, connection)
            for round_s in itertools.count(start_s, STEP_S)
            for phase, connection in zip(phases, order, strict=True)
        )
        self._due_s, self._due = next(self._schedule)

    def walk(self, seconds: float) -> Traffic:
        before = self._received()
        end_s, moves = time.monotonic() + seconds, 0
        while (now_s := time.monotonic()) < end_s:
            moves += self._step_until(now_s)
            self._read()
            time.sleep(max(0, now_s + SLEEP_S - time.monotonic()))
        moves += self._step_until(end_s)
        sizes, updates = (self._received() - before).T.tolist()
        return Traffic(moves, sum(sizes), sum(updates), updates.count(0))

    def _received(self) -> NDArray[np.int64]:
        return np.array([(connection.payload_bytes, connection.updates) for connection in self._connections])

    def _step_until(self, now_s: float) -> int:
        sent = 0
        while self._due_s <= now_s:
            try:
                self._due.socket.send(self._random.choice(self._due.moves))
                sent += 1
            except OSError:
                pass  # Reading counts the disconnect, and the move is missed in the total.
            self._due_s, self._due = next(self._schedule)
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
