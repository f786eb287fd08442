"""Answers a player's requests: itself if they lead elsewhere, and otherwise through the open match."""

import base64
from collections.abc import Callable
from typing import NamedTuple

from protocol import isles
from protocol.isles import Outcome
from shard.games.isles.content import Content
from shard.games.isles.records import MATCH_PREFIX, Founding, Guest, hall_of
from shard.games.isles.refusals import Refusal, check_newcomer, check_text, illegal
from shard.games.isles.viewers import Viewer
from shard.rate_limits import Rate, RateLimiter

ID_BYTES = 10
SEED_BYTES = 16

# Each is well above what hands can do.
RATES = {"say": Rate(1000, 6), "host": Rate(5000, 10), "open": Rate(500, 20)}
USUAL_RATE = Rate(100, 100)
# A link that leads to no match leaves a key in the store for an hour.
MISS_S = 60
MISSES_AT_ONCE = 10


class Departure(NamedTuple):
    zone: str
    founding: Founding | None = None


def _open(guest: Guest, match_id: str | None, now_s: int) -> Departure:
    if match_id is None:
        return Departure(hall_of(guest.account))
    # It is further ahead only if the clock has been set back.
    is_barred = 0 < guest.misses_until_s - now_s - MISS_S * (MISSES_AT_ONCE - 1) <= MISS_S
    if is_barred and match_id not in guest.matches:
        raise Refusal(Outcome.TOO_OFTEN, "Too many of your links led to no match. Try again in a minute.")
    return Departure(MATCH_PREFIX + match_id)


class Clerk:
    def __init__(self, content: Content, random_bytes: Callable[[int], bytes], max_hosted: int) -> None:
        self._content = content
        self._random_bytes = random_bytes
        self._max_hosted = max_hosted
        self._allowances = RateLimiter()

    def answer(self, viewer: Viewer, payload: bytes, now_s: int, elapsed_ms: int) -> Departure | None:
        """Gives the command its result, and returns where it sends the player."""
        viewer.guest.message = None
        try:
            departure = self._carry_out(viewer, self._read(viewer.guest, payload, elapsed_ms), now_s)
        except Refusal as refusal:
            viewer.confirm(refusal.outcome, str(refusal))
            return None
        viewer.confirm(Outcome.DONE)
        return departure

    def _read(self, guest: Guest, payload: bytes, elapsed_ms: int) -> isles.Request:
        try:
            request = isles.decode_request(payload)
        except ValueError as error:
            raise Refusal(Outcome.MALFORMED, f"That is no request: {error}") from None
        if not self._allowances.take(guest.account, RATES.get(request.do, USUAL_RATE), elapsed_ms):
            raise Refusal(Outcome.TOO_OFTEN, "Wait a moment before doing that again.")
        return request

    def _carry_out(self, viewer: Viewer, request: isles.Request, now_s: int) -> Departure | None:
        guest, match = viewer.guest, viewer.room.match
        if isinstance(request, isles.Host):
            return self._host(guest, request, now_s)
        if isinstance(request, isles.Open):
            return _open(guest, request.match, now_s)
        if match is None or match.is_called_off:
            raise illegal("Open a match first.")
        match.handle(guest, request, now_s)
        return None

    def _host(self, guest: Guest, request: isles.Host, now_s: int) -> Departure:
        check_text(request.title)
        if guest.muted_until_s > now_s:
            request = request.model_copy(update={"title": f"{guest.name}'s match"})
        check_newcomer(self._content, guest, request.race)
        if len(guest.hosted) >= self._max_hosted:
            raise illegal(
                f"A player hosts at most {self._max_hosted} at a time. Finish or leave a match first."
            )
        match_id = base64.b32encode(self._random_bytes(ID_BYTES)).decode().lower()
        guest.matches.append(match_id)
        guest.hosted.append(match_id)
        founding = Founding(request=request, seed=self._random_bytes(SEED_BYTES))
        return Departure(MATCH_PREFIX + match_id, founding)
