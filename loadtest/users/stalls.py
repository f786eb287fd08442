"""How long users were held up by the server.

A user that waits for each answer gives one slow sample for a stall of any length, which percentiles hide.
So a stall is judged by its length, and also counts for the actions that its user would have begun meanwhile:
the usual correction for coordinated omission.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass

from loadtest.limits import LONG_WAIT_S, MIN_PACE_S


@dataclass
class Stalls:
    """It adds up over users and workers."""

    longest_ms: float = 0.0
    longest_action: str = ""
    longest_paused_ms: float = 0.0
    """Of those in which the server said that the world was paused."""
    total_s: float = 0.0
    """Of the long ones."""

    def add(self, other: "Stalls") -> None:
        if other.longest_ms > self.longest_ms:
            self.longest_ms, self.longest_action = other.longest_ms, other.longest_action
        self.longest_paused_ms = max(self.longest_paused_ms, other.longest_paused_ms)
        self.total_s += other.total_s


RecordStall = Callable[[Stalls, str, str, list[float]], None]
"""Takes one stall, the transport and the action that ended it, and the omitted actions' milliseconds."""


class StallTimer:
    """One user's. A stall lasts from a request to an answer, through any failures and logins between."""

    def __init__(self, record: RecordStall, clock: Callable[[], float] = time.monotonic) -> None:
        self._record = record
        self._clock = clock
        self._since: float | None = None
        self._first_action = ""
        self._last_request = "", ""
        self._answered_at: float | None = None
        self.was_paused = False
        # Until its pace is known, a user is taken to act once a second.
        self._usual_s, self._usual_actions = 1.0, 1

    @property
    def elapsed_s(self) -> float:
        """0 unless the user is waiting."""
        return 0.0 if self._since is None else self._clock() - self._since

    def start(self, transport: str, action: str, started: float) -> None:
        self._last_request = transport, action
        if self._since is None:
            self._since, self._first_action, self.was_paused = started, action, False

    def stop(self) -> None:
        if self._since is None:
            return
        now = self._clock()
        stall_s = now - self._since
        # Two waits overlap if one is timed from the request before it.
        cycle_s = stall_s if self._answered_at is None else now - self._answered_at
        new_s = min(stall_s, cycle_s)
        stall = Stalls(1000 * stall_s, self._first_action, 1000 * stall_s * self.was_paused)
        omitted_ms = []
        if new_s > LONG_WAIT_S:
            pace_s = max(self._usual_s / self._usual_actions, MIN_PACE_S)
            omitted_ms = [1000 * (new_s - index * pace_s) for index in range(1, int(new_s / pace_s))]
            stall.total_s = new_s
        else:
            self._usual_s += cycle_s
            self._usual_actions += 1
        self._since, self._answered_at = None, now
        self._record(stall, *self._last_request, omitted_ms)
