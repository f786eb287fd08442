"""Runs Isles' rules so that one which fails leaves its room as it was."""

import contextlib
from collections.abc import Callable
from functools import partial
from typing import TypeVar, get_args

import msgpack

from protocol import isles
from shard.containment import SUSPENDED, Activity, Failed, Guard, detail_of
from shard.games.isles.content import Content
from shard.games.isles.rooms import Room
from shard.undo import UndoLog

T = TypeVar("T")

_VERBS = [each.model_fields["do"].default for each in get_args(isles.Request)]
_REQUEST_KINDS = {verb: f"request to {verb} by account" for verb in _VERBS}
# Rather than restart shard after shard for one of these, everybody plays on without it.
DISPENSABLE = {*_REQUEST_KINDS.values(), "nudge message for", "welcome of account", "lobby of account"}
# These posts come again or are worth nothing later, so one that fails is dropped.
BEST_EFFORT = ("nudge", "info", "expire", "forget")


def of_request(account: int, payload: bytes) -> Activity:
    kind = "malformed request by account"
    with contextlib.suppress(ValueError, TypeError, LookupError):
        kind = _REQUEST_KINDS[msgpack.unpackb(payload)["do"]]
    return Activity(kind, account, detail_of(payload))


class RoomGuard:
    def __init__(
        self,
        guard: Guard,
        undo: UndoLog,
        content: Content,
        keep_guest: Callable[[int], None],
        set_aside: Callable[[Room, str], None],
    ) -> None:
        self._guard = guard
        self._undo = undo
        self._content = content
        self._keep_guest = keep_guest
        self._set_aside = set_aside

    def change(self, activity: Activity, room: Room, action: Callable[[], T], account: int = 0) -> T:
        """Raises Failed, with the room and the account's guest as they were."""

        def keep_and_run() -> T:
            self._keep_guest(account)
            return room.change(self._undo, action)

        try:
            return self._guard.run(activity, keep_and_run, self._undo)
        except Failed as failure:
            if str(failure) != SUSPENDED:
                self.examine(room, "reading of", partial(room.reread_world, self._content))
            raise

    def attempt(self, activity: Activity, room: Room, action: Callable[[], object], account: int = 0) -> bool:
        try:
            self.change(activity, room, action, account)
        except Failed:
            return False
        return True

    def advance(self, room: Room, kind: str, action: Callable[[], None]) -> None:
        """For what a match cannot go on without. If it fails, the match is set aside."""
        try:
            self.change(Activity(kind, room.zone), room, action)
        except Failed as failure:
            self._set_aside(room, str(failure))

    def examine(self, room: Room, kind: str, question: Callable[[], T]) -> T | None:
        """The same, for what needs no rollback."""
        try:
            return self._guard.run(Activity(kind, room.zone), question)
        except Failed as failure:
            self._set_aside(room, str(failure))
            return None
