"""A room game behind the shard's game interface.

A match is open only while it has members or a timer that is due. Otherwise it is an alarm in the store.
"""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from protocol.link import Detached
from protocol.packing import Reader
from protocol.rooms import Info
from shard.budget import COMMITTED_BYTES_PER_UNIT, SENT_BYTES_PER_UNIT, Budget
from shard.containment import Activity, Failed
from shard.rooms import limits
from shard.rooms.commands import CommandRunner, activity_kinds
from shard.rooms.containment import RoomGuard
from shard.rooms.game import AnyRoomGame
from shard.rooms.inbox import Inbox
from shard.rooms.listings import Lobbies, save_listing
from shard.rooms.open_rooms import OpenRooms
from shard.rooms.records import HEAD, MEMBERS
from shard.rooms.room import Room, quarantined_match, read_room
from shard.rooms.viewer import Viewer
from shard.stopwatch import Stopwatch
from shard.tick_output import TickOutput
from store.accounts.logins import ENTRY_ZONE
from store.world.commits import Checkpoint, Message
from store.world.journals import SavedZone
from store.world.listings import Listings
from store.world.parts import Parts

NOT_SHOWN = Info(text="A fault in the server keeps part of this page from being shown.")
# Rather than restart shard after shard for one of these or for a request, everybody plays on without it.
DISPENSABLE = ("nudge message for", "attaching of account", "lobby of account")


class RoomServer:
    streaming = None

    def __init__(
        self,
        game: AnyRoomGame,
        tick_ms: int,
        random_bytes: Callable[[int], bytes],
        max_hosted: int = limits.MAX_HOSTED,
    ) -> None:
        self.catalog = game.catalog
        self.rooms = rooms = OpenRooms()
        self.stopwatch = Stopwatch()
        self.guard = RoomGuard({*activity_kinds(game).values(), *DISPENSABLE}, rooms)
        self._game = game
        self._tick_ms = tick_ms
        self._budget = Budget(limits.BUDGET, tick_ms)
        self._lobbies = Lobbies(game, self.guard)
        self._inbox = Inbox(game, rooms, self.guard, self._lobbies)
        self._commands = CommandRunner(game, rooms, self.guard, self._budget, random_bytes, max_hosted)
        self._frames: defaultdict[int, bytearray] = defaultdict(bytearray)
        self._due: dict[str, Room] = {}
        self._failed_logouts: dict[int, None] = {}
        self._now_s = 0

    # Zones

    def weight(self, zone: str) -> int:
        return len(self.rooms[zone].members)

    def parts_to_recover(self, saved: SavedZone) -> Sequence[int]:
        return MEMBERS, *self._game.parts

    def open_zone(self, zone: str, saved: SavedZone, parts: Parts) -> None:
        read = partial(read_room, self._game, zone)
        try:
            room, damage = self.guard.run(Activity("opening of", zone), lambda: read(parts, saved.head))
        except Failed as failure:
            if not any(data for part, data in parts.items() if part != MEMBERS):
                raise
            members = {MEMBERS: parts[MEMBERS]}
            room, damage = self.guard.run(Activity("members of", zone), partial(read, members))
            damage.append(quarantined_match(zone, str(failure), parts))
            room.drop_match()
        self.rooms[zone] = room
        self.rooms.mark_dirty(room)
        self.rooms.output.changes.quarantined += damage
        for member in list(room.members.values()):
            self.rooms.admit(room, member)

    def checkpoint(self, zone: str, is_whole: bool = False) -> Checkpoint | None:
        """Each step saves all that has changed."""
        encoded, numbers = self.rooms[zone].encoded, (MEMBERS, *self._game.parts)
        return Checkpoint(HEAD, {each: encoded.get(each, b"") for each in numbers}) if is_whole else None

    def close_zone(self, zone: str) -> Sequence[int]:
        accounts = list(self.rooms.pop(zone).members)
        self._due.pop(zone, None)
        self.rooms.dirty.pop(zone, None)
        for account in accounts:
            self.detach(account)
            self.rooms.room_of.pop(account, None)
        return accounts

    def evict(self, zone: str) -> bool:
        return zone != ENTRY_ZONE and not self.rooms[zone].members and zone not in self._due

    def deliver(self, zone: str, messages: Sequence[Message]) -> int:
        for message in messages:
            self._inbox.deliver(self.rooms[zone], message, self._now_s)
        return len(messages)

    # Sessions

    def attach(self, account: int, link: int, route: int, attachment: int, strict: bool) -> bool:
        if (room := self.rooms.room_of.get(account)) is None or self._budget.must_wait(account):
            return False
        self.rooms.attach(Viewer(room.members[account], room, link, route, attachment))
        self._failed_logouts.pop(account, None)
        if room.match:
            action = partial(room.match.on_attach, account)
            self.guard.try_change(Activity("attaching of account", account), room, action)
        self.rooms.mark_dirty(room)
        room.payers[account] = None
        self._budget.charge(account, limits.LOBBY_WORK)
        self._lobbies.refresh(account)
        return True

    def detach(self, account: int) -> None:
        self.rooms.detach(account)

    def log_out(self, account: int) -> None:
        room, activity = self.rooms.room_of.get(account), Activity("logout of account", account)
        if room and not self.guard.try_change(activity, room, partial(self.rooms.log_out, account), account):
            self._failed_logouts[account] = None

    def receive(self, link: int, commands: bytes) -> Sequence[tuple[int, Detached]]:
        batch, offenders = Reader(commands), []
        while batch:
            viewer, payload = self.rooms.by_route.get((link, batch.varint())), batch.take(batch.varint())
            if viewer is None:
                continue
            self.rooms.mark_dirty(viewer.room)
            if (fault := viewer.accept(payload)) is not None:
                offenders.append((viewer.member.account, fault))
                self.detach(viewer.member.account)
        return offenders

    def take_frames(self, link: int) -> bytes:
        return bytes(self._frames.pop(link, b""))

    # The tick

    def begin_tick(self, unix_s: int) -> None:
        self._commands.elapsed_ms += self._tick_ms
        self._budget.begin_tick()
        self._commands.resume(self._now_s, unix_s)
        if unix_s == self._now_s:
            return
        self._now_s = unix_s
        failed, self._failed_logouts = self._failed_logouts, {}
        for account in failed:
            self.log_out(account)
        for room in self.rooms.values():
            if room.timer.at_s and not 0 < room.timer.at_s - unix_s <= room.timer.longest_s:
                self.rooms.mark_dirty(room)

    def step(self) -> TickOutput:
        rooms, guard = self.rooms, self.guard
        for account, listings in self._lobbies.take_replies():
            if (viewer := rooms.viewers.get(account)) and isinstance(listings, Listings):
                show = partial(self._show_lobby, viewer, listings)
                guard.try_change(Activity("lobby of account", account), viewer.room, show, account)
        for room in list(rooms.dirty.values()):
            guard.read_or_quarantine(room, "tick of", partial(self._run, room))
        affordable = (
            each
            for each in list(self._due.values())
            if guard.read_or_quarantine(each, "clock of", partial(self._can_afford_timer, each))
        )
        for room in islice(affordable, limits.MAX_TIMERS_PER_TICK):
            del self._due[room.zone]
            guard.change_or_quarantine(room, "timer of", partial(self._fire_timer, room))
        self._inbox.flush()
        dirty, rooms.dirty = rooms.dirty, {}
        for room in dirty.values():
            self._show_and_save(room)
        self._lobbies.request_reads(self.rooms.output)
        output = rooms.output.take()
        output.stats.work = self._budget.spent
        return output

    def _show_lobby(self, viewer: Viewer, listings: Listings) -> None:
        lobby = self._lobbies.view(viewer.member, listings, self._now_s, self.rooms.output.changes)
        viewer.notices.append(lobby)
        self.rooms.mark_dirty(viewer.room)

    def _run(self, room: Room) -> None:
        self._commands.run(room, self._now_s)
        if room.match and room.match.is_closed:
            room.drop_match()
        if room.match:
            self.guard.change_or_quarantine(room, "clock of", partial(room.match.update, self._now_s))
            self._read_timer(room)
        elif not room.is_lobby:
            self.guard.send_all_to_lobby(room, "That match has been called off.")

    def _read_timer(self, room: Room) -> None:
        read = room.match and partial(room.match.timer, self._now_s)
        if read and (timer := self.guard.read_or_quarantine(room, "clock of", read)):
            room.timer = timer
            if timer.is_due:
                self._due[room.zone] = room

    def _can_afford_timer(self, room: Room) -> bool:
        payers = room.match.timer_payers() if room.match else ()
        return not (payers and all(map(self._budget.must_wait, payers)))

    def _fire_timer(self, room: Room) -> None:
        if room.match and room.match.timer(self._now_s).is_due:
            room.payers |= dict.fromkeys(room.match.timer_payers())
            room.match.on_timer(self._now_s)
            self.rooms.mark_dirty(room)

    def _show_and_save(self, room: Room) -> None:
        self._read_timer(room)
        parts = self.guard.read_or_quarantine(room, "saving of", room.encode_dirty)
        changes, work = self.rooms.output.changes, 0
        for account in room.members:
            if viewer := self.rooms.viewers.get(account):
                work += self._show(viewer) // SENT_BYTES_PER_UNIT
        if room.match:
            room.match.events = []
        if checkpoint := room.take_checkpoint(room.encode_dirty() if parts is None else parts):
            changes.zones[room.zone].checkpoint = checkpoint
            work += sum(map(len, checkpoint.parts.values())) // COMMITTED_BYTES_PER_UNIT
        work += limits.LOBBY_WORK * self._save_listing(room) + room.take_work()
        for account in room.payers:
            self._budget.charge(account, work // len(room.payers))
        room.payers.clear()
        # A timer that is due but must wait is fired by the next owner, should this shard die first.
        alarm_s = min(room.timer.at_s, self._now_s) if room.zone in self._due else room.timer.at_s
        if not room.is_lobby and alarm_s != room.alarm_s:
            changes.zones[room.zone].alarm_s = room.alarm_s = alarm_s

    def _show(self, viewer: Viewer) -> int:
        """Returns the frame's size. What fails is left out, so that its player can still act."""
        view: list[bytes] = []
        activity = Activity("view of", viewer.room.zone, viewer.member.account)
        if not self.guard.attempt(activity, partial(viewer.encode_view, self._now_s, view)):
            viewer.notices.append(NOT_SHOWN)
        self._frames[viewer.link] += (frame := viewer.take_frame(view))
        return len(frame)

    def _save_listing(self, room: Room) -> int:
        def save() -> int:
            self.rooms.undo.keep(room)
            return save_listing(room, self.rooms.output.changes)

        with contextlib.suppress(Failed):
            return self.guard.run(Activity("listing of", room.zone), save, self.rooms.undo)
        return 0
