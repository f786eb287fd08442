"""The arithmetic of the players' budgets."""

from collections import Counter
from random import Random

import pytest

from shard.budget import LEAST_SHARE, Budget, BudgetLimits

LIMITS = BudgetLimits(burst=20_000, each_per_ms=10, all_per_ms=200)
TICKS, DEAREST = 300, 9000


@pytest.mark.parametrize("tick_ms", [50, 100])
@pytest.mark.parametrize("greedy", [1, 10, 60, 400])
def test_the_greedy_share_evenly_within_the_limits_and_a_modest_player_never_waits(greedy, tick_ms):
    budget, random, done = Budget(LIMITS, tick_ms), Random(greedy), Counter()
    for tick in range(TICKS):
        budget.begin_tick()
        for account in range(1, greedy + 1):
            while not budget.must_wait(account):
                budget.charge(account, work := random.randrange(DEAREST))
                done[account] += work
        assert budget.spent < LIMITS.all_per_ms * tick_ms + greedy * (DEAREST + LIMITS.each_per_ms * tick_ms)
        if tick % 10 == 0:
            assert not budget.must_wait(0)
            budget.charge(0, 4 * tick_ms)
    share = min(LIMITS.each_per_ms, max(LIMITS.each_per_ms / LEAST_SHARE, LIMITS.all_per_ms / greedy))
    earned = share * tick_ms * TICKS
    assert 0.9 * earned < min(done.values()) <= max(done.values()) < earned + LIMITS.burst + DEAREST
