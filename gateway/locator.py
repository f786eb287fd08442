"""Locates the players who ask at the same moment by one script, since a failover or a rush has thousands."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Protocol

from gateway.containment import ErrorBoundary, call_contained, contained
from store.accounts import logins
from store.accounts.logins import Located, LocationQuery
from store.batches import batches
from store.client.client import StoreClient
from store.client.clock import Clock
from store.errors import Refused
from store.limits import ACCOUNT_BATCH


class LocatingSession(ErrorBoundary, Protocol):
    def located(self, result: Located) -> None: ...

    def locate_alone(self, query: LocationQuery) -> None:
        """With retries. So what is wrong with one player's records holds up no other."""


@dataclass
class _Batch:
    _queries: list[tuple[LocatingSession, LocationQuery]]

    @contained
    def send(self, store: StoreClient, game: str, now_s: int) -> None:
        request = logins.locate(game, [query for _, query in self._queries], now_s)
        call_contained(self, store, request, self._pass_on, lambda _: self._split())

    def fail(self) -> None:
        for session, _ in self._queries:
            session.fail()

    def _pass_on(self, found: list[Located] | Refused) -> None:
        for index, (session, _) in enumerate(self._queries):
            session.located(found if isinstance(found, Refused) else found[index])

    def _split(self) -> bool:
        for session, query in self._queries:
            session.locate_alone(query)
        return False


class Locator:
    def __init__(self, store: StoreClient, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._by_game: defaultdict[str, list[tuple[LocatingSession, LocationQuery]]] = defaultdict(list)

    def locate(self, session: LocatingSession, game: str, query: LocationQuery) -> None:
        if not self._by_game:
            self._clock.after(0, self._send)
        self._by_game[game].append((session, query))

    def _send(self) -> None:
        by_game, self._by_game = self._by_game, defaultdict(list)
        for game, queries in by_game.items():
            for some in batches(queries, ACCOUNT_BATCH):
                _Batch(some).send(self._store, game, self._clock.unix_s())
