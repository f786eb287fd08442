"""How often one player may do what costs others attention, or the shard time."""

from typing import NamedTuple

_SWEEP_MS = 60_000


class Rate(NamedTuple):
    every_ms: int
    burst: int


class RateLimiter:
    """They outlive a player's connection, or reconnecting would refill them."""

    def __init__(self) -> None:
        self._full_at_ms: dict[tuple[int, Rate], int] = {}
        self._swept_ms = 0

    def take(self, account: int, rate: Rate, now_ms: int) -> bool:
        if now_ms - self._swept_ms > _SWEEP_MS:
            self._swept_ms = now_ms
            self._full_at_ms = {key: at_ms for key, at_ms in self._full_at_ms.items() if at_ms > now_ms}
        full_at_ms = max(now_ms, self._full_at_ms.get((account, rate), 0)) + rate.every_ms
        if full_at_ms - now_ms > rate.every_ms * rate.burst:
            return False
        self._full_at_ms[account, rate] = full_at_ms
        return True
