"""Isles of Drought behind the shard's game interface.

A match is open only while it has guests or a turn to resolve. Otherwise it is an alarm in the store.
"""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import assert_never

import msgpack

from protocol import isles
from protocol.link import Detached
from protocol.packing import Reader
from shard.budget import COMMITTED_BYTES_PER_UNIT, SENT_BYTES_PER_UNIT, Budget
from shard.containment import Activity, Failed, Guard, detail_of
from shard.games.isles import containment, seating, work
from shard.games.isles.clerk import MISS_S, Clerk
from shard.games.isles.content import Content, catalog_of
from shard.games.isles.lobby import Lobby, post_card
from shard.games.isles.match import Match
from shard.games.isles.records import FORMAT, GUESTS, MATCH_PREFIX, PARTS, Founding, Guest, Post, hall_of
from shard.games.isles.rooms import Room, read_room, set_aside_intact
from shard.games.isles.viewers import Viewer
from shard.games.isles.word import Word
from shard.tick_output import TickOutput
from shard.undo import UndoDict, UndoLog
from store.accounts.logins import ENTRY_ZONE
from store.world import listings
from store.world.commits import Checkpoint, Location, Message
from store.world.journals import Parts, SavedZone

# More wait for the next tick, so that orders are still confirmed promptly while many deadlines pass.
TURNS_PER_TICK = 8
# In one match. Past it, only those who have a seat get in.
MAX_GUESTS = 32
FAULT = "A fault in the server stopped that, and nothing has changed."
NOT_SHOWN = isles.Info(text="A fault in the server keeps part of this page from being shown.")
SET_ASIDE = "A fault in the server has stopped that match. It is kept for the operators to put back."


def _read_post(body: bytes) -> Post:
    post = Post.decode(body)
    if (post.type == "arrive") != (post.guest is not None):
        raise ValueError("only an arrival has a guest, and each has one")
    return post


class Isles:
    streaming = None

    def __init__(
        self,
        content: Content,
        tick_ms: int,
        random_bytes: Callable[[int], bytes],
        max_hosted: int = isles.MAX_MATCHES,
    ) -> None:
        self.catalog = msgpack.packb(catalog_of(content).model_dump())
        self.rooms: dict[str, Room] = {}
        self._content = content
        self._tick_ms = tick_ms
        self._clerk = Clerk(content, random_bytes, max_hosted)
        self._budget = Budget(work.LIMITS, tick_ms)
        self.guard = Guard(containment.DISPENSABLE)
        self._output = TickOutput()
        self._undo = UndoLog(self._output)
        self._safely = containment.RoomGuard(
            self.guard, self._undo, content, self._keep_guest, self._set_aside
        )
        self._room_of: UndoDict[int, Room] = UndoDict(self._undo)
        self._viewers: UndoDict[int, Viewer] = UndoDict(self._undo)
        self._by_route: UndoDict[tuple[int, int], Viewer] = UndoDict(self._undo)
        self._frames: defaultdict[int, bytearray] = defaultdict(bytearray)
        # Dictionaries keep their order, so these two are queues without repeats.
        self._stirred: dict[str, None] = {}
        self._due: dict[str, None] = {}
        self._held: UndoDict[int, Viewer] = UndoDict(self._undo)
        """Those whose commands are waiting for their budget."""
        self._lobby = Lobby(self.guard)
        self._word = Word()
        self._leaving: dict[int, None] = {}
        """Those whose logout has failed."""
        self._now_s = self._elapsed_ms = 0

    def _keep_guest(self, account: int) -> None:
        self._undo.keep(self._word)
        if room := self._room_of.get(account):
            self._undo.keep(room, room.guests[account])
        if viewer := self._viewers.get(account):
            self._undo.keep(viewer)

    def _set_aside(self, room: Room, reason: str) -> None:
        if room.match is None:
            return
        parts = dict(room.encoded)
        if not self.guard.attempt(
            Activity("saving of", room.zone), lambda: parts.update(room.encode_unsaved())
        ):
            for account in room.guests.keys() & self._viewers.keys():
                self._viewers[account].take_back_results()
        self._output.changes.quarantined.append(set_aside_intact(room.zone, reason, parts))
        room.drop_match()
        self._stir(room)
        self._send_all_home(room, SET_ASIDE)

    # Zones

    def weight(self, zone: str) -> int:
        return len(self.rooms[zone].guests)

    def parts_to_recover(self, saved: SavedZone) -> Sequence[int]:
        return PARTS

    def open_zone(self, zone: str, saved: SavedZone, parts: Parts) -> None:
        read = partial(read_room, self._content, zone)
        try:
            room, damage = self.guard.run(Activity("opening of", zone), lambda: read(parts, saved.head))
        except Failed as failure:
            if not any(data for part, data in parts.items() if part != GUESTS):
                raise
            room, damage = self.guard.run(Activity("guests of", zone), lambda: read({GUESTS: parts[GUESTS]}))
            damage.append(set_aside_intact(zone, str(failure), parts))
            room.drop_match()
        self.rooms[zone] = room
        self._stirred[zone] = None
        self._output.changes.quarantined += damage
        for guest in list(room.guests.values()):
            self._admit(room, guest)

    def checkpoint(self, zone: str, is_whole: bool = False) -> Checkpoint | None:
        """Each step saves all that has changed."""
        encoded = self.rooms[zone].encoded
        return Checkpoint(FORMAT, {part: encoded.get(part, b"") for part in PARTS}) if is_whole else None

    def close_zone(self, zone: str) -> Sequence[int]:
        accounts = list(self.rooms.pop(zone).guests)
        self._due.pop(zone, None)
        self._stirred.pop(zone, None)
        for account in accounts:
            self.detach(account)
            self._room_of.pop(account, None)
        return accounts

    def close_if_idle(self, zone: str) -> bool:
        is_idle = zone != ENTRY_ZONE and not self.rooms[zone].guests and zone not in self._due
        if is_idle:
            self.close_zone(zone)
        return is_idle

    # Coming and going

    def deliver(self, zone: str, messages: Sequence[Message]) -> int:
        for message in messages:
            self._deliver(self.rooms[zone], message)
        return len(messages)

    def _deliver(self, room: Room, message: Message) -> None:
        account, post = message.account, None
        subject, detail = account or room.zone, detail_of(message.body)
        try:
            if message.newcomer:
                guest = Guest(account=account, name=message.newcomer)
                action = partial(self._send, guest, hall_of(account))
                self.guard.run(Activity("newcomer message for", subject), action, self._undo)
                return
            activity = Activity("reading a message for", subject, detail)
            post = self.guard.run(activity, partial(_read_post, message.body), None, (ValueError,))
            activity = Activity(f"{post.type} message for", subject, detail)
            self._safely.change(activity, room, partial(self._read, room, account, post), account)
        except Failed as failure:
            if not (post and (post.type in containment.BEST_EFFORT or self._turn_back(room, post.guest))):
                is_intact = not failure.is_bad_data
                self._output.quarantine_message(room.zone, message, str(failure), is_intact=is_intact)

    def _turn_back(self, room: Room, guest: Guest | None) -> bool:
        if guest is None or not room.zone.startswith(MATCH_PREFIX):
            return False
        action = partial(self._send_home, guest, FAULT)
        return self.guard.attempt(Activity("turning back of account", guest.account), action, self._undo)

    def _read(self, room: Room, account: int, post: Post) -> None:
        match post.type:
            case "arrive":
                assert post.guest is not None
                self._arrive(room, post.guest, post.founding)
            case "nudge":
                if account in self._viewers:
                    self._lobby.refresh(account)
            case "vacate":
                if room.match:
                    room.match.vacate(account, self._now_s)
                self._stir(room)
            case "expire":
                if room.match:
                    room.match.expire(post.time_s)
                self._stir(room)
            case "forget":
                if room.match:
                    room.match.forget(account)
                else:
                    room.members.add(account)  # So that a card which has outlived its match goes too.
                self._stir(room)
            case "log_out":
                self._log_out(account)
            case "mute" if account in self._room_of:
                self._word.mute(self._room_of[account].guests[account], post, self._now_s)
                self._stir(self._room_of[account], GUESTS)
            case "info" if not account:
                for guest in room.guests:
                    self._word.keep(guest, post)
            case "mute" | "info":
                self._word.keep(account, post)
            case _:
                assert_never(post.type)

    def _arrive(self, room: Room, guest: Guest, founding: Founding | None) -> None:
        if founding is not None and room.match is None:
            match_id = room.zone.removeprefix(MATCH_PREFIX)
            room.match = Match.found(self._content, match_id, founding, guest, self._now_s)
        match = room.match
        if room.zone.startswith(MATCH_PREFIX) and match is None:
            guest.misses_until_s = max(guest.misses_until_s, self._now_s) + MISS_S
            self._send_home(guest, "There is no such match. It may have been called off.")
        elif (
            match is not None
            and seating.seat_of(match.table, guest.account) is None
            and len(room.guests) >= MAX_GUESTS
        ):
            self._send_home(guest, "Too many people are looking at that match.")
        else:
            self._admit(room, guest)
            self._stir(room, GUESTS)

    def _admit(self, room: Room, guest: Guest) -> None:
        room.guests[guest.account] = guest
        self._room_of[guest.account] = room
        self._output.present[guest.account] = True

    def _take_out(self, account: int) -> Guest:
        self.detach(account)
        room = self._room_of[account]
        del self._room_of[account]
        self._stir(room, GUESTS)
        self._output.present[account] = False
        return room.guests.pop(account)

    def _send(self, guest: Guest, zone: str, founding: Founding | None = None) -> None:
        body = Post(type="arrive", guest=guest, founding=founding).encode()
        self._output.changes.messages.append((zone, Message(guest.account, body)))
        self._output.changes.locations[guest.account] = Location(zone)
        self._output.present[guest.account] = False

    def _send_home(self, guest: Guest, message: str) -> None:
        guest.message = message
        self._send(guest, hall_of(guest.account))

    def _send_all_home(self, room: Room, message: str) -> None:
        def send(account: int) -> None:
            self._send_home(self._take_out(account), message)

        for account in list(room.guests):
            self._safely.attempt(
                Activity("sending home of account", account), room, partial(send, account), account
            )

    def attach(self, account: int, link: int, route: int, attachment: int, strict: bool) -> bool:
        if (room := self._room_of.get(account)) is None or self._budget.must_wait(account):
            return False
        self.detach(account)
        viewer = Viewer(room.guests[account], room, link, route, attachment)
        self._viewers[account] = self._by_route[link, route] = viewer
        self._leaving.pop(account, None)
        if room.match:
            self._safely.attempt(
                Activity("welcome of account", account), room, partial(room.match.welcome_back, account)
            )
        self._stir(room)
        room.payers[account] = None
        self._budget.charge(account, work.LOBBY_WORK)
        self._lobby.refresh(account)
        return True

    def detach(self, account: int) -> None:
        if viewer := self._viewers.pop(account, None):
            del self._by_route[viewer.link, viewer.route]
            self._held.pop(account, None)

    def log_out(self, account: int) -> None:
        room, activity = self._room_of.get(account), Activity("logout of account", account)
        if room and not self._safely.attempt(activity, room, partial(self._log_out, account), account):
            self._leaving[account] = None

    def _log_out(self, account: int) -> None:
        if room := self._room_of.get(account):
            guest = self._take_out(account).model_copy(update={"message": None})
            record = Post(type="arrive", guest=guest).encode()
            self._output.changes.locations[account] = Location(room.zone, record)

    # The tick

    def begin_tick(self, unix_s: int) -> None:
        self._elapsed_ms += self._tick_ms
        self._budget.begin_tick()
        self._resume(unix_s)
        if unix_s == self._now_s:
            return
        self._now_s = unix_s
        leaving, self._leaving = self._leaving, {}
        for account in leaving:
            self.log_out(account)
        for room in self.rooms.values():
            table = room.match and room.match.table
            if table and table.deadline_s and not 0 < table.deadline_s - unix_s <= table.turn_s:
                self._stir(room)

    def _resume(self, unix_s: int) -> None:
        """Orders that came in time count, so they wait no longer once their turn is about to end."""
        for account, viewer in list(self._held.items()):
            match = viewer.room.match
            if match and self._now_s < match.table.deadline_s <= unix_s:
                while account in self._viewers and viewer.commands:
                    self._obey(viewer, viewer.commands.popleft())
            if not (viewer.commands and self._budget.must_wait(account)):
                self._held.pop(account, None)
                self._stir(viewer.room)

    def receive(self, link: int, commands: bytes) -> Sequence[tuple[int, Detached]]:
        batch, offenders = Reader(commands), []
        while batch:
            viewer, payload = self._by_route.get((link, batch.varint())), batch.take(batch.varint())
            if viewer is None:
                continue
            self._stir(viewer.room)
            if (fault := viewer.accept(payload)) is not None:
                offenders.append((viewer.guest.account, fault))
                self.detach(viewer.guest.account)
        return offenders

    def step(self) -> TickOutput:
        for account, answer in self._lobby.take_answers():
            if viewer := self._viewers.get(account):
                show = partial(self._show_lobby, viewer, answer)
                self._safely.attempt(Activity("lobby of account", account), viewer.room, show, account)
        for zone in list(self._stirred):
            self._safely.examine(self.rooms[zone], "tick of", partial(self._run, self.rooms[zone]))
        due = (self.rooms[zone] for zone in list(self._due))
        affordable = (
            each
            for each in due
            if self._safely.examine(each, "clock of", partial(self._can_afford_turn, each))
        )
        for room in islice(affordable, TURNS_PER_TICK):
            del self._due[room.zone]
            self._safely.advance(room, "turn of", partial(self._end_turn, room))
        for account, post in self._word.take_waiting():
            self.guard.attempt(
                Activity("word to account", account), partial(self._pass_on, account, post), self._undo
            )
        stirred, self._stirred = self._stirred, {}
        for zone in stirred:
            self._publish(self.rooms[zone])
        self._lobby.add_errands(self._output)
        step = self._output.take()
        step.stats.work = self._budget.spent
        return step

    def _pass_on(self, account: int, post: Post) -> None:
        viewer = self._viewers.get(account)
        self._word.pass_on(account, post, viewer, account in self._room_of, self._output.changes)
        if viewer:
            self._stir(viewer.room)

    def _can_afford_turn(self, room: Room) -> bool:
        """A turn waits only if all who would pay for it must."""
        match = room.match
        return not (
            match
            and (payers := work.payers_of_turn(match.table))
            and all(map(self._budget.must_wait, payers))
        )

    def _end_turn(self, room: Room) -> None:
        if room.match and seating.is_due(room.match.table, self._now_s):
            room.payers |= dict.fromkeys(work.payers_of_turn(room.match.table))
            room.match.end_turn(self._now_s)
            self._stir(room)

    def take_frames(self, link: int) -> bytes:
        return bytes(self._frames.pop(link, b""))

    def _stir(self, room: Room, *unsaved: int) -> None:
        self._stirred[room.zone] = None
        room.unsaved.update(unsaved)

    def _show_lobby(self, viewer: Viewer, answer: listings.Listings) -> None:
        lobby = self._lobby.lay_out(viewer.guest.account, answer, self._now_s, self._output.changes)
        viewer.notices.append(lobby)
        guest, live = viewer.guest, [card for card in lobby.mine if card.state != "over"]
        guest.matches = [card.id for card in live]
        guest.hosted = [card.id for card in live if card.names[:1] == [guest.name] and not card.result]
        self._stir(viewer.room)

    def _run(self, room: Room) -> None:
        for account in list(room.guests):
            while (viewer := self._viewers.get(account)) and viewer.commands:
                if self._budget.must_wait(account):
                    self._held[account] = viewer
                    break
                self._obey(viewer, viewer.commands.popleft())
        if room.match and room.match.is_called_off:
            room.drop_match()
        if room.match:
            self._safely.advance(room, "clock of", partial(room.match.mind_the_clock, self._now_s))
            self._note_if_due(room)
        elif room.zone.startswith(MATCH_PREFIX):
            self._send_all_home(room, "That match has been called off.")

    def _note_if_due(self, room: Room) -> None:
        if room.match and self._safely.examine(
            room, "clock of", partial(seating.is_due, room.match.table, self._now_s)
        ):
            self._due[room.zone] = None

    def _obey(self, viewer: Viewer, payload: bytes) -> None:
        account, room, cost = viewer.guest.account, viewer.room, work.REQUEST_WORK

        def answer() -> None:
            if departure := self._clerk.answer(viewer, payload, self._now_s, self._elapsed_ms):
                self._send(self._take_out(account), *departure)

        self._stir(room, GUESTS)
        if not self._safely.attempt(containment.of_request(account, payload), room, answer, account):
            cost += work.FAILURE_WORK
            viewer.confirm(isles.Outcome.FAILED, FAULT)
        self._output.stats.outcomes[viewer.guest.last_outcomes & 0xFF] += 1
        room.payers[account] = None
        self._budget.charge(account, cost + room.take_work())

    def _show(self, viewer: Viewer) -> int:
        """Returns the frame's size. What fails is left out, so that its player can still act."""
        news: list[bytes] = []
        activity = Activity("view of", viewer.room.zone, viewer.guest.account)
        if not self.guard.attempt(
            activity, lambda: news.extend(viewer.encode_news(self._content, self._now_s))
        ):
            viewer.notices.append(NOT_SHOWN)
        self._frames[viewer.link] += (frame := viewer.take_frame(news))
        return len(frame)

    def _post_card(self, room: Room) -> int:
        def post() -> int:
            self._undo.keep(room)
            return post_card(room, self._output.changes)

        with contextlib.suppress(Failed):
            return self.guard.run(Activity("card of", room.zone), post, self._undo)
        return 0

    def _publish(self, room: Room) -> None:
        self._note_if_due(room)
        parts = self._safely.examine(room, "saving of", room.encode_unsaved)
        changes, match, cost = self._output.changes, room.match, 0
        for account in room.guests:
            if viewer := self._viewers.get(account):
                cost += self._show(viewer) // SENT_BYTES_PER_UNIT
        if match:
            match.new_lines, match.replanned = [], set()
        if checkpoint := room.take_checkpoint(room.encode_unsaved() if parts is None else parts):
            changes.zones[room.zone].checkpoint = checkpoint
            cost += sum(map(len, checkpoint.parts.values())) // COMMITTED_BYTES_PER_UNIT
        cost += work.LOBBY_WORK * self._post_card(room) + room.take_work()
        for account in room.payers:
            self._budget.charge(account, cost // len(room.payers))
        room.payers.clear()
        # A turn that is due but must wait is resolved by the next owner, should this shard die first.
        alarm_s = (
            min(match.table.deadline_s, self._now_s if room.zone in self._due else 2**62) if match else 0
        )
        if room.zone.startswith(MATCH_PREFIX) and alarm_s != room.alarm_s:
            changes.zones[room.zone].alarm_s = room.alarm_s = alarm_s
