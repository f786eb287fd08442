"""The zones that a shard holds: claiming them, feeding them, checkpointing them and letting them go."""

from collections import deque
from collections.abc import Callable
from typing import TypeVar

from shard.game import Game, Parts
from store import ownership
from store.asking import Store
from store.commits import Changes, Mail
from store.errors import Refused
from store.ownership import Fence, SavedZone
from store.requests import Request

T = TypeVar("T")


class Zones:
    def __init__(self, store: Store, fence: Fence, game: Game, checkpoint_ticks: int) -> None:
        self._store = store
        self._fence = fence
        self._game = game
        self._checkpoint_ticks = checkpoint_ticks
        self._opening: set[str] = set()
        self._open: set[str] = set()
        # Until its release is confirmed, a claim of a zone could run before the commit that frees it.
        self._releasing: set[str] = set()
        self._rota: deque[tuple[int, str]] = deque()
        self._mail = Mail([], {})
        self._tick = 0

    def __len__(self) -> int:
        return len(self._open)

    def confirmed(self, mail: Mail) -> None:
        """The last tick is saved, and this is the mail that it left unconsumed."""
        self._mail = mail
        self._releasing.clear()
        for zone in (*mail.ownerless, *mail.inboxes):
            self._claim(zone)
        self._fetch_wanted()

    def deliver_mail(self) -> dict[str, int]:
        """Hand the game its messages. Returns the position reached in each inbox."""
        consumed = {}
        for zone, inbox in self._mail.inboxes.items():
            if zone in self._open and (count := self._game.deliver(zone, [message for _, message in inbox])):
                consumed[zone] = inbox[count - 1][0]
        return consumed

    def take_turns(self, changes: Changes) -> None:
        """Add checkpoints and releases to a tick's changes, for as few zones as keeps them all on time."""
        self._tick += 1
        for _ in range(len(self._rota) // self._checkpoint_ticks + 1):
            if not self._rota or self._rota[0][0] > self._tick:
                return
            _, zone = self._rota.popleft()
            if self._game.close_if_idle(zone):
                self._open.remove(zone)
                self._releasing.add(zone)
                changes.zones[zone].release = True
                continue
            if checkpoint := self._game.checkpoint(zone):
                changes.zones[zone].checkpoint = checkpoint
            self._rota.append((self._tick + self._checkpoint_ticks, zone))

    def _fetch_wanted(self) -> None:
        for zone, parts in self._game.take_wanted().items():
            if zone in self._open:
                self._read(zone, list(parts), self._game.load_parts)
            else:
                self._claim(zone)

    def _read(self, zone: str, parts: list[int], then: Callable[[str, Parts], None]) -> None:
        if not parts:
            then(zone, {})
            return
        self._ask(zone, ownership.read_parts(self._fence.game, zone, parts), lambda found: then(zone, found))

    def _claim(self, zone: str) -> None:
        if zone in self._open or zone in self._opening or zone in self._releasing:
            return
        self._opening.add(zone)
        self._ask(zone, ownership.claim(self._fence, zone), lambda saved: self._recover(zone, saved))

    def _recover(self, zone: str, saved: SavedZone) -> None:
        def open_zone(zone: str, parts: Parts) -> None:
            self._game.open_zone(zone, saved, parts)
            self._opening.remove(zone)
            self._open.add(zone)
            self._rota.append((self._tick + self._checkpoint_ticks, zone))
            self._fetch_wanted()

        self._read(zone, list(self._game.parts_to_recover(saved)), open_zone)

    def _ask(self, zone: str, request: Request[T], then: Callable[[T], None]) -> None:
        def on_answer(answer: T | Refused) -> None:
            # A fenced shard hears of it at its next tick.
            if isinstance(answer, Refused):
                self._opening.discard(zone)
            else:
                then(answer)

        self._store.ask(request, on_answer)
