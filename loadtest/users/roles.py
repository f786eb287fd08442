"""What all kinds of user share, and those who only walk, stand or come and go."""

import random
import time
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic

from clients.python_bot import ClientCore, EventKind, Outcome, notices
from clients.python_bot.actions import DirectionName
from clients.python_bot.session import SessionCore
from loadtest.users.movement import Navigator
from loadtest.users.session import Core, TimedSession

Pause = tuple[float, float]
"""The shortest and the longest time to think, in seconds. The longest is below the keepalive's period."""

STEP: Pause = 0.8, 2.4
CHOICE: Pause = 1.0, 3.0
IDLE: Pause = 4.0, 10.0


class Role(ABC, Generic[Core]):
    """What a user does during one login."""

    KIND: ClassVar[str]
    CORE: ClassVar[type[SessionCore]]

    def __init__(self, session: TimedSession[Core], rng: random.Random) -> None:
        self.session = session
        self.core = session.core
        self.counts = session.recorder.counts
        self.rng = rng
        self.wants_to_leave = False

    @abstractmethod
    def step(self) -> Pause:
        """Do the next thing, if any."""

    def count_events(self) -> None:
        """Count what has happened since the last step."""

    def before_logout(self) -> None:
        """The last thing before logging out."""


AnyRole = Role[Any]


def name_prefix(kind: str) -> str:
    return f"swarm-{kind}-"


class GreedRole(Role[ClientCore]):
    CORE = ClientCore

    def __init__(self, session: TimedSession[ClientCore], rng: random.Random) -> None:
        super().__init__(session, rng)
        self.view = self.core.view
        self.navigator = Navigator(rng)
        self._deaths = self.view.me.deaths

    def count_events(self) -> None:
        me, counts = self.view.me, self.counts
        for kind, source, _, _ in self.core.events:
            if source is not None and (source.id == me.id or source.owner == me.id):
                if kind == EventKind.HIT:
                    counts["blows"] += 1
                elif kind == EventKind.DESTROYED:
                    counts["kills"] += 1
        for notice in self.core.notices:
            # Both sides hear of it, and one counts it.
            if isinstance(notice, notices.Trade) and notice.state == "done" and me.id < notice.partner:
                counts["trades"] += 1
        self.core.events.clear()
        self.core.notices.clear()
        if me.deaths > self._deaths:
            counts["deaths"] += me.deaths - self._deaths
            self._deaths = me.deaths
            self.navigator.veer()

    def move(self, direction: DirectionName | None, action: str = "move") -> Pause:
        """With nowhere to go, it waits a turn."""
        if direction is None:
            self.session.act("wait", self.core.wait())
        elif (outcome := self.session.act(action, self.core.move(direction))) == Outcome.BLOCKED:
            self.counts["blocked steps"] += 1
        elif outcome in (Outcome.MOVED, Outcome.SLIPPED):
            self.counts["steps"] += 1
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
        self._steps_left = rng.randrange(20, 70) if self.is_in_village else 0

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
