"""The load on a peer: each player takes two random steps a second, at a phase of their own."""

import random
import selectors
import time
from collections.abc import Sequence
from typing import NamedTuple

from loadtest.bench.peers.wires import Wire

STEP_S = 0.5
# Waiting in the poller instead would make the server's sends pay for waking this process.
NAP_S = 0.001
READ_BYTES = 65536


class Traffic(NamedTuple):
    moves: int
    payload_bytes: int
    updates: int
    unanswered: int
    """The players who got no update at all."""


class Walkers:
    def __init__(self, wires: Sequence[Wire], poller: selectors.BaseSelector) -> None:
        self.disconnects = 0
        self._wires = wires
        self._poller = poller
        self._random = random.Random()
        for wire in wires:
            wire.socket.setblocking(False)
            poller.register(wire.socket, selectors.EVENT_READ, wire)
        # The order in which they joined says nothing of when they step.
        phases = sorted(self._random.uniform(0, STEP_S) for _ in wires)
        self._rota = list(zip(phases, self._random.sample(wires, len(wires)), strict=True))
        self._round_s = time.monotonic()
        self._next = 0

    def walk(self, seconds: float) -> Traffic:
        before = [(wire.payload_bytes, wire.updates) for wire in self._wires]
        end_s, moves = time.monotonic() + seconds, 0
        while (now_s := time.monotonic()) < end_s:
            moves += self._step_until(now_s)
            self._read()
            time.sleep(max(0, now_s + NAP_S - time.monotonic()))
        moves += self._step_until(end_s)
        sizes, counts = zip(*before, strict=True)
        return Traffic(
            moves,
            sum(wire.payload_bytes for wire in self._wires) - sum(sizes),
            sum(wire.updates for wire in self._wires) - sum(counts),
            sum(wire.updates == count for wire, count in zip(self._wires, counts, strict=True)),
        )

    def _step_until(self, now_s: float) -> int:
        sent = 0
        while self._round_s + self._rota[self._next][0] <= now_s:
            wire = self._rota[self._next][1]
            try:
                wire.socket.send(self._random.choice(wire.moves))
                sent += 1
            except OSError:
                pass  # Reading counts the disconnect, and the move is missed in the total.
            self._next += 1
            if self._next == len(self._rota):
                self._next = 0
                self._round_s += STEP_S
        return sent

    def _read(self) -> None:
        for key, _ in self._poller.select(0):
            wire: Wire = key.data
            try:
                data = wire.socket.recv(READ_BYTES)
            except ConnectionError:
                data = b""
            if data:
                wire.count(data)
            else:
                self.disconnects += 1
                self._poller.unregister(wire.socket)
