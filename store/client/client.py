"""The store as a state machine is handed it: ask, and be called back once there is an answer."""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol, TypeVar

from store.client.clock import Clock
from store.client.requests import Request
from store.errors import Refused, Unavailable

T = TypeVar("T")

RETRY_MS = 200


class Transport(Protocol):
    def send(self, request: Request[Any], on_reply: Callable[[list[Any] | Unavailable], None]) -> None:
        """Try a request once, and call back later, never from within this call."""


class StoreClient:
    def __init__(self, courier: Transport, clock: Clock) -> None:
        self._courier = courier
        self._clock = clock

    def ask(
        self,
        request: Request[T],
        on_answer: Callable[[T | Refused], None],
        on_trouble: Callable[[Unavailable], bool] = lambda _: True,
    ) -> None:
        """Send the same bytes until they are answered, or until `on_trouble` returns False."""
        self._courier.send(request, partial(self._on_reply, request, on_answer, on_trouble))

    # A closure that sent itself again would be a cycle, and each request would wait for the collector.
    def _on_reply(
        self,
        request: Request[T],
        on_answer: Callable[[T | Refused], None],
        on_trouble: Callable[[Unavailable], bool],
        reply: list[Any] | Unavailable,
    ) -> None:
        if not isinstance(reply, Unavailable):
            on_answer(request.read(reply))
        elif on_trouble(reply):
            self._clock.after(RETRY_MS, lambda: self.ask(request, on_answer, on_trouble))
