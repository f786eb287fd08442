"""Runs a game's rules so that one which fails leaves its room as it was, or quarantines its match."""

from collections.abc import Callable, Collection
from functools import partial
from typing import TypeVar

from shard.containment import SUSPENDED, Activity, Failed, Guard
from shard.rooms.open_rooms import OpenRooms
from shard.rooms.room import Room, quarantined_match

T = TypeVar("T")

FAULT = "A fault in the server stopped that, and nothing has changed."
QUARANTINED = "A fault in the server has stopped that match. It is kept for the operators to put back."


class RoomGuard(Guard):
    def __init__(self, dispensable: Collection[str], rooms: OpenRooms) -> None:
        super().__init__(dispensable)
        self._rooms = rooms

    def change(self, activity: Activity, room: Room, action: Callable[[], T], account: int = 0) -> T:
        """Raises Failed, with the room and the account's member as they were."""
        rooms, undo = self._rooms, self._rooms.undo

        def keep_and_run() -> T:
            if own := rooms.room_of.get(account):
                undo.keep(own, own.members[account])
            if viewer := rooms.viewers.get(account):
                undo.keep(viewer)
            return room.change(undo, action)

        try:
            return self.run(activity, keep_and_run, undo)
        except Failed as failure:
            if str(failure) != SUSPENDED:
                self.read_or_quarantine(room, "reading of", room.decode_again)
            raise

    def try_change(
        self, activity: Activity, room: Room, action: Callable[[], object], account: int = 0
    ) -> bool:
        try:
            self.change(activity, room, action, account)
        except Failed:
            return False
        return True

    def change_or_quarantine(self, room: Room, kind: str, action: Callable[[], None]) -> None:
        """For what a match cannot go on without."""
        try:
            self.change(Activity(kind, room.zone), room, action)
        except Failed as failure:
            self._quarantine(room, str(failure))

    def read_or_quarantine(self, room: Room, kind: str, action: Callable[[], T]) -> T | None:
        """The same, for what needs no rollback."""
        try:
            return self.run(Activity(kind, room.zone), action)
        except Failed as failure:
            self._quarantine(room, str(failure))
            return None

    def send_all_to_lobby(self, room: Room, reason: str) -> None:
        def send(account: int) -> None:
            self._rooms.send_to_lobby(self._rooms.remove(account), reason)

        for account in list(room.members):
            self.try_change(
                Activity("return to lobby of account", account), room, partial(send, account), account
            )

    def _quarantine(self, room: Room, reason: str) -> None:
        if room.match is None:
            return
        rooms, parts = self._rooms, dict(room.encoded)
        if not self.attempt(Activity("saving of", room.zone), lambda: parts.update(room.encode_dirty())):
            for account in room.members.keys() & rooms.viewers.keys():
                rooms.viewers[account].unconfirm()
        rooms.output.changes.quarantined.append(quarantined_match(room.zone, reason, parts))
        room.drop_match()
        rooms.mark_dirty(room)
        self.send_all_to_lobby(room, QUARANTINED)
