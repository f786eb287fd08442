"""The zones that a shard owns: claims, delivery of messages, checkpoints, transfers and releases."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import takewhile

from shard.checkpoints import CheckpointSchedule
from shard.containment import Activity, Failed
from shard.context import Timing
from shard.game import Game
from shard.journal_cache import JournalCache
from shard.limits import CLAIM_DELAY_TICKS, EVICTION_MS, MAX_OPENING_ZONES, REOPENING_TICKS
from store.checksums import MISMATCH, Corrupt
from store.client.client import StoreClient
from store.errors import Refused
from store.world import ownership
from store.world.commits import Changes, Message, ZoneChanges
from store.world.journals import SavedZone
from store.world.ownership import Fence
from store.world.parts import Parts
from store.world.quarantine import Quarantined
from store.world.tick_input import NO_INPUT, TickInput


class _OwnedZone:
    """One period of owning a zone. A read that was started in an earlier one is stale."""

    is_open = False


class Zones:
    def __init__(self, store: StoreClient, fence: Fence, game: Game, timing: Timing) -> None:
        self._store = store
        self._fence = fence
        self._game = game
        self._eviction_ticks = timing.ticks(min(EVICTION_MS, timing.checkpoint_ms))
        self.checkpoints = CheckpointSchedule(timing.ticks(timing.checkpoint_ms))
        self._journals = JournalCache(store, fence)
        self._owned: dict[str, _OwnedZone] = {}
        self._eviction_queue: deque[tuple[int, str, _OwnedZone]] = deque()
        # The parts of the first few are being read.
        self._to_open: deque[tuple[str, SavedZone, list[int]]] = deque()
        self._ownerless_since: dict[str, int] = {}
        self._retry_tick: dict[str, int] = {}
        self._corrupt: list[Quarantined] = []
        self._in_doubt: list[str] = []
        self._tick = 0
        self.recovered: list[str] = []
        """Opened from another incarnation's journal, and not yet told of."""

    def __len__(self) -> int:
        return len(self._owned)

    @property
    def is_recovering(self) -> bool:
        """Whether a zone that another incarnation left unsaved has yet to be opened."""
        return any(saved.starts for _, saved, _ in self._to_open)

    def weights(self) -> dict[str, int]:
        return {zone: self._game.weight(zone) for zone, owned in self._owned.items() if owned.is_open}

    def claim_ownerless(self, received: TickInput, owners: Mapping[str, str]) -> None:
        for zone in list(self._retry_tick) if received is not NO_INPUT else ():
            self._claim(zone, received)
        self._ownerless_since = {
            zone: self._ownerless_since.get(zone, self._tick) for zone in received.ownerless
        }
        self._in_doubt = [zone for zone in received.ownerless if self._is_open(zone)]
        for zone, since in self._ownerless_since.items():
            if owners.get(zone) == self._fence.incarnation or self._tick - since >= CLAIM_DELAY_TICKS:
                self._claim(zone, received)

    def deliver(self, received: TickInput) -> dict[str, int]:
        """Hand the game its messages. Returns the position reached in each inbox."""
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
                if new_owner != self._fence.incarnation or not self._game.evict(zone):
                    changes.zones[zone].new_owner = new_owner
                accounts += self._release(zone, changes)
        return accounts

    def checkpoint_due(self, changes: Changes) -> None:
        """Add checkpoints and releases to a tick's changes."""
        self._tick += 1
        self._journals.end_tick()
        changes.quarantined += self._corrupt
        self._corrupt.clear()
        # A commit that names a zone is refused if the store has lost who owns it, and the shard joins again.
        for zone in self._in_doubt:
            changes.zones.setdefault(zone, ZoneChanges())
        self._evict(changes)
        for zone in self.checkpoints.due(changes):
            if not changes.zones[zone].checkpoint:
                self._checkpoint(zone, changes)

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

    def _evict(self, changes: Changes) -> None:
        """In as few zones as keeps them all on time."""
        for _ in range(len(self._eviction_queue) // self._eviction_ticks + 1):
            if not self._eviction_queue or self._eviction_queue[0][0] > self._tick:
                return
            _, zone, owned = self._eviction_queue.popleft()
            if self._owned.get(zone) is not owned:
                continue
            # A checkpoint that the game has asked for in this very tick is not confirmed yet.
            is_unconfirmed = zone in changes.zones and changes.zones[zone].checkpoint
            if is_unconfirmed or not self._game.evict(zone):
                self._eviction_queue.append((self._tick + self._eviction_ticks, zone, owned))
                continue
            # No zone that is released may need our journal, even for a change that left nothing loaded.
            if zone in self.checkpoints or zone in changes.sections:
                self._checkpoint(zone, changes)
            self._release(zone, changes)

    def _checkpoint(self, zone: str, changes: Changes, *, is_whole: bool = False) -> None:
        if checkpoint := self._game.checkpoint(zone, is_whole):
            # One that the game made earlier in this tick has parts that it now counts as saved.
            if earlier := changes.zones[zone].checkpoint:
                checkpoint = checkpoint._replace(parts=earlier.parts | checkpoint.parts)
            changes.zones[zone].checkpoint = checkpoint

    def _release(self, zone: str, changes: Changes) -> Sequence[int]:
        del self._owned[zone]
        changes.zones[zone].release = True
        return self._game.close_zone(zone)

    def _read(self, zone: str, parts: list[int], then: Callable[[str, Parts], None]) -> None:
        owned = self._owned[zone]

        def on_result(found: Parts | Refused) -> None:
            if self._owned.get(zone) is owned and not isinstance(found, Refused):
                then(zone, found)

        self._store.call(ownership.read_parts(self._fence.game, zone, parts), on_result)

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
        else:
            self._journals.add_sections(zone, saved, partial(self._read_to_open, zone))

    def _read_to_open(self, zone: str, saved: SavedZone) -> None:
        try:
            activity = Activity("listing the parts of zone", zone)
            parts = self._game.guard.run(activity, lambda: list(self._game.parts_to_recover(saved)))
        except Failed:
            self._leave_closed(zone)
            return
        if not parts:
            self._open(zone, saved, {})
            return
        self._to_open.append((zone, saved, parts))
        if len(self._to_open) <= MAX_OPENING_ZONES:
            self._read_next(*self._to_open[-1])

    def _read_next(self, zone: str, saved: SavedZone, parts: list[int]) -> None:
        def on_read(zone: str, found: Parts) -> None:
            self._to_open.remove((zone, saved, parts))
            if len(self._to_open) >= MAX_OPENING_ZONES:
                self._read_next(*self._to_open[MAX_OPENING_ZONES - 1])
            self._open(zone, saved, found)

        self._read(zone, parts, on_read)

    def _open(self, zone: str, saved: SavedZone, parts: Parts) -> None:
        try:
            self._game.open_zone(zone, saved, parts)
        except Failed:
            self._leave_closed(zone)
            return
        self._owned[zone].is_open = True
        if saved.starts:
            self.checkpoints.inherit(zone)
            self.recovered.append(zone)
        self._eviction_queue.append((self._tick + self._eviction_ticks, zone, self._owned[zone]))
        if not self._to_open:
            self.fetch_wanted()

    def _leave_closed(self, zone: str) -> None:
        """It stays ours in the store, so its inbox waits, and whoever follows us will try it too."""
        del self._owned[zone]
        self._retry_tick[zone] = self._tick + REOPENING_TICKS
