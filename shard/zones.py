"""The zones that a shard holds: claiming them, feeding them, checkpointing them and letting them go."""

import logging
from collections import deque
from collections.abc import Callable, Mapping
from itertools import takewhile

from shard.containment import Activity, Failed
from shard.game import Game
from store.checksums import MISMATCH, Corrupt
from store.client.client import StoreClient
from store.errors import Refused
from store.world import ownership
from store.world.commits import Changes, Message
from store.world.journals import Parts, SavedZone
from store.world.ownership import Fence
from store.world.quarantine import Quarantined
from store.world.tick_input import NO_INPUT, TickInput

log = logging.getLogger(__name__)

# Shards may disagree on who should take a zone, or pick a dead one. After this many ticks, anyone does.
DEFERENCE_TICKS = 2
# A zone that the game has failed to open is tried again after this many.
REOPENING_TICKS = 100


class _Tenure:
    """One spell of owning a zone. A read that was started in an earlier one is stale."""

    is_open = False
    # In its journal, once every commit so far is saved.
    position = checkpoint = 0


class Zones:
    def __init__(self, store: StoreClient, fence: Fence, game: Game, checkpoint_ticks: int) -> None:
        self._store = store
        self._fence = fence
        self._game = game
        self._checkpoint_ticks = checkpoint_ticks
        self._held: dict[str, _Tenure] = {}
        self._rota: deque[tuple[int, str, _Tenure]] = deque()
        self._ownerless_since: dict[str, int] = {}
        self._shut_until: dict[str, int] = {}
        self._corrupt: list[Quarantined] = []
        self._damaged_neighbours: list[str] = []
        self._tick = 0

    def __len__(self) -> int:
        return len(self._held)

    def loads(self) -> dict[str, int]:
        return {zone: self._game.weight(zone) for zone, tenure in self._held.items() if tenure.is_open}

    def claim_ownerless(self, mail: TickInput, homes: Mapping[str, str]) -> None:
        for zone in list(self._shut_until) if mail is not NO_INPUT else ():
            self._claim(zone, mail)
        self._ownerless_since = {zone: self._ownerless_since.get(zone, self._tick) for zone in mail.ownerless}
        for zone, since in self._ownerless_since.items():
            if homes.get(zone) == self._fence.incarnation or self._tick - since >= DEFERENCE_TICKS:
                self._claim(zone, mail)

    def deliver(self, mail: TickInput) -> dict[str, int]:
        """Hand the game its messages. Returns the position reached in each inbox."""
        self._report_damage(mail)
        consumed = {}
        for zone, inbox in mail.inboxes.items():
            if not self._is_open(zone):
                self._claim(zone, mail)
            elif count := self._deliver_intact(zone, [message for _, message in inbox]):
                consumed[zone] = inbox[count - 1][0]
        return consumed

    def hand_over(self, heirs: Mapping[str, str], changes: Changes) -> list[int]:
        """Checkpoint and release zones in this tick's commit. Returns the accounts that go with them."""
        accounts: list[int] = []
        for zone, heir in heirs.items():
            if self._is_open(zone):
                self._checkpoint(zone, changes, is_whole=heir == self._fence.incarnation)
                # An idle one that was only to be saved whole is let go, so that a repair can claim it.
                if heir == self._fence.incarnation and self._game.close_if_idle(zone):
                    self._release(zone, changes)
                    continue
                accounts += self._game.close_zone(zone)
                self._release(zone, changes)
                changes.zones[zone].new_owner = heir
        return accounts

    def checkpoint_due(self, changes: Changes) -> None:
        """Add checkpoints and releases to a tick's changes, for as few zones as keeps them all on time."""
        self._tick += 1
        changes.quarantined += self._corrupt
        self._corrupt.clear()
        for _ in range(len(self._rota) // self._checkpoint_ticks + 1):
            if not self._rota or self._rota[0][0] > self._tick:
                return
            _, zone, tenure = self._rota.popleft()
            if self._held.get(zone) is not tenure:
                continue
            # A checkpoint that the game has asked for in this very tick is not confirmed yet.
            if not (zone in changes.zones and changes.zones[zone].checkpoint) and self._game.close_if_idle(
                zone
            ):
                self._release(zone, changes)
            else:
                self._checkpoint(zone, changes)
                self._rota.append((self._tick + self._checkpoint_ticks, zone, tenure))

    def number_entries(self, changes: Changes) -> None:
        """Call it once a tick's changes are complete."""
        for zone, each in changes.zones.items():
            if tenure := self._held.get(zone):
                tenure.position += each.entry is not None
                each.positions = tenure.position, tenure.checkpoint
                if each.checkpoint:
                    tenure.checkpoint = tenure.position

    def fetch_wanted(self) -> None:
        if streaming := self._game.streaming:
            for zone, parts in streaming.take_wanted().items():
                self._read(zone, list(parts), streaming.load_parts)

    def _is_open(self, zone: str) -> bool:
        return zone in self._held and self._held[zone].is_open

    def _deliver_intact(self, zone: str, inbox: list[Message]) -> int:
        """Up to the first corrupt message. One that is at the front is set aside."""
        intact = list(takewhile(lambda message: not isinstance(message.body, Corrupt), inbox))
        if intact or not inbox:
            return self._game.deliver(zone, intact)
        self._corrupt.append(Quarantined.of_message(zone, inbox[0].account, inbox[0].body, MISMATCH))
        return 1

    def _report_damage(self, mail: TickInput) -> None:
        """A neighbour never reads again what it holds, so it cannot know that the stored copy is damaged."""
        damaged = [zone for zone, news in mail.updates.items() if news.is_corrupt]
        for zone in damaged:
            if zone not in self._damaged_neighbours:
                log.warning("a record of zone %s does not match its checksum; telling its owner", zone)
                self._store.call(ownership.request_full_checkpoint(self._fence.game, zone), lambda _: None)
        self._damaged_neighbours = damaged

    def _checkpoint(self, zone: str, changes: Changes, *, is_whole: bool = False) -> None:
        if checkpoint := self._game.checkpoint(zone, is_whole):
            changes.zones[zone].checkpoint = checkpoint

    def _release(self, zone: str, changes: Changes) -> None:
        del self._held[zone]
        changes.zones[zone].release = True

    def _read(self, zone: str, parts: list[int], then: Callable[[str, Parts], None]) -> None:
        tenure = self._held[zone]

        def on_result(found: Parts | Refused) -> None:
            if self._held.get(zone) is tenure and not isinstance(found, Refused):
                then(zone, found)

        if parts:
            self._store.call(ownership.read_parts(self._fence.game, zone, parts), on_result)
        else:
            on_result({})

    def _claim(self, zone: str, mail: TickInput) -> None:
        if zone not in self._held and self._shut_until.get(zone, 0) <= self._tick:
            self._shut_until.pop(zone, None)
            self._held[zone] = _Tenure()
            self._store.call(
                ownership.claim(self._fence, zone, mail.as_of), lambda saved: self._recover(zone, saved)
            )

    def _recover(self, zone: str, saved: SavedZone | Refused) -> None:
        if isinstance(saved, Refused):
            del self._held[zone]
            return

        def open_zone(zone: str, parts: Parts) -> None:
            try:
                self._game.open_zone(zone, saved, parts)
            except Failed:
                self._leave_shut(zone)
                return
            self._held[zone].is_open = True
            self._held[zone].position, self._held[zone].checkpoint = saved.position, saved.checkpoint
            self._rota.append((self._tick + self._checkpoint_ticks, zone, self._held[zone]))
            self.fetch_wanted()

        try:
            activity = Activity("listing the parts of zone", zone)
            parts = self._game.guard.run(activity, lambda: list(self._game.parts_to_recover(saved)))
        except Failed:
            self._leave_shut(zone)
        else:
            self._read(zone, parts, open_zone)

    def _leave_shut(self, zone: str) -> None:
        """It stays ours in the store, so its mail waits, and whoever follows us will try it too."""
        del self._held[zone]
        self._shut_until[zone] = self._tick + REOPENING_TICKS
