"""Client-side prediction: where the unconfirmed turns lead, so that a step shows at once."""

from collections import deque

from clients.desktop.scene.actors import is_mine
from clients.python_bot import View, turn_ms
from clients.python_bot.navigation import OFFSETS, Mobility, Place, occupied


class Prediction:
    def __init__(self, view: View) -> None:
        self._view = view
        self._predicted: deque[Place | None] = deque()
        """Where each unconfirmed turn should end. None once the server has disagreed."""
        self.heading = (0, 0)
        self.began_at = float("-inf")
        self._turn_s = 0.0
        """How long the latest turn lasts. That depends on the tile, since roads are quicker."""

    @property
    def unconfirmed(self) -> int:
        return len(self._predicted)

    @property
    def place(self) -> Place:
        return (self._predicted[-1] if self._predicted else None) or (self._view.me.x, self._view.me.y)

    def has_room(self) -> bool:
        return bool(self.unconfirmed < self._view.catalog["queued_commands"])

    def wants_repeat(self, now: float) -> bool:
        """A held key stays at most one turn ahead, so that the mech stops when it is let go."""
        waited = now - self.began_at
        return self.unconfirmed < 2 and waited >= self._turn_s * (1 if self._predicted else 0.6)

    def predict(self, direction: int | None, now: float) -> bool:
        """Note a move, or with None a wait. True if the mech is expected to step."""
        start = end = self.place
        if direction is not None:
            self.heading = east, south = OFFSETS[direction]
            if self._looks_open(start, ahead := (start[0] + east, start[1] + south)):
                end = ahead
        is_mispredicted = bool(self._predicted) and self._predicted[-1] is None
        self._predicted.append(None if is_mispredicted else end)
        self.began_at, self._turn_s = now, turn_ms(self._view, start) / 1000
        return end != start

    def reconcile(self) -> None:
        """The oldest turn is confirmed or refused. Others may have been confirmed in the same frame."""
        expected = set(self._predicted)
        self._predicted.popleft()
        if (self._view.me.x, self._view.me.y) not in expected:
            self._predicted = deque([None] * len(self._predicted))

    def _looks_open(self, start: Place, end: Place) -> bool:
        view = self._view
        there, occupant = view.tile(*end), occupied(view).get(end)
        is_free = occupant is None or is_mine(view, occupant)
        return there is not None and is_free and Mobility.of(view, view.me).can_step(view.tile(*start), there)
