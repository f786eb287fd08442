"""GREED behind the shard's game interface."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

from protocol.greed import Verb
from protocol.limits import VIEW_RADIUS
from protocol.link import Detached
from shard.containment import Activity, Guard
from shard.game import Parts, TickOutput
from shard.games.greed.catalog import encode_catalog
from shard.games.greed.content import Content
from shard.games.greed.cores import new_core
from shard.games.greed.inbox import CHAT_KINDS, Inbox
from shard.games.greed.rules.context import RuleContext
from shard.games.greed.rules.dispatcher import COMMAND_KINDS, RuleDispatcher
from shard.games.greed.world import WorldPlan
from shard.games.greed.worldgen import Land, make_land
from shard.grid import recovery
from shard.grid.chunk_loader import ChunkLoader
from shard.grid.chunk_requests import RENEW_MS, ChunkRequests
from shard.grid.ghosts import GhostReplicator
from shard.grid.handoff import Handoff
from shard.grid.zone_ids import index_of, is_zone, neighbours_of, zone_of_index
from shard.stats import TickStats
from shard.undo import UndoLog
from store.accounts.logins import ENTRY_ZONE
from store.world.commits import Checkpoint, Location, Message
from store.world.journals import SavedZone
from store.world.tick_input import Subscription, ZoneUpdate

LOGOUT_RETRY_TICKS = 50
# Rather than restart shard after shard for one of these, everybody plays on without it.
DISPENSABLE = {
    *(kind for verb, kind in COMMAND_KINDS.items() if verb not in (Verb.MOVE, Verb.WAIT)),
    *CHAT_KINDS,
    "army review of account",
    "generation of chunk",
    "greeting of account",
    "kill credit for account",
    "logout of account",
    "revival of account",
    "timers of entity",
    "trigger bumped by account",
    "turn of unit",
    "waking of account",
}


def _check_name(zone: str) -> None:
    if not is_zone(zone):
        raise ValueError("no zone has that name")


class Greed:
    def __init__(self, plan: WorldPlan, content: Content, tick_ms: int, land: Land | None = None) -> None:
        land = land or make_land(plan.terrain, plan.seed, plan.size, content)
        self.core, scratch = (new_core(plan.size, plan.seed, tick_ms, content) for _ in range(2))
        self.catalog = encode_catalog(content, plan.size, tick_ms)
        self.guard = Guard(DISPENSABLE, self._suspend)
        self._undo = UndoLog(self.core)
        self._loader = ChunkLoader(self.core, scratch, land, content, self.guard)
        self._watcher = GhostReplicator(self.core, scratch, self.guard)
        self._demand = ChunkRequests(self.core, self._loader, self._watcher, tick_ms)
        self._travel = Handoff(self.core, land, content, self.guard, self._undo)
        self.table = RuleContext(
            self.core, content, land, self._travel, self.guard, self._undo, self._loader.is_open, tick_ms
        )
        self._referee = RuleDispatcher(self.table)
        self._inbox = Inbox(self.core, self._travel, self._demand, self._referee)
        # A wreck stands for one tick, so that its player sees the blow before waking in a village.
        self._wrecked: list[int] = []
        # The tick at which each player who quit in a fight with another may go.
        self._leaving: dict[int, int] = {}
        self._leaving_ticks = content.rules.duel_s * 1000 // tick_ms
        self._ghost_sweep_ticks = max(1, 2 * RENEW_MS // tick_ms)
        self._tick = 0

    def neighbours(self, zone: str) -> Sequence[str]:
        return neighbours_of(zone) if is_zone(zone) else ()

    def load(self, zone: str) -> int:
        return 0 if zone == ENTRY_ZONE else 1 + self.core.count_players(index_of(zone))

    def take_wanted(self) -> Mapping[str, Sequence[int]]:
        self._demand.review()
        return self._loader.take_wanted()

    def watches(self) -> Mapping[str, Subscription]:
        return self._watcher.watches()

    def parts_to_recover(self, saved: SavedZone) -> Sequence[int]:
        return recovery.parts_to_recover(saved)

    def open_zone(self, zone: str, saved: SavedZone, parts: Parts) -> None:
        if zone != ENTRY_ZONE:
            self.guard.run(
                Activity("opening of zone", repr(zone)), partial(_check_name, zone), None, (ValueError,)
            )
            self._watcher.drop(zone)
            self._loader.open_zone(zone, saved, parts)
            self._travel.step.present.update(dict.fromkeys(self.core.players_in(index_of(zone)), True))
            self._demand.renew()

    def load_parts(self, zone: str, parts: Parts) -> None:
        self._loader.load_parts(zone, parts)

    @property
    def has_chores(self) -> bool:
        return self._loader.may_generate

    def do_chore(self) -> bool:
        return self._loader.generate_next()

    def begin_tick(self, news: Mapping[str, ZoneUpdate], unix_s: int) -> None:
        self.table.begin_tick(unix_s)
        self._demand.begin_tick()
        if upset := self._watcher.follow(news):
            self._demand.renew(upset)

    def deliver(self, zone: str, messages: Sequence[Message]) -> int:
        return self._inbox.deliver(zone, messages)

    def attach(self, account: int, link: int, route: int, attachment: int, strict: bool) -> bool:
        if (position := self.core.position_of(account)) is None:
            return False
        self.core.want_land(*position)
        if self.core.is_wrecked(account):
            self._wrecked.append(account)
            return False
        if not self.core.has_land(*position, VIEW_RADIUS) or self.table.throttle.budget.must_wait(account):
            return False
        self.core.attach(account, link, route, attachment, strict)
        self._leaving.pop(account, None)
        self._referee.greet(account)
        return True

    def detach(self, account: int) -> None:
        self.core.detach(account)
        self._referee.part_with(account)

    def log_out(self, account: int) -> None:
        if self.core.is_duelling(account):
            self._leaving.setdefault(account, self._tick + self._leaving_ticks)
        else:
            self._log_out_now(account)

    def _log_out_now(self, account: int) -> None:
        if not self._referee.log_out(account):
            self._leaving[account] = self._tick + LOGOUT_RETRY_TICKS

    def receive(self, link: int, commands: bytes) -> Sequence[tuple[int, Detached]]:
        return [(account, Detached(reason)) for account, reason in self.core.receive(link, commands)]

    def step(self) -> TickOutput:
        self._let_go()
        self._referee.play()
        journals, crossings = self.core.step()
        self._wrecked += self.core.take_fallen()
        self._travel.send_departures()
        self._inbox.send_blows()
        self.table.see_off([account for account, is_here in self._undo.step.present.items() if not is_here])
        step = self._undo.take_step()
        changes = step.changes
        for index, ids_issued, changed, records in journals:
            changes.zones[zone_of_index(index)].entry = recovery.HEADER.pack(ids_issued, changed) + records
        for account, index in crossings.items():
            changes.locations[account] = Location(zone_of_index(index))
        changes.ledger = self.core.take_ledger()
        self._loader.report_damage(changes)
        self._demand.review()
        changes.messages += self._demand.take_messages()
        outcomes, waits, crossings_out, owned, ghosts = self.core.take_tally()
        work = self.table.throttle.budget.spent
        step.tally = TickStats(Counter(outcomes), waits, crossings_out, owned, ghosts, work)
        self._tick += 1
        if self._tick % self._ghost_sweep_ticks == 0:
            self._watcher.evict()
        return step

    def _let_go(self) -> None:
        wrecked, self._wrecked = dict.fromkeys(self._wrecked), []
        for account in wrecked:
            if self.core.position_of(account) is None or not self.core.is_wrecked(account):
                continue
            if self.core.is_fighting_on(account) or not self._referee.revive(account):
                self._wrecked.append(account)
        for account in [account for account, tick in self._leaving.items() if tick <= self._tick]:
            del self._leaving[account]
            self._log_out_now(account)

    def _suspend(self, activities: set[Activity]) -> None:
        self.core.suspend(
            (kind, subject, detail) for kind, subject, detail in activities if isinstance(subject, int)
        )

    def take_frames(self, link: int) -> bytes:
        return self.core.take_frames(link)

    def checkpoint(self, zone: str, is_whole: bool = False) -> Checkpoint | None:
        return None if zone == ENTRY_ZONE else self._loader.checkpoint(zone, is_whole)

    def close_zone(self, zone: str) -> Sequence[int]:
        if zone == ENTRY_ZONE:
            return ()
        accounts = self.core.players_in(index_of(zone))
        self._loader.close_zone(zone)
        self._demand.renew([zone])
        self.table.see_off(accounts)
        return accounts

    def close_if_idle(self, zone: str) -> bool:
        if zone == ENTRY_ZONE or not self._loader.is_idle(zone):
            return False
        self._loader.close_zone(zone)
        return True
