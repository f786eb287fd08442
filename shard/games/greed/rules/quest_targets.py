"""Brings a quest's target back early for a player who has come for it."""

from dataclasses import dataclass

from core_ext.greed.core import GreedCore
from core_ext.greed.quest_targets import is_target_missing, respawn_target
from protocol.greed.calls import TargetMissing
from shard.games.greed.limits import EARLY_RESPAWN_RATE
from shard.games.greed.rules.quests import Quests
from shard.games.greed.rules.services import Clock, ProgressStore
from shard.rate_limits import RateLimiter


@dataclass
class QuestTargets:
    _core: GreedCore
    _progress: ProgressStore
    _clock: Clock
    _quests: Quests

    def __post_init__(self) -> None:
        self._limiter = RateLimiter()

    def respawn_if_needed(self, call: TargetMissing) -> None:
        if not (self._quests.may_credit(call.account, "defeat") and is_target_missing(self._core, call.post)):
            return
        steps = self._quests.steps(self._progress.cached(call.account))
        if any((step.action, step.subject) == ("defeat", call.enemy) for _, step, _ in steps) and (
            call.is_due or self._limiter.take(call.account, EARLY_RESPAWN_RATE, self._clock.elapsed_ms)
        ):
            respawn_target(self._core, call.post)
