"""Runs one command at a time on a game in this process, and adds up what it costs."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import msgpack

from loadtest.batches import routed
from loadtest.errors import InvalidRun, Violation
from loadtest.memory_shard import MemoryShard
from protocol.packing import varint
from shard.game import Game
from store.world.commits import Message

TICK_MS = 100
UNIX_S = 1_800_000_000
# Long enough for every rate limit to allow one more, and for any command to be paid for.
REST_TICKS = 310
SETTLE_LIMIT_TICKS = 600


@dataclass
class Cost:
    cpu_s: float = 0.0
    committed_bytes: int = 0
    sent_bytes: int = 0
    store_requests: int = 0
    work: int = 0


class WorstCase(NamedTuple):
    command: str
    situation: str
    measure: Callable[[], Iterator[Cost]]
    """Builds the situation, and gives the cost of one run after another."""


class CostMeter(MemoryShard[Game]):
    is_strict = False

    def __init__(self, game: Game, replies: Mapping[str, Any]) -> None:
        """`replies` is what the store would say to each script that the game asks for."""
        super().__init__(game, UNIX_S)
        self._replies = replies
        self._numbers: Counter[int] = Counter()
        self._cost = Cost()
        self._outcomes: list[int] = []

    def join(self, zone: str, message: Message) -> None:
        self.post(zone, message)
        self.unattached[message.account] = None

    def reattach(self, account: int) -> Cost:
        self._cost = Cost()
        self.game.detach(account)
        self.unattached[account] = None
        self.settle()
        return replace(self._cost)

    def run(self, account: int, command: bytes, expected: int) -> Cost:
        """From its arrival until all that it set off is done."""
        self._cost, self._outcomes = Cost(), []
        self._numbers[account] += 1
        self._tick(routed(self.routes[account], varint(self._numbers[account]) + command))
        self.settle(lambda: bool(self._outcomes))
        if self._outcomes != [expected]:
            raise InvalidRun(f"a command ended with {self._outcomes}, and not with {expected}")
        return replace(self._cost)

    def rest(self) -> None:
        for _ in range(REST_TICKS):
            self._tick()

    def settle(self, is_done: Callable[[], bool] = lambda: True) -> None:
        for _ in range(SETTLE_LIMIT_TICKS):
            if not self._tick() and is_done() and not self.unattached and not any(self.inboxes.values()):
                self._tick()  # GREED charges for a tick's records in the next.
                return
        raise InvalidRun("the game never came to rest")

    def _tick(self, commands: bytes = b"") -> bool:
        """Returns whether it asked the store anything."""
        cost, started_s = self._cost, time.thread_time()
        try:
            output, frames = self.step(commands)
        except Violation as error:
            raise InvalidRun(str(error)) from error
        for each in output.requests:
            each.on_answer(self._replies.get(each.request.name))
        cost.cpu_s += time.thread_time() - started_s
        cost.sent_bytes += len(frames)
        cost.store_requests += len(output.requests)
        cost.work += output.stats.work
        self._outcomes += output.stats.outcomes.elements()
        if filled := [each for each in vars(output.changes).values() if each]:
            cost.committed_bytes += len(msgpack.packb(filled, default=vars))
        self.commit(output)
        if self.quarantined:
            raise InvalidRun(f"something was quarantined: {self.quarantined[0].reason}")
        return bool(output.requests)
