"""The player's turns, and a guess at where they lead, so that a step shows before it is confirmed."""

from collections import deque

from clients.desktop.scene.actors import is_mine
from clients.python_bot import View
from clients.python_bot.navigation import OFFSETS, Mobility, Place, occupied


class Steering:
    def __init__(self, view: View) -> None:
        self._view = view
        self._guesses: deque[Place | None] = deque()
        """Where each unconfirmed turn should end. None once the server has disagreed."""
        self.heading = (0, 0)
        self.began_at = float("-inf")

    @property
    def unconfirmed(self) -> int:
        return len(self._guesses)

    @property
    def place(self) -> Place:
        return (self._guesses[-1] if self._guesses else None) or (self._view.me.x, self._view.me.y)

    def has_room(self) -> bool:
        return bool(self.unconfirmed < self._view.catalog["queued_commands"])

    def wants_repeat(self, now: float) -> bool:
        """A held key stays at most one turn ahead, so that the mech stops when it is let go."""
        turn_s: float = self._view.catalog["turn_ms"] / 1000
        waited = now - self.began_at
        return self.unconfirmed < 2 and waited >= turn_s * (1 if self._guesses else 0.6)

    def begin(self, direction: int | None, now: float) -> bool:
        """Note a move, or with None a wait. True if the mech is expected to step."""
        start = end = self.place
        if direction is not None:
            self.heading = east, south = OFFSETS[direction]
            if self._looks_open(start, ahead := (start[0] + east, start[1] + south)):
                end = ahead
        doubted = bool(self._guesses) and self._guesses[-1] is None
        self._guesses.append(None if doubted else end)
        self.began_at = now
        return end != start

    def settle(self) -> None:
        """The oldest turn is confirmed or refused. Others may have been confirmed in the same frame."""
        expected = set(self._guesses)
        self._guesses.popleft()
        if (self._view.me.x, self._view.me.y) not in expected:
            self._guesses = deque([None] * len(self._guesses))

    def _looks_open(self, start: Place, end: Place) -> bool:
        view = self._view
        there, occupant = view.tile(*end), occupied(view).get(end)
        is_free = occupant is None or is_mine(view, occupant)
        return there is not None and is_free and Mobility.of(view, view.me).can_step(view.tile(*start), there)
