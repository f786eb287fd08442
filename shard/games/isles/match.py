"""One match: what its players may ask, and how a turn ends. A request that is refused changes nothing."""

import hashlib
from typing import Self, assert_never

from protocol import isles
from protocol.isles import KEPT_CHAT, Line, Outcome
from shard.games.isles import rules, seating, work
from shard.games.isles.computer import orders_for
from shard.games.isles.content import Content
from shard.games.isles.records import CHAT, TABLE, WORLD, Chair, ChatLog, Founding, Guest, Table
from shard.games.isles.refusals import Refusal, check_newcomer, check_race, check_text, illegal
from store.accounts.admin_actions import tell_of_mute

# No player can take this name.
DELETED = "(deleted)"
NOBODY_LEFT = "No person was left in the match"

SeatedRequest = (
    isles.SetComputer | isles.Start | isles.Give | isles.Undo | isles.Ready | isles.Vote | isles.Resign
)


class Match:
    def __init__(self, content: Content, table: Table, chat: ChatLog, world: rules.World | None) -> None:
        self._content = content
        self.table = table
        self.chat = chat
        self.world = world
        self.unsaved: set[int] = set()
        self.new_lines: list[Line] = []
        self.replanned: set[int] = set()
        """The seats whose orders have changed in this tick."""
        self.is_called_off = False
        self.work = 0
        """Done, and not yet charged to anyone."""

    @classmethod
    def found(cls, content: Content, match_id: str, founding: Founding, host: Guest, now_s: int) -> Self:
        request = founding.request
        chairs = [Chair() for _ in range(request.settings.seats)]
        chairs[0] = Chair(account=host.account, name=host.name, race=request.race)
        table = Table(
            id=match_id,
            title=request.title,
            settings=request.settings,
            seed=founding.seed,
            chairs=chairs,
            turn_s=request.settings.turn_s,
            idle_since_s=now_s,
        )
        match = cls(content, table, ChatLog(), None)
        match.unsaved.add(TABLE)
        return match

    def handle(self, guest: Guest, request: isles.Sit | isles.Say | SeatedRequest, now_s: int) -> None:
        seat = seating.seat_of(self.table, guest.account)
        if isinstance(request, isles.Sit):
            self._sit(guest, seat, request.race)
        elif seat is None:
            raise Refusal(Outcome.FOREIGN, "You have no seat in this match.")
        elif isinstance(request, isles.Say):
            self._say(guest, request.text, now_s)
            return
        elif self.table.state == "waiting":
            self._prepare(seat, request, now_s)
        else:
            self._play(seat, request, now_s)
        self.unsaved.add(TABLE)

    def welcome_back(self, account: int) -> None:
        seat = seating.seat_of(self.table, account)
        if seat is not None and seating.has_stand_in(self.table.chairs[seat]):
            self.table.chairs[seat].missed_turns = 0
            self.unsaved.add(TABLE)

    def vacate(self, account: int, now_s: int) -> None:
        """A deleted account resigns, and its name and lines go."""
        table = self.table
        if (seat := seating.seat_of(table, account)) is None:
            return
        chair = table.chairs[seat]
        self.chat.lines = [line for line in self.chat.lines if line.name != chair.name]
        self.unsaved |= {TABLE, CHAT}
        if table.state == "waiting":
            self._leave_early(seat)
            return
        chair.account, chair.name = 0, DELETED
        if table.state == "playing" and self.world is not None:
            rules.resign(self._content, self.world, seat)
            self._take_stock(self.world, now_s)
        self._go_if_forgotten()

    def forget(self, account: int) -> None:
        if self.table.state == "over" and (seat := seating.seat_of(self.table, account)) is not None:
            self.table.chairs[seat].has_forgotten = True
            self.unsaved.add(TABLE)
            self._go_if_forgotten()

    def _go_if_forgotten(self) -> None:
        """A match is kept only while some account's lobby has it, which bounds what each can store."""
        self.is_called_off |= all(chair.has_forgotten for chair in self.table.chairs if chair.account)

    def expire(self, before_s: int) -> None:
        self.is_called_off |= 0 < self.table.idle_since_s <= before_s

    def _say(self, guest: Guest, text: str, now_s: int) -> None:
        if guest.muted_until_s > now_s:
            raise Refusal(Outcome.MUTED, tell_of_mute(guest.muted_until_s, now_s))
        check_text(text)
        self.new_lines.append(Line(name=guest.name, text=text))
        self.chat.lines = [*self.chat.lines, self.new_lines[-1]][-KEPT_CHAT:]
        self.unsaved.add(CHAT)

    # Before the start

    def _sit(self, guest: Guest, seat: int | None, race: str) -> None:
        chairs = self.table.chairs
        if self.table.state != "waiting":
            raise Refusal(Outcome.LATE, "This match has started.")
        if seat is None:
            check_newcomer(self._content, guest, race)
            seat = next((seat for seat, chair in enumerate(chairs) if chair.name is None), None)
            if seat is None:
                raise illegal("Every seat is taken.")
            guest.matches.append(self.table.id)
        check_race(self._content, race)
        chairs[seat] = Chair(account=guest.account, name=guest.name, race=race)

    def _prepare(self, seat: int, request: SeatedRequest, now_s: int) -> None:
        if isinstance(request, isles.Resign):
            self._leave_early(seat)
        elif not isinstance(request, isles.SetComputer | isles.Start):
            raise illegal("This match has not started.")
        elif seat != 0:
            raise Refusal(Outcome.FOREIGN, "Only the host can do that.")
        elif isinstance(request, isles.Start):
            self._start(now_s)
        elif request.seat >= len(self.table.chairs) or self.table.chairs[request.seat].account:
            raise illegal("That seat is not free.")
        else:
            chair = self._computer(request.seat, request.race) if request.seated else Chair()
            self.table.chairs[request.seat] = chair

    def _leave_early(self, seat: int) -> None:
        self.table.chairs[seat] = Chair()
        self.is_called_off |= seat == 0

    def _computer(self, seat: int, race: str | None) -> Chair:
        if race is None:
            roll = hashlib.blake2b(bytes([seat]), key=self.table.seed, digest_size=8).digest()
            taken = {chair.race for chair in self.table.chairs}
            races = [each for each in self._content.playable if each not in taken] or self._content.playable
            race = races[int.from_bytes(roll) % len(races)]
        check_race(self._content, race)
        return Chair(name=f"Computer {seat + 1}", race=race)

    def _start(self, now_s: int) -> None:
        table = self.table
        for seat, chair in enumerate(table.chairs):
            table.chairs[seat] = chair if chair.name else self._computer(seat, None)
        seed = int.from_bytes(table.seed) if table.settings.seed is None else table.settings.seed
        races = [chair.race or "" for chair in table.chairs]
        self.world = rules.new_world(self._content, table.settings, seed, races)
        self.work += work.NEW_MAP_WORK_PER_REGION * len(self.world.regions)
        table.state, table.deadline_s = "playing", now_s + table.turn_s
        self._take_stock(self.world, now_s)

    # In play

    def _play(self, seat: int, request: SeatedRequest, now_s: int) -> None:
        table, chair, world = self.table, self.table.chairs[seat], self.world
        if world is None or table.state == "over":
            raise Refusal(Outcome.LATE, "This match is over.")
        if chair.is_out:
            raise Refusal(Outcome.LATE, "You are out of this match.")
        if isinstance(request, isles.Give | isles.Undo | isles.Ready):
            if request.turn > table.turn:
                raise illegal(f"This is turn {table.turn}.")
            if request.turn < table.turn or now_s >= table.deadline_s:
                raise Refusal(Outcome.LATE, f"Turn {request.turn} has ended.")
        match request:
            case isles.Give(order=order):
                chair.orders = self._with_order(world, seat, order)
                self.replanned.add(seat)
            case isles.Undo(order=order):
                if order not in chair.orders:
                    raise illegal("You have not given that order.")
                chair.orders.remove(order)
                self.replanned.add(seat)
            case isles.Ready(ready=ready):
                chair.is_ready = ready
            case isles.Vote(turn_s=turn_s):
                chair.vote_s = turn_s
            case isles.Resign():
                rules.resign(self._content, world, seat)
                self._take_stock(world, now_s)
            case isles.Start() | isles.SetComputer():
                raise Refusal(Outcome.LATE, "This match has started.")
            case _:
                assert_never(request)
        chair.has_acted, chair.missed_turns = True, 0

    def _with_order(self, world: rules.World, seat: int, order: isles.Order) -> list[isles.Order]:
        self.work += 2 * work.of_board(world)
        try:
            return rules.add_order(self._content, world, seat, self.table.chairs[seat].orders, order)
        except rules.IllegalOrder as error:
            raise Refusal(Outcome.FOREIGN if error.is_foreign else Outcome.ILLEGAL, str(error)) from None

    def mind_the_clock(self, now_s: int) -> None:
        """After a pause, or once the wall clock has been set back, a turn lasts as long as it should."""
        table = self.table
        if table.is_paused and not seating.is_deserted(table):
            table.is_paused, table.deadline_s = False, now_s + table.turn_s
            self.unsaved.add(TABLE)
        longest_s = seating.PAUSE_S if table.is_paused else table.turn_s
        if table.deadline_s > now_s + longest_s + 1:
            table.deadline_s = now_s + longest_s
            self.unsaved.add(TABLE)

    def end_turn(self, now_s: int) -> None:
        """The next deadline counts from now, so an outage costs one turn however long it was."""
        table, world = self.table, self.world
        if world is None:
            return
        if table.is_paused or not seating.survivors(table):
            rules.end_on_points(world, NOBODY_LEFT)
            self._take_stock(world, now_s)
            return
        self.work += work.of_turn(world)
        orders = {
            seat: orders_for(self._content, world, seat)
            if seating.is_computer(chair) or seating.has_stand_in(chair)
            else chair.orders
            for seat, chair in enumerate(table.chairs)
            if not chair.is_out
        }
        rules.resolve(self._content, world, orders)
        turn_s = seating.next_turn_s(table)
        for chair in table.chairs:
            chair.missed_turns += bool(chair.account) and not chair.has_acted
            chair.orders, chair.is_ready, chair.has_acted = [], False, False
            chair.vote_s = chair.vote_s if turn_s == table.turn_s else None
        table.turn_s, table.deadline_s = turn_s, now_s + turn_s
        self._take_stock(world, now_s)
        if not world.ending and seating.is_deserted(table):
            table.is_paused, table.deadline_s = True, now_s + seating.PAUSE_S

    def _take_stock(self, world: rules.World, now_s: int) -> None:
        table = self.table
        for seat, chair in enumerate(table.chairs):
            chair.is_out = world.is_out(seat)
        if not (world.ending or seating.survivors(table)):
            rules.end_on_points(world, NOBODY_LEFT)
        table.turn, table.idle_since_s = world.turn, now_s if world.ending else 0
        for chair in table.chairs:
            chair.orders = [] if chair.is_out or world.ending else chair.orders
        if world.ending:
            table.state, table.winner, table.deadline_s = "over", world.ending.winner, 0
            table.is_paused = False
            # The whole board is in sight from here on, and these are most of what a match stores.
            for player in world.players:
                player.memory = {}
        self.unsaved |= {TABLE, WORLD}
