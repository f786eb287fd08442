"""Each player's budget of work, so that whoever asks too much of a shard is the only one to wait.

Work is counted, never timed, since a game has no clock. One unit is about a microsecond of a server's CPU:
`tessera bench worst` prints both. It is charged once it is done, as a debt that each tick pays off.
"""

from operator import itemgetter
from typing import NamedTuple

# Redis hashes, logs and syncs what is committed, and a gateway copies what is sent.
COMMITTED_BYTES_PER_UNIT = 16
SENT_BYTES_PER_UNIT = 64
STORE_REQUEST_WORK = 200
# However many are in debt, each is paid this share of their rate, which is more than ordinary play needs.
LEAST_SHARE = 10


class BudgetLimits(NamedTuple):
    burst: int
    """The debt from which a player waits."""
    each_per_ms: int
    all_per_ms: int
    """For all of a shard's players together, shared evenly among those who want more."""


class Budget:
    """Debts outlive a player's connection, or reconnecting would clear them."""

    def __init__(self, limits: BudgetLimits, tick_ms: int) -> None:
        self.spent = 0
        """By all, in this tick."""
        self._burst = limits.burst
        self._each = limits.each_per_ms * tick_ms
        self._all = limits.all_per_ms * tick_ms
        self._debts: dict[int, int] = {}

    def begin_tick(self) -> None:
        debts, left = sorted(self._debts.items(), key=itemgetter(1)), self._all
        self.spent, self._debts = 0, {}
        for rank, (account, debt) in enumerate(debts):
            paid = min(debt, self._each, max(self._each // LEAST_SHARE, left // (len(debts) - rank)))
            left -= paid
            if paid < debt:
                self._debts[account] = debt - paid

    def charge(self, account: int, work: int) -> None:
        self.spent += work
        self._debts[account] = self._debts.get(account, 0) + work

    def must_wait(self, account: int) -> bool:
        """In a tick that is full there are no bursts, or many at once would make it late."""
        return self._debts.get(account, 0) >= (self._burst if self.spent < self._all else self._each)
