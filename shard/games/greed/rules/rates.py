"""How often a player may use each scripted verb."""

from protocol.greed import Verb
from shard.rate_limits import Rate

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


def rate_of(verb: int) -> Rate:
    return _RATES.get(verb, DEALING)
