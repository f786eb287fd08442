"""Logs a swarm's players in as guests, and resumes their logins when a connection is lost."""

import socket
import struct
import time
from collections.abc import Callable
from typing import Any

import msgpack

from loadtest.errors import InvalidRun, LoadError
from loadtest.swarm.swarm import BROKEN, Swarm
from protocol.session import PASSING_ERRORS, Error, Hello, ServerFrame, Welcome

SAMPLES = 48
# Python sees to notices and to Ctrl-C between slices.
SLICE_S = 0.02
# Below the 128 connections that macOS lets wait for a listener.
DIALS_PER_SLICE = 100
MAX_JOINING = 4000
DIAL_LIMIT_S = 10
JOIN_STALL_LIMIT_S = 60
# Closing with a reset leaves no port in TIME_WAIT, where the next run would miss it.
_NO_LINGER = struct.pack("ii", 1, 0)


class Players:
    def __init__(self, host: str, port: int, count: int) -> None:
        self.swarm = Swarm(count)
        self.count = count
        self.disconnects = 0
        samples = min(count, SAMPLES)
        self._captured: dict[int, list[bytes]] = {each * count // samples: [] for each in range(samples)}
        self._address = host, port
        self._welcomes: dict[int, Welcome] = {}

    def close(self) -> None:
        for player in range(self.count):
            self.swarm.disconnect(player)

    def join(self) -> None:
        """Return once every player has its first snapshot."""
        dialled = joined = 0
        progress_at = time.monotonic()
        while joined < self.count:
            batch = range(dialled, min(self.count, dialled + DIALS_PER_SLICE, joined + MAX_JOINING))
            for player in batch:
                self._dial(player, Hello(name=f"Walker {player}"))
            dialled += len(batch)
            self._run_slice(SLICE_S)
            before, joined = joined, self.swarm.tally()["joined"]
            if joined > before:
                progress_at = time.monotonic()
            elif time.monotonic() - progress_at > JOIN_STALL_LIMIT_S:
                raise LoadError(f"only {joined} of {self.count} players could join")

    def run_for(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left_s := end - time.monotonic()) > 0:
            self._run_slice(min(left_s, SLICE_S))

    def run_until(self, is_done: Callable[[], bool], limit_s: float) -> None:
        """Returns at the limit too."""
        end = time.monotonic() + limit_s
        while not is_done() and time.monotonic() < end:
            self._run_slice(SLICE_S)

    def catalog(self) -> dict[str, Any]:
        return dict(msgpack.unpackb(self.swarm.catalog()))

    def captured(self) -> dict[int, list[bytes]]:
        """All that each sampled player has received, one item for each of its connections."""
        for player in self._captured:
            self._collect(player)
        return self._captured

    def _collect(self, player: int) -> None:
        if connections := self._captured[player]:
            connections[-1] += self.swarm.take_captured(player)

    def _run_slice(self, seconds: float) -> None:
        self.swarm.run(seconds)
        for player, kind, payload in self.swarm.take_notices():
            if kind == ServerFrame.WELCOME:
                self._welcomes[player] = Welcome.decode(payload)
            elif kind == ServerFrame.ERROR:
                error = Error.decode(payload)
                if error.code not in PASSING_ERRORS or player not in self._welcomes:
                    raise LoadError(f"the world turned player {player} away: {error.message}")
            elif kind == BROKEN:
                raise InvalidRun(f"player {player} was sent a frame that breaks the protocol")
            else:
                self._resume(player)

    def _resume(self, player: int) -> None:
        if (welcome := self._welcomes.get(player)) is None:
            raise LoadError(f"player {player} lost its connection before it was logged in")
        self.disconnects += 1
        self._dial(player, Hello(token=welcome.token, login=welcome.login))

    def _dial(self, player: int, hello: Hello) -> None:
        if sampled := player in self._captured:
            self._collect(player)
            self._captured[player].append(b"")
        try:
            with socket.socket() as connection:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _NO_LINGER)
                connection.settimeout(DIAL_LIMIT_S)
                # Linux gives even ports to connect and odd ones to bind, and is slow once either runs out.
                if player % 2:
                    connection.bind((self._address[0], 0))
                connection.connect(self._address)
                connection.sendall(hello.encode())
                self.swarm.adopt(player, connection, sampled)
        except OSError as error:
            raise LoadError(f"player {player} cannot connect: {error.strerror or error}") from error
