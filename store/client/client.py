"""The store as a state machine is handed it: it retries each request, and calls back with the result."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import TypeVar

from store.client.clock import Clock
from store.client.requests import Request
from store.client.transport import Reply, WorldTransport
from store.errors import Refused, Unavailable

T = TypeVar("T")
Around = Callable[[], AbstractContextManager[None]]

RETRY_MS = 200


class StoreClient:
    def __init__(self, transport: WorldTransport, clock: Clock, around: Around = nullcontext) -> None:
        self._transport = transport
        self._clock = clock
        self._around = around

    def within(self, around: Around) -> "StoreClient":
        """A client on the same transport, whose `call` reads and passes on each result in a context."""
        return StoreClient(self._transport, self._clock, around)

    def call(
        self,
        request: Request[T],
        on_result: Callable[[T | Refused], None],
        should_retry: Callable[[Unavailable], bool] = lambda _: True,
    ) -> None:
        """Send the same bytes until there is a result, or until `should_retry` returns False."""
        self._transport.send(request, partial(self._on_reply, request, on_result, should_retry))

    def try_once(
        self, request: Request[T], then: Callable[[T | Refused | Unavailable], None] = lambda _: None
    ) -> None:
        self._transport.send(
            request, lambda reply: then(reply if isinstance(reply, Unavailable) else request.read(reply))
        )

    # A closure that sent itself again would be a cycle, and each request would wait for the collector.
    def _on_reply(
        self,
        request: Request[T],
        on_result: Callable[[T | Refused], None],
        should_retry: Callable[[Unavailable], bool],
        reply: Reply,
    ) -> None:
        if not isinstance(reply, Unavailable):
            with self._around():
                on_result(request.read(reply))
        elif should_retry(reply):
            self._clock.after(RETRY_MS, lambda: self.call(request, on_result, should_retry))
