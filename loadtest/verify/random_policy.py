"""Random play that uses every action, mostly sensibly, while keeping near one spot."""

import random
from collections import Counter, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import permutations
from typing import TypeVar

from clients.python_bot import Entity, Kind, Outcome, Rank, Thing, View, notices
from clients.python_bot.actions import DirectionName
from clients.python_bot.navigation import DIRECTIONS
from clients.python_bot.pilots.commands import Command, do
from loadtest.verify.holding_policy import choose_at_flags
from protocol.greed import Verb
from protocol.view import OFFSETS

T = TypeVar("T")

REPLY_CHANCE = 0.7
ACTION_CHANCE = 0.45
NOVELTY_CHANCE = 0.15
VISIT_CHANCE = 0.12
VISIT_STEPS = 16
VISIT_CHOICES = 3
RANDOM_STEP_CHANCE = 0.35
SIDESTEP_CHANCE = 0.15
CHASE_RADIUS = 4
CODE_DASHES = 3
ODD_NUMBERS = (0, 1, 2, 2**31, 2**53 + 1, 2**64 - 1)
ODD_TEXTS = (b"", b"\n", b"\xff", b"nobody", b"nobody\nhello")


class _NothingToChoose(Exception):
    pass


def with_cargo(things: Iterable[Thing]) -> list[Thing]:
    return [each for thing in things for each in (thing, *with_cargo(thing.cargo))]


def _choose_direction(view: View, spot: tuple[int, int], rng: random.Random) -> DirectionName:
    """It keeps a bot crossing and fighting around one spot."""
    me = view.me
    if rng.random() < RANDOM_STEP_CHANCE:
        return rng.choice(DIRECTIONS)
    prey = [
        (abs(each.x - me.x) + abs(each.y - me.y), each.x, each.y)
        for each in view.entities.values()
        if each.kind in (Kind.HOSTILE, Kind.LOOT)
    ]
    distance, x, y = min(prey, default=(CHASE_RADIUS + 1, 0, 0))
    if distance > CHASE_RADIUS:
        x, y = spot
    return _direction_to(me, x, y)


def _direction_to(me: Entity, x: int, y: int) -> DirectionName:
    if abs(x - me.x) > abs(y - me.y):
        return "east" if x > me.x else "west"
    return "south" if y > me.y else "north"


def _deed_of(banner: notices.Banner) -> str | None:
    if banner.kind == "contract":
        return "finish_contract" if "finished" in banner.text else "take_contract"
    if banner.kind == "carrier":
        return "see_carrier_fall" if "fallen" in banner.text else "see_carrier"
    return "claim" if banner.kind == "holding" else None


def _direction_round(view: View, goal: Entity, rng: random.Random) -> DirectionName:
    """Now and then it steps aside, since something may be in the way."""
    return (
        rng.choice(DIRECTIONS) if rng.random() < SIDESTEP_CHANCE else _direction_to(view.me, goal.x, goal.y)
    )


class RandomPolicy:
    def __init__(self, rng: random.Random) -> None:
        self.succeeded: Counter[str] = Counter()
        """By verb; and what has no verb of its own, such as a completed trade or a claim."""
        self._rng = rng
        self._view = View()
        self._acceptance: Command | None = None
        # The view forgets these at the next step, which has often been sent already.
        self._open_menu: notices.Dialogue | notices.Shop | None = None
        self._visited = self._visit_steps = 0
        self._actions: dict[Callable[[], Command], int] = {
            self._deploy: 14,
            self._use_an_item: 5,
            self._rearrange: 6,
            self._merge: 4,
            self._look_around: 2,
            self._command_the_army: 12,
            self._ask_to_trade: 7,
            self._chat: 5,
            self._random_command: 2,
        }

    def choose(self, view: View, received: deque[notices.Notice], spot: tuple[int, int]) -> Command:
        """Takes all of `received`."""
        self._view, rng = view, self._rng
        while received:
            if isinstance(notice := received.popleft(), notices.Invitation):
                self._acceptance = do.join_party(notice.name)
            elif isinstance(notice, notices.ClanInvitation):
                self._acceptance = do.join_clan(notice.name)
            elif isinstance(notice, notices.InvitationCode):
                self._acceptance = do.say(notice.code)
            elif isinstance(notice, notices.Chat) and notice.text.count("-") == CODE_DASHES:
                self._acceptance = do.accept_invitation(notice.text)
            elif isinstance(notice, notices.Dialogue | notices.Shop):
                self._open_menu = notice
            elif isinstance(notice, notices.Trade) and notice.state == "done":
                self.succeeded["complete_trade"] += 1
            elif isinstance(notice, notices.Banner) and (deed := _deed_of(notice)):
                self.succeeded[deed] += 1
        if isinstance(at_flag := choose_at_flags(view, spot, self.succeeded, rng), Entity):
            return do.move(_direction_round(view, at_flag, rng))
        if at_flag:
            return at_flag
        options = [self._reply] if rng.random() < REPLY_CHANCE else []
        if rng.random() < NOVELTY_CHANCE:
            options.append(self._try_something_new)
        if rng.random() < ACTION_CHANCE:
            options += rng.choices(list(self._actions), list(self._actions.values()), k=2)
        for option in options:
            try:
                return option()
            except _NothingToChoose:
                continue
        return self._walk(spot)

    def note(self, verb: Verb, outcome: int) -> None:
        if outcome < Outcome.QUEUE_FULL:
            self.succeeded["collect" if outcome == Outcome.COLLECTED else verb.name.lower()] += 1

    # What there is to choose from

    def _any(self, options: Iterable[T]) -> T:
        if not (listed := list(options)):
            raise _NothingToChoose
        return self._rng.choice(listed)

    def _one_of(self, *options: Callable[[], Command]) -> Command:
        return self._rng.choice(options)()

    def _seen(self, *kinds: Kind) -> list[Entity]:
        return [
            each for each in self._view.entities.values() if each.kind in kinds and each is not self._view.me
        ]

    def _things(self) -> list[Thing]:
        return [*self._view.slots, *self._view.inventory]

    def _units(self) -> list[Thing]:
        return [thing for thing in with_cargo(self._things()) if thing.base]

    def _allies(self) -> list[Entity]:
        return [each for each in self._seen(Kind.ALLY) if each.owner == self._view.me.id]

    def _any_piece(self) -> int:
        """The id of the mech, or of one of its units."""
        pieces: list[Entity | Thing] = [self._view.me, *self._units(), *self._allies()]
        return self._any(pieces).id

    def _any_name(self) -> str:
        return self._any(self._seen(Kind.MECH)).name

    def _steps_to(self, entity: Entity) -> int:
        return abs(entity.x - self._view.me.x) + abs(entity.y - self._view.me.y)

    def _is_safe(self, entity: Entity) -> bool:
        return (tile := self._view.tile(entity.x, entity.y)) is not None and tile.safe

    # Actions

    def _walk(self, spot: tuple[int, int]) -> Command:
        view, rng = self._view, self._rng
        if not self._visit_steps and rng.random() < VISIT_CHANCE * (1 + 3 * self._is_safe(view.me)):
            triggers = sorted(self._seen(Kind.TRIGGER), key=self._steps_to)
            places = [*triggers[:VISIT_CHOICES], *self._allies() * 3]
            self._visited, self._visit_steps = (rng.choice(places).id, VISIT_STEPS) if places else (0, 0)
        if (goal := view.entities.get(self._visited)) is None or not self._visit_steps:
            self._visit_steps = 0
            return do.wait() if rng.random() < 0.05 else do.move(_choose_direction(view, spot, rng))
        if self._steps_to(goal) == 1:
            self._visit_steps = 0
        else:
            self._visit_steps -= 1
            if rng.random() < SIDESTEP_CHANCE:
                return do.move(rng.choice(DIRECTIONS))
        return do.move(_direction_to(view.me, goal.x, goal.y))

    def _try_something_new(self) -> Command:
        """Some actions are possible only for moments, and a short run would often miss them."""
        commands = []
        for action in self._actions:
            if action != self._random_command:
                with suppress(_NothingToChoose):
                    commands.append(action())
        return self._any(each for each in commands if not self.succeeded[each.verb.name.lower()])

    def _reply(self) -> Command:
        view = self._view
        if acceptance := self._acceptance:
            self._acceptance = None
            return acceptance
        menu, self._open_menu = self._open_menu, None
        # A board's menu never ends by itself.
        if isinstance(menu, notices.Dialogue) and self._rng.random() < REPLY_CHANCE:
            return do.answer(self._any(range(len(menu.choices))))
        if isinstance(shop := menu, notices.Shop) and self._rng.random() < REPLY_CHANCE:
            affordable = [ware.thing for ware in shop.wares if ware.price <= view.me.credits]
            return self._one_of(
                lambda: do.buy(shop, self._any(affordable)), lambda: do.sell(shop, self._any(self._things()))
            )
        if view.trade:
            return self._go_on_trading(view.trade)
        raise _NothingToChoose

    def _go_on_trading(self, trade: notices.Trade) -> Command:
        roll = self._rng.random()
        if roll < 0.08:
            return do.cancel_trade()
        if trade.state == "asked":
            return do.trade(trade.partner)
        if trade.state != "open" or trade.mine.confirmed:
            raise _NothingToChoose
        if trade.revision > 1 and roll < 0.85:
            return do.confirm_trade(trade.revision)
        return self._one_of(
            lambda: do.offer(self._any(self._things())),
            lambda: do.offer_credits(self._rng.randint(0, self._view.me.credits // 4)),
            lambda: do.withdraw(self._any(trade.mine.things)),
        )

    def _ask_to_trade(self) -> Command:
        if self._view.trade or not self._is_safe(self._view.me):
            raise _NothingToChoose
        return do.trade(self._any(filter(self._is_safe, self._seen(Kind.MECH))))

    def _deploy(self) -> Command:
        me, (dx, dy) = self._view.me, self._rng.choice(OFFSETS)
        steps = self._rng.randint(1, max(1, me.reach))
        thing = self._any([*self._view.slots, *[each for each in self._view.slots if each.base] * 3])
        return do.deploy(thing, max(0, me.x + dx * steps), max(0, me.y + dy * steps))

    def _use_an_item(self) -> Command:
        item = self._any(thing for thing in self._view.slots if thing.item)
        return self._one_of(
            lambda: do.use(item),
            lambda: do.give(item, self._any_piece()),
            lambda: do.give_anyway(item, self._any_piece()),
        )

    def _merge(self) -> Command:
        pairs = permutations(self._units(), 2)
        class_of = {each.id: self._view.content("bases", each.base)["class"] for each in self._units()}
        return do.merge(*self._any(pair for pair in pairs if class_of[pair[0].id] == class_of[pair[1].id]))

    def _rearrange(self) -> Command:
        return self._one_of(
            lambda: do.stow(self._any(self._view.slots)),
            lambda: do.swap_turrets(self._any(self._units()), self._any_piece()),
            lambda: do.move_shots(self._any_piece(), self._any_piece(), self._rng.randint(1, 20)),
            lambda: do.load(self._any(with_cargo(self._things())), self._any_piece()),
        )

    def _look_around(self) -> Command:
        foes = self._seen(Kind.HOSTILE, Kind.MECH)
        return self._one_of(
            lambda: do.target(self._any([None, *foes])),
            lambda: do.inspect(self._any([self._any_piece(), *(each.id for each in foes[:2])])),
        )

    def _command_the_army(self) -> Command:
        me, foes = self._view.me, self._seen(Kind.HOSTILE, Kind.MECH)
        return self._one_of(
            lambda: do.order_attack(self._any(self._allies()), self._any(foes)),
            lambda: do.order_step(self._any(self._allies()), self._any(DIRECTIONS)),
            lambda: do.order_go(self._any(self._allies()), me.x + 2, me.y + 2),
            lambda: do.order_hold(self._any(self._allies())),
            lambda: do.disband(self._any(self._view.army)),
            do.recall,
        )

    def _chat(self) -> Command:
        view = self._view
        if view.clan.name and self._rng.random() < 0.6:
            return self._tend_the_clan()
        if view.party and self._rng.random() < 0.4:
            return self._one_of(lambda: do.tell_party("Over here."), do.leave_party)
        return self._one_of(
            lambda: do.say("Hello."),
            lambda: do.whisper(self._any_name(), "Psst."),
            lambda: do.unignore(view.ignored[0]) if view.ignored else do.ignore(self._any_name()),
            lambda: do.report(self._any_name(), "Too good."),
            lambda: do.invite(self._any_name()),
            lambda: do.invite(self._any_name()),
            do.ask_leaderboard,
            lambda: self._one_of(do.explore, do.ask_map, do.ask_season, lambda: do.remember("hints", "all")),
            self._socialise,
            self._socialise,
        )

    def _socialise(self) -> Command:
        name, number = self._any_name(), self._rng.randrange(100)
        if self._rng.random() < 0.5:
            return do.found_clan(f"Clan {number}", f"C{number}", number)
        return self._any(
            [do.tell_world("Hi."), do.ask_online(), do.make_invitation(), do.remove_from_party(name)]
        )

    def _tend_the_clan(self) -> Command:
        name = self._any_name()
        commands = [do.remove_from_clan(name), do.set_rank(name, self._any(Rank)), do.leave_clan()]
        return self._any(
            [*commands, *[do.invite_to_clan(name)] * 3, do.tell_clan("Over here."), do.ask_clan()]
        )

    def _random_command(self) -> Command:
        """Well formed, and aimed at anything."""
        verb = self._any(verb for verb in Verb if verb != Verb.MOVE)
        count, has_text = len(verb.arguments), verb.has_text
        numbers = [*ODD_NUMBERS, *self._view.entities, *(each.id for each in with_cargo(self._things()))]
        return Command(verb, tuple(self._rng.choices(numbers, k=count)), self._any(ODD_TEXTS) * has_text)
