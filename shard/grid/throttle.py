"""Holds back the commands of players who are over their budget of work."""

from core_ext.engine.engine import Engine
from shard.budget import COMMITTED_BYTES_PER_UNIT, Budget, BudgetLimits

# A hundredth of a shard for one player. What the core plays by itself is charged only for large records.
LIMITS = BudgetLimits(burst=20_000, each_per_ms=10, all_per_ms=200)


class Throttle:
    def __init__(self, core: Engine, tick_ms: int) -> None:
        self.budget = Budget(LIMITS, tick_ms)
        self._core = core
        self._held: dict[int, None] = {}

    def begin_tick(self) -> None:
        self.budget.begin_tick()
        for account, size in self._core.take_large_records():
            self.charge(account, size // COMMITTED_BYTES_PER_UNIT)
        for account in [account for account in self._held if not self.budget.must_wait(account)]:
            del self._held[account]
            self._core.throttle_commands(account, False)

    def charge(self, account: int, work: int) -> None:
        self.budget.charge(account, work)
        if self.budget.must_wait(account):
            self._held[account] = None
            self._core.throttle_commands(account, True)
