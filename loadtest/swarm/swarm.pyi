import socket
from typing import Self, TypedDict, type_check_only

from typing_extensions import disjoint_base

LOST: int
"""The notice that a connection has closed."""
BROKEN: int
"""The notice that the server broke the protocol. The swarm has closed that connection."""

@type_check_only
class Tally(TypedDict):
    joined: int
    bytes_received: int
    sent: int
    confirmed: int
    moved: int
    blocked: int

@disjoint_base
class Swarm:
    def __new__(cls, players: int) -> Self: ...
    def adopt(self, player: int, connection: socket.socket, sampled: bool) -> None:
        """Take over a socket that has sent its HELLO. What a sampled one receives is captured."""

    def disconnect(self, player: int) -> None: ...
    def start_walking(
        self, *, seed: int, period_s: float, steps: int, timed: range, max_unconfirmed: int
    ) -> None:
        """From now each player takes `steps` steps, numbered from 1. Those in `timed` record a latency."""

    def run(self, seconds: float) -> None:
        """Send and receive for this long. Other threads may call only `tally` meanwhile."""

    def take_notices(self) -> list[tuple[int, int, bytes]]:
        """The player, the kind (WELCOME, ERROR, LOST or BROKEN) and the payload of each new notice."""

    def take_captured(self, player: int) -> bytes: ...
    def take_latencies_us(self) -> bytes:
        """From due to confirmed, for each timed step, as native 64-bit integers."""

    def catalog(self) -> bytes:
        """The payload of the first CATALOG frame that any player received."""

    def tally(self) -> Tally: ...
    def steps_confirmed(self, player: int) -> int: ...
    def place(self, player: int) -> tuple[int, int, int]:
        """A player's entity id, and the x and y that follow from its start and its own outcomes."""
