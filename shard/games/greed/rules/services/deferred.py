"""Work that a rule leaves for later: after its command's outcome, or after the tick's commit."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from shard.budget import STORE_REQUEST_WORK
from shard.containment import Activity, Guard
from shard.games.greed.rules.services.meters import WorkMeter
from shard.tick_output import PostCommitRequest, TickOutput
from shard.undo import UndoLog
from store.client.requests import Request
from store.errors import Refused

T = TypeVar("T")


@dataclass
class Deferred:
    _guard: Guard
    _undo: UndoLog
    _output: TickOutput
    _work: WorkMeter
    due: deque[tuple[Activity, Callable[[], None]]] = field(default_factory=deque)
    """The dispatcher runs each as part of the activity that left it."""

    def after_outcome(self, action: Callable[[], None]) -> None:
        self.due.append((self._activity(), action))
        self._undo.on_rollback(self.due.pop)

    def request(
        self, request: Request[T], callback: Callable[[T | Refused], None], *, retry: bool = False
    ) -> None:
        """Send it to the store once this tick is saved. The callback runs in a later tick."""
        activity = self._activity()
        self._work.units += STORE_REQUEST_WORK
        self._output.requests.append(
            PostCommitRequest(
                request, lambda reply: self.due.append((activity, lambda: callback(reply))), retry
            )
        )

    def _activity(self) -> Activity:
        assert self._guard.current is not None, "a rule runs outside the guard"
        return self._guard.current
