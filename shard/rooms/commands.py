"""Runs each member's commands once and in sequence, within their rate limits and their budget."""

import base64
import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import msgpack

from protocol.rooms import Outcome
from shard.budget import Budget
from shard.containment import Activity, detail_of
from shard.rate_limits import RateLimiter
from shard.rooms import limits
from shard.rooms.containment import FAULT, RoomGuard
from shard.rooms.game import AnyRoomGame, Create, Join, Refusal
from shard.rooms.open_rooms import OpenRooms
from shard.rooms.records import MATCH_PREFIX, MEMBERS, Creation, Member, lobby_of
from shard.rooms.room import Room
from shard.rooms.viewer import Viewer

ID_BYTES = 10
SEED_BYTES = 16


def activity_kinds(game: AnyRoomGame) -> dict[str, str]:
    return {verb: f"request to {verb} by account" for verb in game.rates}


@dataclass(eq=False)
class CommandRunner:
    _game: AnyRoomGame
    _rooms: OpenRooms
    _guard: RoomGuard
    _budget: Budget
    _random_bytes: Callable[[int], bytes]
    _max_hosted: int

    def __post_init__(self) -> None:
        self.elapsed_ms = 0
        self._kinds = activity_kinds(self._game)
        self._limiter = RateLimiter()

    def run(self, room: Room, now_s: int) -> None:
        for account in list(room.members):
            while (viewer := self._rooms.viewers.get(account)) and viewer.commands:
                if self._budget.must_wait(account):
                    self._rooms.throttled[account] = viewer
                    break
                self._run_next(viewer, now_s)

    def resume(self, last_s: int, now_s: int) -> None:
        """Commands that came before a timer count, so they wait no longer once it is about to fire."""
        rooms = self._rooms
        for account, viewer in list(rooms.throttled.items()):
            if last_s < viewer.room.timer.at_s <= now_s:
                while account in rooms.viewers and viewer.commands:
                    self._run_next(viewer, last_s)
            if not (viewer.commands and self._budget.must_wait(account)):
                rooms.throttled.pop(account, None)
                rooms.mark_dirty(viewer.room)

    def _run_next(self, viewer: Viewer, now_s: int) -> None:
        account, room, payload = viewer.member.account, viewer.room, viewer.commands.popleft()
        kind, work = "malformed request by account", limits.COMMAND_WORK
        with contextlib.suppress(ValueError, TypeError, LookupError):
            kind = self._kinds[msgpack.unpackb(payload)["do"]]
        activity = Activity(kind, account, detail_of(payload))
        self._rooms.mark_dirty(room, MEMBERS)
        if not self._guard.try_change(
            activity, room, partial(self._confirm, viewer, payload, now_s), account
        ):
            work += limits.FAILURE_WORK
            viewer.confirm(Outcome.FAILED, FAULT)
        self._rooms.output.stats.outcomes[viewer.member.last_outcomes & 0xFF] += 1
        room.payers[account] = None
        self._budget.charge(account, work + room.take_work())

    def _confirm(self, viewer: Viewer, payload: bytes, now_s: int) -> None:
        member, creation = viewer.member, None
        member.message = None
        try:
            move = self._handle(viewer, payload, now_s)
            if isinstance(move, Create):
                zone = self._new_zone(member)
                creation = Creation(request=move.options, seed=self._random_bytes(SEED_BYTES))
            elif move is not None:
                zone = _zone_to_join(member, move.match_id, now_s)
        except Refusal as refusal:
            viewer.confirm(refusal.outcome, str(refusal))
            return
        viewer.confirm(Outcome.DONE)
        if move is not None:
            self._rooms.send(self._rooms.remove(member.account), zone, creation)

    def _handle(self, viewer: Viewer, payload: bytes, now_s: int) -> Create | Join | None:
        game, member, match = self._game, viewer.member, viewer.room.match
        try:
            request = game.decode_request(payload)
        except ValueError as error:
            raise Refusal(f"That is no request: {error}", Outcome.MALFORMED) from None
        if not self._limiter.take(member.account, game.rates[request.do], self.elapsed_ms):
            raise Refusal("Wait a moment before doing that again.", Outcome.TOO_OFTEN)
        return game.handle(member, None if match and match.is_closed else match, request, now_s)

    def _new_zone(self, host: Member) -> str:
        if len(host.hosted) >= self._max_hosted:
            raise Refusal(
                f"A player hosts at most {self._max_hosted} at a time. Finish or leave a match first."
            )
        match_id = base64.b32encode(self._random_bytes(ID_BYTES)).decode().lower()
        host.matches.append(match_id)
        host.hosted.append(match_id)
        return MATCH_PREFIX + match_id


def _zone_to_join(member: Member, match_id: str | None, now_s: int) -> str:
    if match_id is None:
        return lobby_of(member.account)
    # It is further ahead only if the clock has been set back.
    excess_s = member.misses_until_s - now_s - limits.MISS_EVERY_S * (limits.MISS_BURST - 1)
    if 0 < excess_s <= limits.MISS_EVERY_S and match_id not in member.matches:
        raise Refusal("Too many of your links led to no match. Try again in a minute.", Outcome.TOO_OFTEN)
    return MATCH_PREFIX + match_id
