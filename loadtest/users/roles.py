"""What all kinds of user share, and those who only walk, stand or come and go."""

import random
import time
from collections import deque
from itertools import takewhile
from typing import Any, ClassVar, Generic, TypeVar

from clients.python_bot import ClientCore, EventKind, GameEvent, Outcome, notices
from clients.python_bot.actions import DirectionName
from clients.python_bot.session import SessionCore, Turn
from loadtest.users.movement import Navigator
from loadtest.users.session import Core, TimedSession
from protocol.greed import Verb
from protocol.greed.notices import Notice

T = TypeVar("T")

Pause = tuple[float, float]
"""The shortest and the longest time to think, in seconds."""

STEP: Pause = 0.8, 2.4
CHOICE: Pause = 1.0, 3.0
IDLE: Pause = 4.0, 10.0


class Role(Generic[Core]):
    """What a user does during one login. A role without a kind only counts, for a tester's own tasks."""

    KIND: ClassVar[str] = ""
    CORE: ClassVar[type[SessionCore]]

    def __init__(self, session: TimedSession[Core], rng: random.Random) -> None:
        self.session = session
        self.core = session.core
        self.counts = session.recorder.counts
        self.rng = rng
        self.wants_to_leave = False

    def step(self) -> Pause:
        """Do the next thing, if any."""
        return IDLE

    def count_events(self) -> None:
        """Count what has happened since the last call."""
        for turn in self.session.confirmed:
            self.counts["commands"] += 1
            self._count_command(turn)
        self.session.confirmed.clear()

    def _count_command(self, turn: Turn) -> None:
        pass

    def forget_events(self) -> None:
        """Free what has been counted. A tester's own tasks may still want it."""

    def before_logout(self) -> None:
        """The last thing before logging out."""


AnyRole = Role[Any]


def name_prefix(kind: str) -> str:
    return f"swarm-{kind}-"


def _after(last: T | None, items: deque[T]) -> list[T]:
    """Newest first. Items leave from the left, so if `last` is gone then all are newer."""
    return list(takewhile(lambda each: each is not last, reversed(items)))


class GreedRole(Role[ClientCore]):
    CORE = ClientCore

    def __init__(self, session: TimedSession[ClientCore], rng: random.Random) -> None:
        super().__init__(session, rng)
        self.view = self.core.view
        self.navigator = Navigator(rng)
        self._deaths = self.view.me.deaths
        self._last_event: GameEvent | None = None
        self._last_notice: Notice | None = None

    def count_events(self) -> None:
        super().count_events()
        me, counts = self.view.me, self.counts
        events, news = (
            _after(self._last_event, self.core.events),
            _after(self._last_notice, self.core.notices),
        )
        for kind, source, _, _ in events:
            if source is not None and (source.id == me.id or source.owner == me.id):
                if kind == EventKind.HIT:
                    counts["blows"] += 1
                elif kind == EventKind.DESTROYED:
                    counts["kills"] += 1
        for notice in news:
            # Both sides hear of it, and one counts it.
            if isinstance(notice, notices.Trade) and notice.state == "done" and me.id < notice.partner:
                counts["trades"] += 1
        self._last_event = events[0] if events else self._last_event
        self._last_notice = news[0] if news else self._last_notice
        if me.deaths > self._deaths:
            counts["deaths"] += me.deaths - self._deaths
            self._deaths = me.deaths
            self.navigator.veer()

    def _count_command(self, turn: Turn) -> None:
        if turn.outcome in (Outcome.MOVED, Outcome.SLIPPED):
            self.counts["steps"] += 1
        elif turn.outcome == Outcome.BLOCKED:
            self.counts["blocked steps"] += 1
        elif turn.outcome == Outcome.DONE and turn.verb in (Verb.BUY, Verb.SELL):
            self.counts["deals"] += 1

    def forget_events(self) -> None:
        self.core.events.clear()
        self.core.notices.clear()

    def move(self, direction: DirectionName | None, action: str = "move") -> Pause:
        """With nowhere to go, it waits a turn."""
        if direction is None:
            self.session.act("wait", self.core.wait())
        else:
            self.session.act(action, self.core.move(direction))
        return STEP

    def is_safe_at(self, x: int, y: int) -> bool:
        tile = self.view.tile(x, y)
        return tile is not None and tile.safe

    @property
    def is_in_village(self) -> bool:
        return self.is_safe_at(self.view.me.x, self.view.me.y)


class Explorer(GreedRole):
    """Walks away from where it starts, into land that nobody has loaded, until something kills it."""

    KIND = "explorer"

    def step(self) -> Pause:
        if self.rng.random() < 0.01:
            self.session.act("say", self.core.say("Anyone been out this way?"))
            return IDLE
        return self.move(self.navigator.roam(self.view))


class Idler(GreedRole):
    """Strolls out of the crowd, then watches. Now and then it looks at the leaderboard."""

    KIND = "idler"

    def __init__(self, session: TimedSession[ClientCore], rng: random.Random) -> None:
        super().__init__(session, rng)
        self._steps_left = rng.randrange(20, 70) if self.is_in_village else 1

    def step(self) -> Pause:
        if self._steps_left:
            self._steps_left -= 1
            return self.move(self.navigator.roam(self.view))
        if self.rng.random() < 0.05:
            self.session.act("leaderboard", self.core.ask_leaderboard())
        return IDLE


class Returner(GreedRole):
    """Walks on a bad network: it loses its connection, between commands or in one, and logs out and in."""

    KIND = "returner"
    DISCONNECT_CHANCE = 0.04

    def step(self) -> Pause:
        direction = self.navigator.roam(self.view)
        if self.rng.random() >= self.DISCONNECT_CHANCE:
            return self.move(direction)
        match self.rng.randrange(3):
            case 0:
                self.session.cut()
                self.session.expect("resume", lambda: self.core.attached, time.monotonic())
            case 1:
                turn = self.core.move(direction) if direction else self.core.wait()
                self.session.act("move and resume", turn, cut=True)
            case _:
                self.wants_to_leave = True
                return STEP
        self.counts["reconnections"] += 1
        return STEP
