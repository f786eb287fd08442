"""A bug that one client meets ends that client's connection, and nothing else."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from store.client.client import StoreClient
from store.client.requests import Request
from store.errors import Refused, Unavailable

log = logging.getLogger(__name__)


class ErrorBoundary(Protocol):
    """What an exception ends, in place of the process."""

    def fail(self) -> None:
        """Give up, after an exception has left its state in doubt."""


F = TypeVar("F", bound=ErrorBoundary)
P = ParamSpec("P")
T = TypeVar("T")


def run_contained(
    owner: ErrorBoundary, action: Callable[P, object], *arguments: P.args, **keywords: P.kwargs
) -> None:
    try:
        action(*arguments, **keywords)
    except Exception:
        log.exception("a client's session has failed")
        owner.fail()


def contained(method: Callable[Concatenate[F, P], None]) -> Callable[Concatenate[F, P], None]:
    """For each method that the gateway, a link, a queue or a timer calls."""

    @wraps(method)
    def run(self: F, /, *arguments: P.args, **keywords: P.kwargs) -> None:
        run_contained(self, method, self, *arguments, **keywords)

    return run


def call_contained(
    owner: ErrorBoundary,
    store: StoreClient,
    request: Request[T],
    on_result: Callable[[T | Refused], None],
    should_retry: Callable[[Unavailable], bool],
) -> None:
    """As `StoreClient.call`, but the reading of the reply is contained too."""

    def read(reply: Any) -> None:
        on_result(reply if isinstance(reply, Refused) else request.convert(reply))

    store.call(
        replace(request, convert=lambda reply: reply),
        lambda reply: run_contained(owner, read, reply),
        should_retry,
    )
