"""GREED's `shard.grid.rules.PlayerRules`: players who attach, detach, log out, spawn and respawn."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial

from core_ext.engine.engine import CHUNK_SIDE
from core_ext.greed.core import GreedCore
from protocol.greed.notices import Ignored
from shard.containment import Activity, Guard
from shard.games.greed.limits import RULE_WORK
from shard.games.greed.rules.carrier_news import CarrierNews
from shard.games.greed.rules.conversations import Conversations
from shard.games.greed.rules.holdings.estates import Estates
from shard.games.greed.rules.quests import Quests
from shard.games.greed.rules.rankings import Rankings
from shard.games.greed.rules.remembered import RememberedValues
from shard.games.greed.rules.services import Entities, Outbox, ProgressStore, WorkMeter
from shard.games.greed.rules.social import Social
from shard.games.greed.rules.trades import Trades
from shard.games.greed.worldgen.land import Land
from shard.grid.handoff import Handoff
from shard.grid.throttle import Throttle
from shard.undo import UndoLog


@dataclass
class GreedPlayerRules:
    _core: GreedCore
    _guard: Guard
    _undo: UndoLog
    _throttle: Throttle
    _handoff: Handoff
    _land: Land
    _entities: Entities
    _progress: ProgressStore
    _outbox: Outbox
    _work: WorkMeter
    _quests: Quests
    _conversations: Conversations
    _trades: Trades
    _social: Social
    _rankings: Rankings
    _remembered: RememberedValues
    _duel_ticks: int
    _carrier_news: CarrierNews
    _estates: Estates | None

    def __post_init__(self) -> None:
        # A wreck stands for one tick, so that its player sees the blow before respawning in a village.
        self._wrecked: list[int] = []
        # Until their first attachment they know nobody, which spares the store a request for each.
        self._newcomers: set[int] = set()
        self._handed_off: set[int] = set()

    def _attempt(self, what: str, rule: Callable[[int], object], account: int) -> bool:
        return self._guard.attempt(Activity(what, account), partial(rule, account), self._undo)

    # Coming

    def on_spawn(self, account: int, *, is_new: bool) -> None:
        if self._core.position_of(account) is not None:
            self._attempt("spawn of account", self._core.finish_spawn, account)
            if is_new:
                self._newcomers.add(account)

    def on_handoff(self, account: int) -> None:
        self._handed_off.add(account)

    def can_attach(self, account: int) -> bool:
        if is_wrecked := self._core.is_wrecked(account):
            self._wrecked.append(account)
        return not is_wrecked

    def on_attach(self, account: int) -> None:
        self._work.units = RULE_WORK
        self._attempt("pending notices of account", self._outbox.send_pending, account)
        self._attempt("initial notices of account", self._send_initial_notices, account)
        self._throttle.charge(account, self._work.units)
        self._newcomers.discard(account)
        self._handed_off.discard(account)

    def _send_initial_notices(self, account: int) -> None:
        """What a snapshot does not have. The latest notice of any of it may have been lost."""
        if mech := self._entities.mech(account):
            progress = self._progress.load(mech)
            self._quests.on_attach(mech, progress)
            if self._estates:
                self._estates.on_attach(mech, progress)
            self._carrier_news.on_attach(account, was_handed_off=account in self._handed_off)
            if account not in self._handed_off:
                self._remembered.on_login(account, progress)
            if not (is_new := account in self._newcomers):
                self._outbox.notify(account, Ignored(progress.ignored))
            self._social.on_attach(mech, is_new=is_new, was_handed_off=account in self._handed_off)

    # Going

    def on_detach(self, account: int) -> None:
        self._attempt("end of the dialogue of account", self._conversations.end, account)
        if not self._attempt("end of the trade of account", self._trades.end, account):
            self._attempt("dropping the trade of account", self._trades.drop, account)

    def logout_delay_ticks(self, account: int) -> int | None:
        """Or quitting would be the way out of a fight with another player."""
        return self._duel_ticks if self._core.is_duelling(account) else None

    def log_out(self, account: int) -> bool:
        is_done = self._attempt("logout of account", self.park_and_log_out, account)
        return is_done or self._attempt("fallback logout of account", self._handoff.log_out, account)

    def park_and_log_out(self, account: int) -> None:
        self._newcomers.discard(account)
        self._rankings.update(account)
        self._social.on_logout(account)
        if self._core.position_of(account) is not None:
            self._core.pack_army(account)
        self._handoff.log_out(account)

    def on_leave(self, accounts: Collection[int]) -> None:
        for account in accounts:
            self._handed_off.discard(account)
            undelivered = self._outbox.take_undelivered(account)
            for rosters in self._social.unfinished(account, undelivered):
                self._attempt("roster of account", rosters.pass_on, account)
            for notice in undelivered:
                self._attempt("forwarding to account", partial(self._outbox.forward, notice=notice), account)
        self._outbox.end_tick()

    # Dying

    def collect_wrecks(self) -> None:
        self._wrecked += self._core.take_wrecked()

    def respawn_wrecks(self) -> None:
        wrecked, self._wrecked = dict.fromkeys(self._wrecked), []
        for account in wrecked:
            if self._core.position_of(account) is None or not self._core.is_wrecked(account):
                continue
            if self._core.is_in_last_stand(account):
                self._wrecked.append(account)
                continue
            self._core.cancel_commands(account)
            if not (
                self._attempt("respawn of account", self._respawn, account)
                or self._attempt(
                    "fallback respawn of account", partial(self._respawn, at_start=True), account
                )
            ):
                self._wrecked.append(account)
            elif self._core.position_of(account) is not None:
                self.on_detach(account)  # It ends a dialogue or a trade.
                self.on_spawn(account, is_new=False)
                self._attempt("quest log of account", self._quests.refresh, account)

    def _respawn(self, account: int, *, at_start: bool = False) -> None:
        if (position := self._core.position_of(account)) is not None:
            x, y = self._land.start_for(account) if at_start else self._land.nearest_village(*position)
            self._core.repair(account)
            # On our own land the player stays attached, and neither Redis nor their gateway has work to do.
            if not (self._core.is_loaded(x, y, CHUNK_SIDE) and self._core.move_mech(account, x, y)):
                self._handoff.respawn(account, x, y)
