"""GREED's client without I/O. `session` says how its owner drives it."""

from collections import deque
from collections.abc import Iterable

from clients.python_bot.actions import Actions
from clients.python_bot.session import SessionCore
from clients.python_bot.session import Turn as Turn
from clients.python_bot.view import GameEvent, View
from protocol.greed import NAME, Outcome
from protocol.greed.notices import Notice
from protocol.session import Delivery
from protocol.view import Operation, Result

MAX_KEPT_EVENTS = 1024


class ClientCore(SessionCore, Actions[Turn]):
    _GAME = NAME
    _OUTCOMES = {outcome.value: outcome for outcome in Outcome}  # noqa: RUF012

    def __init__(
        self,
        *,
        name: str | None = None,
        token: str | None = None,
        password: str | None = None,
        tag: str | None = None,
        delivery: Delivery | None = None,
        new_token: str | None = None,
    ) -> None:
        super().__init__(
            name=name, token=token, password=password, tag=tag, delivery=delivery, new_token=new_token
        )
        self.view = View()
        self.events: deque[GameEvent] = deque(maxlen=MAX_KEPT_EVENTS)
        """The latest events. Take them from the left."""
        self.notices: deque[Notice] = deque(maxlen=MAX_KEPT_EVENTS)
        """The latest chat, dialogue and other news. Take them from the left."""

    def _take_catalog(self, payload: bytes) -> int:
        self.view._set_catalog(payload)
        return int(self.view.catalog["queued_commands"])

    def _start_snapshot(self) -> None:
        self.view._start_snapshot()

    def _take_operations(self, operations: Iterable[Operation]) -> list[Result]:
        results, events, notices = self.view._apply(operations)
        self.events.extend(events)
        self.notices.extend(notices)
        return results
