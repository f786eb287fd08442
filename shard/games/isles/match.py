"""One match: what its players may ask, and how a turn ends. A request that is refused changes nothing."""

import hashlib
from collections.abc import Iterator
from typing import Any, assert_never

from protocol import isles
from protocol.isles import Line, Outcome
from protocol.isles.limits import KEPT_CHAT
from protocol.rooms import FromServer
from shard.games.isles import rules, seats, work
from shard.games.isles.computer import orders_for
from shard.games.isles.content import Content
from shard.games.isles.limits import PAUSE_S
from shard.games.isles.records import CHAT, STATUS, WORLD, ChatLog, MatchStatus, Slot
from shard.games.isles.validation import check_may_join, check_race, check_text
from shard.rooms.game import Listing, Match, Refusal, Timer
from shard.rooms.records import Member
from store.accounts.admin_actions import tell_of_mute

# No player can take this name.
DELETED = "(deleted)"
NOBODY_LEFT = "No person was left in the match"

SeatedRequest = (
    isles.SetComputer | isles.Start | isles.Give | isles.Undo | isles.Ready | isles.Vote | isles.Resign
)


class IslesMatch(Match):
    """Its events are new chat lines, and the seats whose orders have changed."""

    def __init__(
        self, content: Content, status: MatchStatus, chat: ChatLog, world: rules.World | None
    ) -> None:
        super().__init__()
        self._content = content
        self.status = status
        self.chat = chat
        self.world = world

    def validate(self) -> None:
        status, world, count = self.status, self.world, len(self.status.slots)
        if (world is None) != (status.state == "waiting") or (world and len(world.players) != count):
            raise ValueError("its status and its world do not belong together")
        if status.winner is not None and not 0 <= status.winner < count:
            raise ValueError("its winner has no seat")

    def has_player(self, account: int) -> bool:
        return seats.seat_of(self.status, account) is not None

    def listing(self) -> Listing:
        status, stored = self.status, seats.card_of(self.status)
        accounts = {slot.account for slot in status.slots if slot.account and not slot.has_forgotten}
        return Listing(
            stored, accounts, status.settings.listed and stored.card.free_seats > 0, status.idle_since_s
        )

    def view(self, account: int, is_snapshot: bool, sent: dict[str, Any], now_s: int) -> Iterator[FromServer]:
        status, world = self.status, self.world
        if is_snapshot or STATUS in self.dirty:
            shown = seats.describe(status, account, now_s)
            # Or the others could count a player's orders by the frames that they get.
            if (timeless := shown.model_copy(update={"seconds_left": status.deadline_s})) != sent.get(
                "match"
            ):
                sent["match"] = timeless
                yield shown
        lines = self.chat.lines if is_snapshot else [each for each in self.events if isinstance(each, Line)]
        if is_snapshot or lines:
            yield isles.Chat(lines=lines)
        seat = seats.seat_of(status, account)
        if world is None or (seat is None and status.state != "over"):
            return
        if is_new := is_snapshot or WORLD in self.dirty:
            self.work += work.of_board(world)
            yield rules.view(self._content, world, seat)
        if seat is not None and (is_new or seat in self.events):
            plan = rules.plan(self._content, world, seat, status.slots[seat].orders)
            self.work += work.of_plan(world, seat, plan)
            yield plan

    def handle(self, member: Member, request: isles.Sit | isles.Say | SeatedRequest, now_s: int) -> None:
        seat = seats.seat_of(self.status, member.account)
        if isinstance(request, isles.Sit):
            self._sit(member, seat, request.race)
        elif seat is None:
            raise Refusal("You have no seat in this match.", Outcome.FOREIGN)
        elif isinstance(request, isles.Say):
            self._say(member, request.text, now_s)
            return
        elif self.status.state == "waiting":
            self._prepare(seat, request, now_s)
        else:
            self._play(seat, request, now_s)
        self.dirty.add(STATUS)

    def on_attach(self, account: int) -> None:
        seat = seats.seat_of(self.status, account)
        if seat is not None and seats.has_stand_in(self.status.slots[seat]):
            self.status.slots[seat].missed_turns = 0
            self.dirty.add(STATUS)

    def on_delete(self, account: int, now_s: int) -> None:
        """A deleted account resigns, and its name and lines go."""
        status = self.status
        if (seat := seats.seat_of(status, account)) is None:
            return
        slot = status.slots[seat]
        self.chat.lines = [line for line in self.chat.lines if line.name != slot.name]
        self.dirty |= {STATUS, CHAT}
        if status.state == "waiting":
            self._leave_early(seat)
            return
        slot.account, slot.name = 0, DELETED
        if status.state == "playing" and self.world is not None:
            rules.resign(self._content, self.world, seat)
            self._sync_status(self.world, now_s)
        self._close_if_forgotten()

    def on_forget(self, account: int) -> None:
        if self.status.state == "over" and (seat := seats.seat_of(self.status, account)) is not None:
            self.status.slots[seat].has_forgotten = True
            self.dirty.add(STATUS)
            self._close_if_forgotten()

    def _close_if_forgotten(self) -> None:
        """A match is kept only while some account's lobby has it, which bounds what each can store."""
        self.is_closed |= all(slot.has_forgotten for slot in self.status.slots if slot.account)

    def _say(self, member: Member, text: str, now_s: int) -> None:
        if member.muted_until_s > now_s:
            raise Refusal(tell_of_mute(member.muted_until_s, now_s), Outcome.MUTED)
        check_text(text)
        self.events.append(line := Line(name=member.name, text=text))
        self.chat.lines = [*self.chat.lines, line][-KEPT_CHAT:]
        self.dirty.add(CHAT)

    # Before the start

    def _sit(self, member: Member, seat: int | None, race: str) -> None:
        slots = self.status.slots
        if self.status.state != "waiting":
            raise Refusal("This match has started.", Outcome.LATE)
        if seat is None:
            check_may_join(self._content, member, race)
            seat = next((seat for seat, slot in enumerate(slots) if slot.name is None), None)
            if seat is None:
                raise Refusal("Every seat is taken.")
            member.matches.append(self.status.id)
        check_race(self._content, race)
        slots[seat] = Slot(account=member.account, name=member.name, race=race)

    def _prepare(self, seat: int, request: SeatedRequest, now_s: int) -> None:
        if isinstance(request, isles.Resign):
            self._leave_early(seat)
        elif not isinstance(request, isles.SetComputer | isles.Start):
            raise Refusal("This match has not started.")
        elif seat != 0:
            raise Refusal("Only the host can do that.", Outcome.FOREIGN)
        elif isinstance(request, isles.Start):
            self._start(now_s)
        elif request.seat >= len(self.status.slots) or self.status.slots[request.seat].account:
            raise Refusal("That seat is not free.")
        else:
            slot = self._computer(request.seat, request.race) if request.seated else Slot()
            self.status.slots[request.seat] = slot

    def _leave_early(self, seat: int) -> None:
        self.status.slots[seat] = Slot()
        self.is_closed |= seat == 0

    def _computer(self, seat: int, race: str | None) -> Slot:
        if race is None:
            roll = hashlib.blake2b(bytes([seat]), key=self.status.seed, digest_size=8).digest()
            taken = {slot.race for slot in self.status.slots}
            races = [each for each in self._content.playable if each not in taken] or self._content.playable
            race = races[int.from_bytes(roll) % len(races)]
        check_race(self._content, race)
        return Slot(name=f"Computer {seat + 1}", race=race)

    def _start(self, now_s: int) -> None:
        status = self.status
        for seat, slot in enumerate(status.slots):
            status.slots[seat] = slot if slot.name else self._computer(seat, None)
        seed = int.from_bytes(status.seed) if status.settings.seed is None else status.settings.seed
        races = [slot.race or "" for slot in status.slots]
        self.world = rules.new_world(self._content, status.settings, seed, races)
        self.work += work.NEW_MAP_WORK_PER_REGION * len(self.world.regions)
        status.state, status.deadline_s = "playing", now_s + status.turn_s
        self._sync_status(self.world, now_s)

    # In play

    def _play(self, seat: int, request: SeatedRequest, now_s: int) -> None:
        status, slot, world = self.status, self.status.slots[seat], self.world
        if world is None or status.state == "over":
            raise Refusal("This match is over.", Outcome.LATE)
        if slot.is_out:
            raise Refusal("You are out of this match.", Outcome.LATE)
        if isinstance(request, isles.Give | isles.Undo | isles.Ready):
            if request.turn > status.turn:
                raise Refusal(f"This is turn {status.turn}.")
            if request.turn < status.turn or now_s >= status.deadline_s:
                raise Refusal(f"Turn {request.turn} has ended.", Outcome.LATE)
        match request:
            case isles.Give(order=order):
                slot.orders = self._with_order(world, seat, order)
                self.events.append(seat)
            case isles.Undo(order=order):
                if order not in slot.orders:
                    raise Refusal("You have not given that order.")
                slot.orders.remove(order)
                self.events.append(seat)
            case isles.Ready(ready=ready):
                slot.is_ready = ready
            case isles.Vote(turn_s=turn_s):
                slot.vote_s = turn_s
            case isles.Resign():
                rules.resign(self._content, world, seat)
                self._sync_status(world, now_s)
            case isles.Start() | isles.SetComputer():
                raise Refusal("This match has started.", Outcome.LATE)
            case _:
                assert_never(request)
        slot.has_acted, slot.missed_turns = True, 0

    def _with_order(self, world: rules.World, seat: int, order: isles.Order) -> list[isles.Order]:
        self.work += 2 * work.of_board(world)
        try:
            return rules.add_order(self._content, world, seat, self.status.slots[seat].orders, order)
        except rules.IllegalOrder as error:
            raise Refusal(str(error), Outcome.FOREIGN if error.is_foreign else Outcome.ILLEGAL) from None

    # Time

    def timer(self, now_s: int) -> Timer:
        return Timer(self.status.deadline_s, seats.is_due(self.status, now_s), self.status.turn_s)

    def timer_payers(self) -> list[int]:
        """Nobody who is away pays for a turn that others have hurried."""
        return [slot.account for slot in seats.people(self.status) or seats.survivors(self.status)]

    def update(self, now_s: int) -> None:
        """After a pause, or once the wall clock has been set back, a turn lasts as long as it should."""
        status = self.status
        if status.is_paused and not seats.is_deserted(status):
            status.is_paused, status.deadline_s = False, now_s + status.turn_s
            self.dirty.add(STATUS)
        longest_s = PAUSE_S if status.is_paused else status.turn_s
        if status.deadline_s > now_s + longest_s + 1:
            status.deadline_s = now_s + longest_s
            self.dirty.add(STATUS)

    def on_timer(self, now_s: int) -> None:
        """Ends the turn. The next deadline counts from now, so an outage of any length costs one turn."""
        status, world = self.status, self.world
        if world is None:
            return
        if status.is_paused or not seats.survivors(status):
            rules.end_on_points(world, NOBODY_LEFT)
            self._sync_status(world, now_s)
            return
        self.work += work.of_turn(world)
        orders = {
            seat: orders_for(self._content, world, seat)
            if seats.is_computer(slot) or seats.has_stand_in(slot)
            else slot.orders
            for seat, slot in enumerate(status.slots)
            if not slot.is_out
        }
        rules.resolve(self._content, world, orders)
        turn_s = seats.next_turn_s(status)
        for slot in status.slots:
            slot.missed_turns += bool(slot.account) and not slot.has_acted
            slot.orders, slot.is_ready, slot.has_acted = [], False, False
            slot.vote_s = slot.vote_s if turn_s == status.turn_s else None
        status.turn_s, status.deadline_s = turn_s, now_s + turn_s
        self._sync_status(world, now_s)
        if not world.ending and seats.is_deserted(status):
            status.is_paused, status.deadline_s = True, now_s + PAUSE_S

    def _sync_status(self, world: rules.World, now_s: int) -> None:
        status = self.status
        for seat, slot in enumerate(status.slots):
            slot.is_out = world.is_out(seat)
        if not (world.ending or seats.survivors(status)):
            rules.end_on_points(world, NOBODY_LEFT)
        status.turn, status.idle_since_s = world.turn, now_s if world.ending else 0
        for slot in status.slots:
            slot.orders = [] if slot.is_out or world.ending else slot.orders
        if world.ending:
            status.state, status.winner, status.deadline_s = "over", world.ending.winner, 0
            status.is_paused = False
            # The whole board is in sight from here on, and these are most of what a match stores.
            for player in world.players:
                player.memory = {}
        self.dirty |= {STATUS, WORLD}
