"""Runs a game as the shard's loop does, with dictionaries for a store, and adds up what that costs."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import msgpack

from loadtest.errors import InvalidRun
from protocol.packing import varint
from shard.games.greed.game import Greed
from shard.games.isles.game import Isles
from shard.tick_output import TickOutput
from store.world.commits import Message
from store.world.journals import SavedZone
from store.world.tick_input import ZoneUpdate

LINK = 0
TICK_MS = 100
UNIX_S = 1_800_000_000
# Long enough for every rate limit to allow one more, and for any command to be paid for.
REST_TICKS = 310
PATIENCE_TICKS = 600
NOTHING_SAVED = SavedZone(None, 0, 0, {})


@dataclass
class Cost:
    cpu_s: float = 0.0
    committed_bytes: int = 0
    sent_bytes: int = 0
    store_requests: int = 0
    work: int = 0


class Case(NamedTuple):
    command: str
    situation: str
    measure: Callable[[], Iterator[Cost]]
    """Builds the situation, and gives the cost of one run after another."""


class Host:
    def __init__(self, game: Greed | Isles, answers: Mapping[str, Any]) -> None:
        """`answers` is what the store would say to each script that the game asks for."""
        self.game = game
        self.unix_s = UNIX_S
        self.inboxes: defaultdict[str, list[Message]] = defaultdict(list)
        self.parts: defaultdict[str, dict[int, bytes]] = defaultdict(dict)
        self._answers = answers
        self._zones: set[str] = set()
        self._zone_of: dict[int, str] = {}
        self._routes: dict[int, int] = {}
        self._numbers: Counter[int] = Counter()
        self._unattached: dict[int, None] = {}
        self._attachments = 0
        self._cost = Cost()
        self._outcomes: list[int] = []

    def join(self, zone: str, message: Message) -> None:
        self.inboxes[zone].append(message)
        self._unattached[message.account] = None

    def reattach(self, account: int) -> Cost:
        self._cost = Cost()
        self.game.detach(account)
        self._unattached[account] = None
        self.settle()
        return replace(self._cost)

    def run(self, account: int, command: bytes, expected: int) -> Cost:
        """From its arrival until all that it set off is done."""
        self._cost, self._outcomes = Cost(), []
        self._numbers[account] += 1
        payload = varint(self._numbers[account]) + command
        self.tick(varint(self._routes[account]) + varint(len(payload)) + payload)
        self.settle(lambda: bool(self._outcomes))
        if self._outcomes != [expected]:
            raise InvalidRun(f"a command ended with {self._outcomes}, and not with {expected}")
        return replace(self._cost)

    def rest(self) -> None:
        for _ in range(REST_TICKS):
            self.tick()

    def settle(self, is_done: Callable[[], bool] = lambda: True) -> None:
        for _ in range(PATIENCE_TICKS):
            if not self.tick() and is_done() and not self._unattached and not any(self.inboxes.values()):
                self.tick()  # GREED charges for a tick's records in the next.
                return
        raise InvalidRun("the game never came to rest")

    def tick(self, commands: bytes = b"") -> bool:
        """Returns whether it asked the store anything."""
        game, cost, started_s = self.game, self._cost, time.thread_time()
        if game.receive(LINK, commands):
            raise InvalidRun("a command broke the protocol")
        self._feed()
        self._attach()
        step = game.step()
        cost.sent_bytes += len(game.take_frames(LINK))
        for errand in step.requests:
            errand.on_answer(self._answers.get(errand.request.name))
        cost.cpu_s += time.thread_time() - started_s
        cost.store_requests += len(step.requests)
        cost.work += step.stats.work
        self._outcomes += step.stats.outcomes.elements()
        self._commit(step)
        return bool(step.requests)

    def _feed(self) -> None:
        game = self.game
        for zone in [zone for zone, inbox in self.inboxes.items() if inbox and zone not in self._zones]:
            self._zones.add(zone)
            game.open_zone(zone, NOTHING_SAVED, self.parts[zone])
        if streaming := game.streaming:
            for zone, parts in streaming.take_wanted().items():
                streaming.load_parts(zone, dict.fromkeys(parts))
            while streaming.do_background_work():
                pass
        game.begin_tick(self.unix_s)
        if streaming:
            wanted = streaming.subscriptions().items()
            streaming.apply_updates(
                {zone: ZoneUpdate(None, NOTHING_SAVED, dict.fromkeys(each.parts)) for zone, each in wanted}
            )
        for zone, inbox in self.inboxes.items():
            if inbox:
                del inbox[: game.deliver(zone, inbox)]

    def _attach(self) -> None:
        for account in list(self._unattached):
            self._attachments += 1
            if self.game.attach(account, LINK, self._attachments, self._attachments, False):
                self._routes[account] = self._attachments
                del self._unattached[account]

    def _commit(self, step: TickOutput) -> None:
        changes = step.changes
        if changes.set_aside:
            raise InvalidRun(f"something was set aside: {changes.set_aside[0].reason}")
        if changes:
            filled = [each for each in vars(changes).values() if each]
            self._cost.committed_bytes += len(msgpack.packb(filled, default=vars))
        for zone, message in changes.messages:
            self.inboxes[zone].append(message)
        self._zone_of |= {account: location.zone for account, location in changes.locations.items()}
        for account, body, _ in changes.letters:
            if account in self._zone_of:
                self.inboxes[self._zone_of[account]].append(Message(account, body))
        self._unattached |= {account: None for account, is_here in step.present.items() if not is_here}
