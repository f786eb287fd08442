"""The zones that a shard owns: claims, delivery of messages, checkpoints, transfers and releases."""

import logging
from collections import deque
from collections.abc import Callable, Mapping
from itertools import takewhile

from shard.containment import Activity, Failed
from shard.game import Game
from shard.limits import CLAIM_DELAY_TICKS, REOPENING_TICKS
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


class _OwnedZone:
    """One period of owning a zone. A read that was started in an earlier one is stale."""

    is_open = False
    # In its journal, once every commit so far is saved.
    position = checkpoint = 0


class Zones:
    def __init__(self, store: StoreClient, fence: Fence, game: Game, checkpoint_ticks: int) -> None:
        self._store = store
        self._fence = fence
        self._game = game
        self._checkpoint_ticks = checkpoint_ticks
        self._owned: dict[str, _OwnedZone] = {}
        self._checkpoint_queue: deque[tuple[int, str, _OwnedZone]] = deque()
        self._ownerless_since: dict[str, int] = {}
        self._retry_tick: dict[str, int] = {}
        self._corrupt: list[Quarantined] = []
        self._damaged_neighbours: list[str] = []
        self._tick = 0

    def __len__(self) -> int:
        return len(self._owned)

    def weights(self) -> dict[str, int]:
        return {zone: self._game.weight(zone) for zone, owned in self._owned.items() if owned.is_open}

    def claim_ownerless(self, received: TickInput, owners: Mapping[str, str]) -> None:
        for zone in list(self._retry_tick) if received is not NO_INPUT else ():
            self._claim(zone, received)
        self._ownerless_since = {
            zone: self._ownerless_since.get(zone, self._tick) for zone in received.ownerless
        }
        for zone, since in self._ownerless_since.items():
            if owners.get(zone) == self._fence.incarnation or self._tick - since >= CLAIM_DELAY_TICKS:
                self._claim(zone, received)

    def deliver(self, received: TickInput) -> dict[str, int]:
        """Hand the game its messages. Returns the position reached in each inbox."""
        self._report_damage(received)
        consumed = {}
        for zone, inbox in received.inboxes.items():
            if not self._is_open(zone):
                self._claim(zone, received)
            elif count := self._deliver_intact(zone, [message for _, message in inbox]):
                consumed[zone] = inbox[count - 1][0]
        return consumed

    def transfer(self, new_owners: Mapping[str, str], changes: Changes) -> list[int]:
        """Checkpoint and release zones in this tick's commit. Returns the accounts that go with them."""
        accounts: list[int] = []
        for zone, new_owner in new_owners.items():
            if self._is_open(zone):
                self._checkpoint(zone, changes, is_whole=new_owner == self._fence.incarnation)
                # An idle one that was only to be saved whole is let go, so that a repair can claim it.
                if new_owner == self._fence.incarnation and self._game.close_if_idle(zone):
                    self._release(zone, changes)
                    continue
                accounts += self._game.close_zone(zone)
                self._release(zone, changes)
                changes.zones[zone].new_owner = new_owner
        return accounts

    def checkpoint_due(self, changes: Changes) -> None:
        """Add checkpoints and releases to a tick's changes, for as few zones as keeps them all on time."""
        self._tick += 1
        changes.quarantined += self._corrupt
        self._corrupt.clear()
        for _ in range(len(self._checkpoint_queue) // self._checkpoint_ticks + 1):
            if not self._checkpoint_queue or self._checkpoint_queue[0][0] > self._tick:
                return
            _, zone, owned = self._checkpoint_queue.popleft()
            if self._owned.get(zone) is not owned:
                continue
            # A checkpoint that the game has asked for in this very tick is not confirmed yet.
            is_unconfirmed = zone in changes.zones and changes.zones[zone].checkpoint
            if not is_unconfirmed and self._game.close_if_idle(zone):
                self._release(zone, changes)
            else:
                self._checkpoint(zone, changes)
                self._checkpoint_queue.append((self._tick + self._checkpoint_ticks, zone, owned))

    def number_entries(self, changes: Changes) -> None:
        """Call it once a tick's changes are complete."""
        for zone, each in changes.zones.items():
            if owned := self._owned.get(zone):
                owned.position += each.entry is not None
                each.positions = owned.position, owned.checkpoint
                if each.checkpoint:
                    owned.checkpoint = owned.position

    def fetch_wanted(self) -> None:
        if streaming := self._game.streaming:
            for zone, parts in streaming.take_wanted().items():
                self._read(zone, list(parts), streaming.load_parts)

    def _is_open(self, zone: str) -> bool:
        return zone in self._owned and self._owned[zone].is_open

    def _deliver_intact(self, zone: str, inbox: list[Message]) -> int:
        """Up to the first corrupt message. One that is at the front is quarantined."""
        intact = list(takewhile(lambda message: not isinstance(message.body, Corrupt), inbox))
        if intact or not inbox:
            return self._game.deliver(zone, intact)
        self._corrupt.append(Quarantined.of_message(zone, inbox[0].account, inbox[0].body, MISMATCH))
        return 1

    def _report_damage(self, received: TickInput) -> None:
        """A neighbour never reads again what it holds, so it cannot know that the stored copy is damaged."""
        damaged = [zone for zone, update in received.updates.items() if update.is_corrupt]
        for zone in damaged:
            if zone not in self._damaged_neighbours:
                log.warning("a record of zone %s does not match its checksum; telling its owner", zone)
                self._store.call(ownership.request_full_checkpoint(self._fence.game, zone), lambda _: None)
        self._damaged_neighbours = damaged

    def _checkpoint(self, zone: str, changes: Changes, *, is_whole: bool = False) -> None:
        if checkpoint := self._game.checkpoint(zone, is_whole):
            changes.zones[zone].checkpoint = checkpoint

    def _release(self, zone: str, changes: Changes) -> None:
        del self._owned[zone]
        changes.zones[zone].release = True

    def _read(self, zone: str, parts: list[int], then: Callable[[str, Parts], None]) -> None:
        owned = self._owned[zone]

        def on_result(found: Parts | Refused) -> None:
            if self._owned.get(zone) is owned and not isinstance(found, Refused):
                then(zone, found)

        if parts:
            self._store.call(ownership.read_parts(self._fence.game, zone, parts), on_result)
        else:
            on_result({})

    def _claim(self, zone: str, received: TickInput) -> None:
        if zone not in self._owned and self._retry_tick.get(zone, 0) <= self._tick:
            self._retry_tick.pop(zone, None)
            self._owned[zone] = _OwnedZone()
            self._store.call(
                ownership.claim(self._fence, zone, received.as_of), lambda saved: self._recover(zone, saved)
            )

    def _recover(self, zone: str, saved: SavedZone | Refused) -> None:
        if isinstance(saved, Refused):
            del self._owned[zone]
            return

        def open_zone(zone: str, parts: Parts) -> None:
            try:
                self._game.open_zone(zone, saved, parts)
            except Failed:
                self._leave_closed(zone)
                return
            self._owned[zone].is_open = True
            self._owned[zone].position, self._owned[zone].checkpoint = saved.position, saved.checkpoint
            self._checkpoint_queue.append((self._tick + self._checkpoint_ticks, zone, self._owned[zone]))
            self.fetch_wanted()

        try:
            activity = Activity("listing the parts of zone", zone)
            parts = self._game.guard.run(activity, lambda: list(self._game.parts_to_recover(saved)))
        except Failed:
            self._leave_closed(zone)
        else:
            self._read(zone, parts, open_zone)

    def _leave_closed(self, zone: str) -> None:
        """It stays ours in the store, so its inbox waits, and whoever follows us will try it too."""
        del self._owned[zone]
        self._retry_tick[zone] = self._tick + REOPENING_TICKS
