import socket
from collections.abc import Sequence
from typing import Self, TypedDict, type_check_only

from typing_extensions import disjoint_base

from core_ext.relay.tls import TlsSession

LOST: int
"""The session event that a connection has closed."""
BROKEN: int
"""The session event that the server broke the protocol. The generator has closed that connection."""

@type_check_only
class Stats(TypedDict):
    joined: int
    """Players who have ever had a snapshot."""
    playing: int
    wrecked: int
    bytes_received: int
    due: int
    sent: int
    confirmed: int
    moved: int
    blocked: int
    refused: int
    deploys: int
    blows: int
    kills: int
    deaths: int
    units_seen: int
    """The hostile units and its own that a fighter had in view, summed over the commands sent."""

@disjoint_base
class LoadGenerator:
    def __new__(cls, count: int) -> Self: ...
    def enable_fighting(self, size: int, tiles: Sequence[tuple[bool, bool]]) -> None:
        """Each row of `tiles` says whether it is passable, and whether it is safe."""

    def adopt(
        self,
        index: int,
        connection: socket.socket,
        sampled: bool,
        after_upgrade: bytes | None = None,
        tls: TlsSession | None = None,
        after_handshake: bytes = b"",
    ) -> None:
        """Take over a socket that has sent its HELLO. What a sampled one receives is captured.

        With `after_upgrade` the socket has asked to become a WebSocket, and that is the HELLO to send then.
        With `tls` it has only started that handshake, and `after_handshake` is the HELLO or the request.
        """

    def adopt_in_memory(self, index: int, sampled: bool) -> None:
        """Let it play through `exchange`, under the route `index + 1`."""

    def exchange(self, frames: bytes, seconds: float) -> bytes:
        """Read a core's batch of frames, let this much time pass, and return a batch of commands."""

    def leave(self, index: int) -> None:
        """Take no more steps, and say BYE once those under way are confirmed."""

    def disconnect(self, index: int) -> None: ...
    def start_walking(
        self, *, seed: int, period_s: float, steps: int, timed: range, max_unconfirmed: int
    ) -> None:
        """Start `steps` rounds, numbered from 1, each with a step for all who are playing then.

        The rounds in `timed` record latencies.
        """

    def stop_walking(self) -> None: ...
    def run(self, seconds: float) -> None:
        """Send and receive for this long. Other threads may call only `stats` meanwhile."""

    def take_session_events(self) -> list[tuple[int, int, bytes]]:
        """The player, kind and payload of each: WELCOME, ERROR, BYE, LOST, BROKEN, or a login's STATUS."""

    def take_captured(self, index: int) -> bytes: ...
    def take_latencies_us(self) -> bytes:
        """From due to confirmed, for each timed step, as native 64-bit integers."""

    def catalog(self) -> bytes:
        """The payload of the first CATALOG frame that any player received."""

    def stats(self) -> Stats: ...
    def steps_sent(self, index: int) -> int: ...
    def steps_confirmed(self, index: int) -> int: ...
    def is_playing(self, index: int) -> bool: ...
    def is_wrecked(self, index: int) -> bool: ...
    def latency_of(self, index: int) -> tuple[int, int]:
        """How many of a player's steps have been timed, in any round, and their summed latency in µs."""

    def place(self, index: int) -> tuple[int, int, int]:
        """A player's entity id, and the x and y that follow from its start and its own outcomes."""
