"""Isles of Drought behind the shard's game interface.

A match is open only while it has guests or a turn to resolve. Otherwise it is an alarm in the store.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import islice

import msgpack

from protocol import isles
from protocol.link import Detached
from protocol.packing import Reader
from shard.game import Parts, Step
from shard.games.budget import COMMITTED_BYTES_PER_UNIT, SENT_BYTES_PER_UNIT, Budget
from shard.games.isles import seating, work
from shard.games.isles.clerk import MISS_S, Clerk
from shard.games.isles.content import Content, catalog_of
from shard.games.isles.lobby import Lobby, post_card
from shard.games.isles.match import Match
from shard.games.isles.records import GUESTS, MATCH_PREFIX, PARTS, Founding, Guest, Post, hall_of
from shard.games.isles.rooms import Room, check_format, read_room
from shard.games.isles.viewers import Viewer
from shard.games.isles.word import Word
from store.accounts import DOOR
from store.commits import Checkpoint, Location, Message, SetAside
from store.journals import SavedZone
from store.mail import News, Watch

# More wait for the next tick, so that orders are still confirmed promptly while many deadlines pass.
TURNS_PER_TICK = 8
# In one match. Past it, only those who have a seat get in.
MAX_GUESTS = 32


class Isles:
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
        self._room_of: dict[int, Room] = {}
        self._viewers: dict[int, Viewer] = {}
        self._by_route: dict[tuple[int, int], Viewer] = {}
        self._frames: defaultdict[int, bytearray] = defaultdict(bytearray)
        # Dictionaries keep their order, so these two are queues without repeats.
        self._stirred: dict[str, None] = {}
        self._due: dict[str, None] = {}
        self._held: dict[int, Viewer] = {}
        """Those whose commands are waiting for their budget."""
        self._lobby = Lobby()
        self._word = Word()
        self._step = Step()
        self._now_s = self._elapsed_ms = 0

    # Zones

    def neighbours(self, zone: str) -> Sequence[str]:
        return ()

    def load(self, zone: str) -> int:
        return len(self.rooms[zone].guests)

    def take_wanted(self) -> Mapping[str, Sequence[int]]:
        return {}

    def watches(self) -> Mapping[str, Watch]:
        return {}

    def parts_to_recover(self, saved: SavedZone) -> Sequence[int]:
        return PARTS

    def open_zone(self, zone: str, saved: SavedZone, parts: Parts) -> None:
        check_format(zone, saved.head)
        room, damage = read_room(self._content, zone, parts)
        self.rooms[zone] = room
        self._stirred[zone] = None
        self._step.changes.set_aside += damage
        for guest in list(room.guests.values()):
            self._admit(room, guest)

    def load_parts(self, zone: str, parts: Parts) -> None:
        """Never called: a zone is opened whole."""

    def checkpoint(self, zone: str) -> Checkpoint | None:
        """Each step saves all that has changed."""
        return None

    def close_zone(self, zone: str) -> Sequence[int]:
        accounts = list(self.rooms.pop(zone).guests)
        self._due.pop(zone, None)
        for account in accounts:
            self.detach(account)
            del self._room_of[account]
        return accounts

    def close_if_idle(self, zone: str) -> bool:
        is_idle = zone != DOOR and not self.rooms[zone].guests and zone not in self._due
        if is_idle:
            self.close_zone(zone)
        return is_idle

    # Coming and going

    def deliver(self, zone: str, messages: Sequence[Message]) -> int:
        for message in messages:
            if message.newcomer:
                self._send(Guest(account=message.account, name=message.newcomer), hall_of(message.account))
                continue
            try:
                post = Post.decode(message.body)
            except ValueError:
                what = f"a message for account {message.account}"
                self._step.changes.set_aside.append(SetAside(zone, what, "unreadable", [message.body]))
                continue
            if post.guest is not None:
                self._arrive(self.rooms[zone], post.guest, post.founding)
            else:
                self._read(self.rooms[zone], message.account, post)
        return len(messages)

    def _read(self, room: Room, account: int, post: Post) -> None:
        if post.type == "nudge":
            if account in self._viewers:
                self._lobby.refresh(account)
        elif post.type in ("vacate", "expire"):
            if room.match and post.type == "vacate":
                room.match.vacate(account, self._now_s)
            elif room.match:
                room.match.expire(post.time_s)
            self._stir(room)
        elif post.type == "forget":
            if room.match:
                room.match.forget(account)
            else:
                room.members.add(account)  # So that a card which has outlived its match goes too.
            self._stir(room)
        elif post.type == "log_out":
            self.log_out(account)
        elif post.type == "mute" and account in self._room_of:
            self._word.mute(self._room_of[account].guests[account], post, self._now_s)
            self._stir(self._room_of[account], GUESTS)
        elif post.type == "info" and not account:
            for guest in room.guests:
                self._word.keep(guest, post)
        else:
            self._word.keep(account, post)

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
        self._step.present[guest.account] = True

    def _take_out(self, account: int) -> Guest:
        self.detach(account)
        room = self._room_of.pop(account)
        self._stir(room, GUESTS)
        self._step.present[account] = False
        return room.guests.pop(account)

    def _send(self, guest: Guest, zone: str, founding: Founding | None = None) -> None:
        body = Post(type="arrive", guest=guest, founding=founding).encode()
        self._step.changes.messages.append((zone, Message(guest.account, body)))
        self._step.changes.locations[guest.account] = Location(zone)
        self._step.present[guest.account] = False

    def _send_home(self, guest: Guest, message: str) -> None:
        guest.message = message
        self._send(guest, hall_of(guest.account))

    def attach(self, account: int, link: int, route: int, attachment: int, strict: bool) -> bool:
        if (room := self._room_of.get(account)) is None or self._budget.must_wait(account):
            return False
        self.detach(account)
        viewer = Viewer(room.guests[account], room, link, route, attachment)
        self._viewers[account] = self._by_route[link, route] = viewer
        if room.match:
            room.match.welcome_back(account)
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
        if room := self._room_of.get(account):
            guest = self._take_out(account).model_copy(update={"message": None})
            record = Post(type="arrive", guest=guest).encode()
            self._step.changes.locations[account] = Location(room.zone, record)

    # The tick

    has_chores = False

    def do_chore(self) -> bool:
        return False

    def begin_tick(self, news: Mapping[str, News], unix_s: int) -> None:
        self._elapsed_ms += self._tick_ms
        self._budget.begin_tick()
        self._resume(unix_s)
        if unix_s == self._now_s:
            return
        self._now_s = unix_s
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

    def step(self) -> Step:
        for account, lobby in self._lobby.take_answers(self._now_s, self._step.changes):
            if viewer := self._viewers.get(account):
                self._show_lobby(viewer, lobby)
        for zone in list(self._stirred):
            self._run(self.rooms[zone])
        for zone in list(islice(filter(self._can_afford_turn, self._due), TURNS_PER_TICK)):
            del self._due[zone]
            self._end_turn(self.rooms[zone])
        for viewer in self._word.pass_on(self._viewers, self._room_of, self._step.changes):
            self._stir(viewer.room)
        stirred, self._stirred = self._stirred, {}
        for zone in stirred:
            self._publish(self.rooms[zone])
        self._lobby.add_errands(self._step)
        step, self._step = self._step, Step()
        step.tally.work = self._budget.spent
        return step

    def _can_afford_turn(self, zone: str) -> bool:
        """A turn waits only if all who would pay for it must."""
        match = self.rooms[zone].match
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

    def _show_lobby(self, viewer: Viewer, lobby: isles.Lobby) -> None:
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
            room.match.mind_the_clock(self._now_s)
            self._note_if_due(room)
        elif room.zone.startswith(MATCH_PREFIX):
            for account in list(room.guests):
                self._send_home(self._take_out(account), "That match has been called off.")

    def _note_if_due(self, room: Room) -> None:
        if room.match and seating.is_due(room.match.table, self._now_s):
            self._due[room.zone] = None

    def _obey(self, viewer: Viewer, payload: bytes) -> None:
        self._stir(viewer.room, GUESTS)
        if departure := self._clerk.answer(viewer, payload, self._now_s, self._elapsed_ms):
            self._send(self._take_out(viewer.guest.account), *departure)
        self._step.tally.outcomes[viewer.guest.last_outcomes & 0xFF] += 1
        viewer.room.payers[viewer.guest.account] = None
        self._budget.charge(viewer.guest.account, work.REQUEST_WORK + viewer.room.take_work())

    def _publish(self, room: Room) -> None:
        changes, match, cost = self._step.changes, room.match, 0
        for account in room.guests:
            if viewer := self._viewers.get(account):
                self._frames[viewer.link] += (frame := viewer.take_frame(self._content, self._now_s))
                cost += len(frame) // SENT_BYTES_PER_UNIT
        if match:
            match.new_lines, match.replanned = [], set()
        if checkpoint := room.take_checkpoint():
            changes.zones[room.zone].checkpoint = checkpoint
            cost += sum(map(len, checkpoint.parts.values())) // COMMITTED_BYTES_PER_UNIT
        cost += work.LOBBY_WORK * post_card(room, changes) + room.take_work()
        for account in room.payers:
            self._budget.charge(account, cost // len(room.payers))
        room.payers.clear()
        self._note_if_due(room)
        # A turn that is due but must wait is resolved by the next owner, should this shard die first.
        alarm_s = (
            min(match.table.deadline_s, self._now_s if room.zone in self._due else 2**62) if match else 0
        )
        if room.zone.startswith(MATCH_PREFIX) and alarm_s != room.alarm_s:
            changes.zones[room.zone].alarm_s = room.alarm_s = alarm_s
