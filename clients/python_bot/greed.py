"""GREED's client. `connect` is for asyncio, and `ClientCore` does no I/O."""

import contextlib
from collections import deque
from collections.abc import AsyncIterator, Coroutine, Iterable
from itertools import islice
from ssl import SSLContext
from typing import Any

from clients.python_bot.actions import Actions
from clients.python_bot.connection import Connection
from clients.python_bot.errors import Refused
from clients.python_bot.limits import MAX_KEPT_EVENTS
from clients.python_bot.session import SessionCore, Turn
from clients.python_bot.view import Entity, GameEvent, View
from protocol.greed import NAME, Outcome, Verb
from protocol.greed.notices import Info, Notice
from protocol.session import Delivery
from protocol.view import Operation, Result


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
        """The latest chat, dialogue and other notices. Take them from the left."""
        self._deaths: int | None = None

    def receive(self, data: bytes, now: float) -> list[Turn]:
        settled = super().receive(data, now)
        if self.attached and (deaths := self.view.me.deaths) != self._deaths:
            if self._deaths is not None and deaths > self._deaths:
                settled += self._cancel_unsent()
            self._deaths = deaths
        return settled

    def _cancel_unsent(self) -> list[Turn]:
        """They were meant for where the mech fell. The server does the same with those that it has."""
        unsent = islice(self._turns, self._numbered, None)
        cancelled = [turn for turn in unsent if not Verb(turn.verb).is_scripted]
        for turn in cancelled:
            turn.outcome = Outcome.CANCELLED if Verb(turn.verb).takes_turn else Outcome.DESTROYED
        self._turns = deque(turn for turn in self._turns if turn.outcome is None)
        return cancelled

    def _on_catalog(self, payload: bytes) -> int:
        self.view._set_catalog(payload)
        return int(self.view.catalog["queued_commands"])

    def _start_snapshot(self) -> None:
        self.view._start_snapshot()

    def _on_info(self, text: str) -> None:
        self.notices.append(Info(text))

    def _on_operations(self, operations: Iterable[Operation]) -> list[Result]:
        results, events, notices = self.view._apply(operations)
        self.events.extend(events)
        self.notices.extend(notices)
        return results


class Bot(Connection[ClientCore], Actions[Coroutine[Any, Any, Outcome | int]]):
    """One player. Get one from `connect`.

    An action returns once it is saved and `view` shows it, or raises `Refused` with the reason.
    """

    @property
    def me(self) -> Entity:
        return self._core.view.me

    @property
    def view(self) -> View:
        return self._core.view

    @property
    def events(self) -> deque[GameEvent]:
        """The latest shots, deaths and finds in view. Take them from the left."""
        return self._core.events

    @property
    def notices(self) -> deque[Notice]:
        """The latest chat, dialogue and other notices. Take them from the left."""
        return self._core.notices

    async def _submit(self, verb: Verb, *arguments: int, text: bytes = b"") -> Outcome | int:
        outcome = await self._wait_for_outcome(self._core._submit(verb, *arguments, text=text))
        if outcome >= Outcome.QUEUE_FULL:
            raise Refused(outcome)
        return outcome


@contextlib.asynccontextmanager
async def connect(
    url: str,
    *,
    name: str | None = None,
    token: str | None = None,
    password: str | None = None,
    tag: str | None = None,
    delivery: Delivery | None = None,
    ssl: SSLContext | None = None,
    timeout: float | None = 60.0,
    new_token: str | None = None,
) -> AsyncIterator[Bot]:
    """Join as a new guest called `name`, or come back with a `token`, or with `name` and `password`.

    Logs out on leaving. Raises LoginRefused, ConnectionError if no world is there, or TimeoutError if the
    player is not in it after `timeout` seconds. From then on the bot reconnects by itself, until its login
    is ended: by a newer one, a revoked token, or an operator.
    """
    core = ClientCore(
        name=name, token=token, password=password, tag=tag, delivery=delivery, new_token=new_token
    )
    bot = Bot(url, core, ssl)
    async with bot.joined_within(timeout):
        yield bot
