"""Reads the journals of ended incarnations for the zones that a shard takes over, each journal once."""

from collections.abc import Callable
from functools import partial
from typing import Any

from shard.limits import JOURNAL_CACHE_TICKS
from store.client.client import StoreClient
from store.errors import Refused
from store.world import ownership
from store.world.journals import Journal, SavedZone, with_sections
from store.world.ownership import Fence


class JournalCache:
    def __init__(self, store: StoreClient, fence: Fence) -> None:
        self._store = store
        self._fence = fence
        self._journals: dict[str, Journal] = {}
        # By the journal that is being read: what waits for it.
        self._waiting: dict[str, list[Callable[[], None]]] = {}
        self._unused_ticks = 0

    def add_sections(self, zone: str, saved: SavedZone, then: Callable[[SavedZone], None]) -> None:
        """If the shard has been fenced, `then` is never called."""
        self._unused_ticks = 0 if saved.starts else self._unused_ticks
        if (name := next((name for name, _ in saved.starts if name not in self._journals), None)) is None:
            then(with_sections(zone, saved, self._journals))
            return
        if name not in self._waiting:
            self._waiting[name] = []
            self._read(name, Journal())
        self._waiting[name].append(partial(self.add_sections, zone, saved, then))

    def end_tick(self) -> None:
        self._unused_ticks += 1
        if self._unused_ticks > JOURNAL_CACHE_TICKS and not self._waiting:
            self._journals.clear()

    def _read(self, name: str, journal: Journal) -> None:
        request = ownership.read_journal(self._fence, name, journal.end)
        self._store.call(request, partial(self._take_page, name, journal))

    def _take_page(self, name: str, journal: Journal, page: tuple[list[Any], bytes] | Refused) -> None:
        if isinstance(page, Refused):
            return
        journal.add(*page)
        if page[0]:
            self._read(name, journal)
            return
        self._journals[name] = journal
        for go_on in self._waiting.pop(name):
            go_on()
