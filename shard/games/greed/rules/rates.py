"""How often one player may do what costs others attention, or the shard time."""

from typing import NamedTuple

from protocol.greed import Verb


class Rate(NamedTuple):
    every_ms: int
    burst: int


# Well above what hands can do, and low enough that nobody can flood a chat or a tick.
CHAT = Rate(1000, 6)
REPORTS = Rate(30_000, 3)
DEALING = Rate(100, 60)

_SOCIAL = (
    Verb.SAY,
    Verb.TELL_PARTY,
    Verb.WHISPER,
    Verb.INVITE,
    Verb.JOIN_PARTY,
    Verb.LEAVE_PARTY,
    Verb.TRADE,
)
_RATES: dict[int, Rate] = {**dict.fromkeys((*_SOCIAL, Verb.LEADERBOARD), CHAT), Verb.REPORT: REPORTS}
_SWEEP_MS = 60_000


class Allowances:
    """They outlive a player's connection, or reconnecting would refill them."""

    def __init__(self) -> None:
        self._full_at_ms: dict[tuple[int, Rate], int] = {}
        self._swept_ms = 0

    def take(self, account: int, verb: int, now_ms: int) -> bool:
        if now_ms - self._swept_ms > _SWEEP_MS:
            self._swept_ms = now_ms
            self._full_at_ms = {key: at_ms for key, at_ms in self._full_at_ms.items() if at_ms > now_ms}
        rate = _RATES.get(verb, DEALING)
        full_at_ms = max(now_ms, self._full_at_ms.get((account, rate), 0)) + rate.every_ms
        if full_at_ms - now_ms > rate.every_ms * rate.burst:
            return False
        self._full_at_ms[account, rate] = full_at_ms
        return True
