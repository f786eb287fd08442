"""A seamless world on the Cython engine, as the tick sees it."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

from core_ext.engine.engine import Engine
from protocol.limits import VIEW_RADIUS
from protocol.link import Detached
from shard.containment import Activity, Guard
from shard.grid import recovery
from shard.grid.handoff import Handoff
from shard.grid.inbox import Inbox
from shard.grid.rules import MessageRules, PlayerRules, Terrain
from shard.grid.streaming import ChunkStreaming
from shard.grid.throttle import Throttle
from shard.grid.zone_ids import index_of, is_zone, zone_of_index
from shard.limits import LOGOUT_RETRY_TICKS
from shard.stopwatch import Cause, Stopwatch
from shard.tick_output import TickOutput, TickStats
from shard.undo import UndoLog
from store.accounts.logins import ENTRY_ZONE
from store.world.commits import Checkpoint, Location, Message
from store.world.journals import SavedZone
from store.world.parts import Parts


def _check_name(zone: str) -> None:
    if not is_zone(zone):
        raise ValueError("no zone has that name")


class GridWorld(ABC):
    """A `shard.game.Game`. A subclass builds its rules from the public attributes, and calls `use`."""

    catalog: bytes

    def __init__(
        self, core: Engine, scratch: Engine, terrain: Terrain, tick_ms: int, dispensable: Collection[str]
    ) -> None:
        """`scratch` is an empty engine for replaying journals. `dispensable` is the guard's."""
        self.guard = Guard(dispensable, self._suspend)
        self.stopwatch = Stopwatch()
        self.output = TickOutput()
        self.undo = UndoLog(self.output, core)
        self.throttle = Throttle(core, tick_ms)
        self.streaming = ChunkStreaming(core, scratch, terrain, self.guard, tick_ms)
        self.handoff = Handoff(core, terrain, self.guard, self.undo, self.output)
        self._core = core
        self._loader = self.streaming.loader
        self._logout_ticks: dict[int, int] = {}
        self._tick = 0

    def use(self, play: Callable[[], None], players: PlayerRules, messages: MessageRules[Any]) -> None:
        """`play` runs the part of a tick that needs rules in Python. The engine's `step` then finishes it."""
        self._play, self._players = play, players
        self._inbox = Inbox(messages, players, self.handoff, self.guard, self.undo, self.output)

    @abstractmethod
    def before_step(self) -> None:
        """Messages have been applied, and the logouts that are due come next."""

    @abstractmethod
    def after_step(self) -> None:
        """Post what the engine has left for other shards, besides the entities that walked there."""

    # The tick

    def begin_tick(self, unix_s: int) -> None:
        self._core.set_time(unix_s)
        self.throttle.begin_tick()
        self.streaming.begin_tick()

    def step(self) -> TickOutput:
        self.before_step()
        for account in [account for account, tick in self._logout_ticks.items() if tick <= self._tick]:
            del self._logout_ticks[account]
            self._log_out_now(account)
        self._play()
        self.stopwatch.switch(Cause.CORE)
        journals, crossings = self._core.step()
        self.stopwatch.switch(Cause.RULES)
        for departure in self._core.take_departures():
            self.handoff.cross(*departure)
        self.after_step()
        self._players.on_leave([account for account, is_here in self.output.present.items() if not is_here])
        self.stopwatch.switch(Cause.COMMIT_BUILD)
        output = self.output.take()
        changes = output.changes
        changes.sections = {
            zone_of_index(index): recovery.HEADER.pack(ids_issued, changed) + records
            for index, ids_issued, changed, records in journals
        }
        for account, index in crossings.items():
            changes.locations[account] = Location(zone_of_index(index))
        changes.ledger = self._core.take_ledger()
        stats = self._core.take_stats()
        output.stats = TickStats(Counter(stats.outcomes), *stats[1:], self.throttle.budget.spent)
        self._tick += 1
        self.stopwatch.switch(Cause.LOADING)
        self.streaming.end_tick(changes)
        return output

    def _suspend(self, activities: set[Activity]) -> None:
        self._core.suspend(
            (kind, subject, detail) for kind, subject, detail in activities if isinstance(subject, int)
        )

    # Sessions

    def attach(self, account: int, link: int, route: int, attachment: int, strict: bool) -> bool:
        if (position := self._core.position_of(account)) is None:
            return False
        self._core.request_chunks(*position)
        if not self._players.can_attach(account):
            return False
        if not self._core.is_loaded(*position, VIEW_RADIUS) or self.throttle.budget.must_wait(account):
            return False
        self._core.attach(account, link, route, attachment, strict)
        self._logout_ticks.pop(account, None)
        self._players.on_attach(account)
        return True

    def receive(self, link: int, commands: bytes) -> Sequence[tuple[int, Detached]]:
        return [(account, Detached(reason)) for account, reason in self._core.receive(link, commands)]

    def take_frames(self, link: int) -> bytes:
        return self._core.take_frames(link)

    def detach(self, account: int) -> None:
        self._core.detach(account)
        self._players.on_detach(account)

    def log_out(self, account: int) -> None:
        if (delay := self._players.logout_delay_ticks(account)) is not None:
            self._logout_ticks.setdefault(account, self._tick + delay)
        else:
            self._log_out_now(account)

    def _log_out_now(self, account: int) -> None:
        if not self._players.log_out(account):
            self._logout_ticks[account] = self._tick + LOGOUT_RETRY_TICKS

    # Zones. The entry zone has no land, and so nothing to save.

    def parts_to_recover(self, saved: SavedZone) -> Sequence[int]:
        return recovery.parts_to_recover(saved)

    def open_zone(self, zone: str, saved: SavedZone, parts: Parts) -> None:
        if zone != ENTRY_ZONE:
            self.guard.run(
                Activity("opening of zone", repr(zone)), partial(_check_name, zone), None, (ValueError,)
            )
            self.streaming.open_zone(zone, saved, parts)
            self.output.present.update(dict.fromkeys(self._core.players_in(index_of(zone)), True))

    def deliver(self, zone: str, messages: Sequence[Message]) -> int:
        return self._inbox.deliver(zone, messages)

    def weight(self, zone: str) -> int:
        return 0 if zone == ENTRY_ZONE else 1 + self._core.count_players(index_of(zone))

    def checkpoint(self, zone: str, is_whole: bool = False) -> Checkpoint | None:
        return None if zone == ENTRY_ZONE else self._loader.checkpoint(zone, is_whole)

    def close_zone(self, zone: str) -> Sequence[int]:
        if zone == ENTRY_ZONE:
            return ()
        accounts = self._core.players_in(index_of(zone))
        self.streaming.close_zone(zone)
        self._players.on_leave(accounts)
        return accounts

    def evict(self, zone: str) -> bool:
        return zone != ENTRY_ZONE and self._loader.evict(zone)
