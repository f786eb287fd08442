"""Logs the generator's players in and out, and resumes their logins when a connection is lost."""

import socket
import ssl
import struct
import time
from collections.abc import Callable, Iterable
from typing import Any

import msgpack

from core_ext.relay.tls import TlsEndpoint, TlsSession
from loadtest.bench.generator.loop import BROKEN, LoadGenerator
from loadtest.bench.options import Transport
from loadtest.errors import InvalidRun, LoadError
from loadtest.limits import MAX_JOINING, MAX_JOINING_OVER_TLS
from loadtest.websocket import upgrade_request
from protocol.greed import NAME
from protocol.session import TRANSIENT_ERRORS, Error, Hello, ServerFrame, Status, Welcome

SAMPLES = 48
# Python handles session events and Ctrl-C between slices.
SLICE_S = 0.02
# Below the 128 connections that macOS lets wait for a listener.
CONNECTS_PER_SLICE = 100
CONNECT_LIMIT_S = 10
STALL_LIMIT_S = 60
# Closing with a reset leaves no port in TIME_WAIT, where the next run would miss it.
_NO_LINGER = struct.pack("ii", 1, 0)


def name_of(player: int) -> str:
    return f"Walker {player}"


def spread(samples: int, players: int) -> list[int]:
    samples = min(samples, players)
    return [each * players // samples for each in range(samples)]


class PlayerPool:
    def __init__(
        self,
        host: str,
        port: int,
        count: int,
        transport: Transport = "tcp",
        sampled: Iterable[int] | None = None,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        self.generator = LoadGenerator(count)
        self.count = count
        self.disconnects = self.logins = self.logouts = 0
        self.offline = set(range(count))
        """Those who have no connection, and want none."""
        self.queued: set[int] = set()
        """Those who were told their place in the queue of logins."""
        self.rejected: set[int] = set()
        self.may_be_rejected = False
        sampled = spread(SAMPLES, count) if sampled is None else sampled
        self.sampled: dict[int, list[bytes]] = {player: [] for player in sampled}
        self._is_web = transport in ("ws", "wss")
        self._tls = TlsEndpoint(tls, host) if tls else None
        self._address = host, port + self._is_web
        self._upgrade = upgrade_request(f"{host}:{port + 1}")
        self._welcomes: dict[int, Welcome] = {}
        self._leaving: set[int] = set()
        self._closing: set[int] = set()

    def close(self) -> None:
        for player in range(self.count):
            self.generator.disconnect(player)

    def join(self, count: int | None = None, *, at_once: bool = False) -> None:
        """Log in the first `count`, or all, and return once each has its snapshot."""
        count = self.count if count is None else count
        started = 0

        def connect_some() -> int:
            nonlocal started
            playing = self.generator.stats()["playing"]
            batch = range(started, min(count, started + CONNECTS_PER_SLICE))
            if at_once or started - playing < (MAX_JOINING_OVER_TLS if self._tls else MAX_JOINING):
                self.log_in(batch)
                started += len(batch)
            self._run_slice(SLICE_S / 100 if at_once and batch else SLICE_S)
            return count - self.generator.stats()["playing"]

        self._run_until_none_left(connect_some, "could not join")

    def log_in(self, players: Iterable[int]) -> None:
        """As a new guest the first time, and by token after that."""
        for player in players:
            self.offline.remove(player)
            self.logins += 1
            welcome = self._welcomes.get(player)
            self._connect(
                player, Hello(NAME, token=welcome.token) if welcome else Hello(NAME, name=name_of(player))
            )

    def log_out(self, players: Iterable[int]) -> None:
        for player in players:
            if player in self.offline:
                continue
            self._leaving.add(player)
            if player in self._welcomes:
                self.generator.leave(player)
            else:
                self._close(player)

    def wait_for_logouts(self) -> None:
        def count_leaving() -> int:
            self._run_slice(SLICE_S)
            return len(self._leaving)

        self._run_until_none_left(count_leaving, "could not log out")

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
        return dict(msgpack.unpackb(self.generator.catalog()))

    def captured(self) -> dict[int, list[bytes]]:
        """All that each sampled player has received, one item for each of its connections."""
        for player in self.sampled:
            self._collect(player)
        return self.sampled

    def _run_until_none_left(self, go_on: Callable[[], int], failure: str) -> None:
        fewest, progress_at = self.count, time.monotonic()
        while left := go_on():
            if left < fewest:
                fewest, progress_at = left, time.monotonic()
            elif time.monotonic() - progress_at > STALL_LIMIT_S:
                raise LoadError(f"{left} of {self.count} players {failure}")

    def _collect(self, player: int) -> None:
        if connections := self.sampled[player]:
            connections[-1] += self.generator.take_captured(player)

    def _run_slice(self, seconds: float) -> None:
        self.generator.run(seconds)
        for player, kind, payload in self.generator.take_session_events():
            if kind == ServerFrame.WELCOME:
                self._welcomes[player] = Welcome.decode(payload)
            elif kind == ServerFrame.STATUS:
                status = Status.decode(payload)
                if status.place and status.message:
                    self.queued.add(player)
            elif kind == ServerFrame.BYE:
                self.logouts += 1
                self._close(player)
            elif kind == ServerFrame.ERROR:
                self._on_error(player, Error.decode(payload))
            elif kind == BROKEN:
                raise InvalidRun(
                    f"player {player} was sent a frame that breaks the protocol"
                    + (", or TLS failed" if self._tls else "")
                )
            else:
                self._on_connection_lost(player)

    def _on_error(self, player: int, error: Error) -> None:
        if error.code not in TRANSIENT_ERRORS or not (player in self._welcomes or self.may_be_rejected):
            raise LoadError(f"the world turned player {player} away: {error.message}")
        if player in self._welcomes:
            self.generator.disconnect(player)
        else:
            self.rejected.add(player)
            self._close(player)

    def _close(self, player: int) -> None:
        self._closing.add(player)
        self.generator.disconnect(player)

    def _on_connection_lost(self, player: int) -> None:
        welcome = self._welcomes.get(player)
        if player not in self._closing:
            self.disconnects += 1
            if welcome is not None:
                self._connect(player, Hello(NAME, token=welcome.token, login=welcome.login))
                if player in self._leaving:
                    self.generator.leave(player)
                return
            if not self.may_be_rejected:
                raise LoadError(f"player {player} lost its connection before it was logged in")
        self._closing.discard(player)
        self._leaving.discard(player)
        self.offline.add(player)

    def _connect(self, player: int, hello: Hello) -> None:
        if sampled := player in self.sampled:
            self._collect(player)
            self.sampled[player].append(b"")
        opening, after_upgrade = (self._upgrade, hello.encode()) if self._is_web else (hello.encode(), None)
        try:
            with socket.socket() as connection:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _NO_LINGER)
                connection.settimeout(CONNECT_LIMIT_S)
                # Linux gives even ports to connect and odd ones to bind, and is slow once either runs out.
                if player % 2:
                    connection.bind((self._address[0], 0))
                connection.connect(self._address)
                if self._tls:
                    session = TlsSession(self._tls)
                    connection.sendall(session.receive(b"")[1])
                    self.generator.adopt(player, connection, sampled, after_upgrade, session, opening)
                else:
                    connection.sendall(opening)
                    self.generator.adopt(player, connection, sampled, after_upgrade)
        except OSError as error:
            raise LoadError(f"player {player} cannot connect: {error.strerror or error}") from error
