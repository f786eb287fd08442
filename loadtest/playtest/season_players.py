"""The bots of a season: who they are, and their logins on a simulated connection."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import cycle, islice

from clients.python_bot import ClientCore, Raider, Temper, Turn, View
from clients.python_bot.pilots.commands import Command
from loadtest.errors import Violation
from loadtest.verify.simulation.client import SimulatedClient, token_for
from loadtest.verify.simulation.network import Network
from loadtest.verify.simulation.timeline import Process
from protocol.greed import Verb
from protocol.greed.notices import Report

LEVELS = 6, 26
CLANS = "Rust", "Tin"
KEEPALIVE_MS = 2000


@dataclass(frozen=True)
class Habit:
    name: str
    logins_per_day: float
    temper: Temper
    has_clan: bool = False


HABITS = (
    Habit("raider", 1.5, Temper(aggression=2, caution=0.9, spending=0.4, loots=True)),
    Habit("builder", 1, Temper(aggression=0.4, caution=1.6, spending=0.9)),
    Habit("casual", 0.4, Temper()),
    Habit("clan mate", 1, Temper(), has_clan=True),
)


@dataclass
class Player:
    name: str
    habit: Habit
    level: int
    """At the season's start."""
    pilot: Raider
    clan: str | None = None
    token: str | None = None
    view: View = field(default_factory=View)
    """As of its last login."""
    turns: int = 0
    has_held: bool = False
    purses: list[int] = field(default_factory=list)
    """Its credits at the start, and at the end of each login."""
    reports: dict[str, Report] = field(default_factory=dict)
    """All that the server has reported of its holdings."""


def make_players(count: int, rng: random.Random) -> list[Player]:
    """Levels are spread evenly, and each habit has some of all."""
    low, high = LEVELS
    players = [
        Player(
            f"Player {number + 1}",
            habit,
            low + (high - low) * number // max(1, count - 1),
            Raider(random.Random(rng.getrandbits(64)), temper=habit.temper),
        )
        for number, habit in enumerate(islice(cycle(HABITS), count))
    ]
    for player, clan in zip((each for each in players if each.habit.has_clan), cycle(CLANS)):
        player.clan = clan
    return players


class Login(SimulatedClient[ClientCore]):
    """One stay of a player in the world."""

    def __init__(self, player: Player, network: Network) -> None:
        core = ClientCore(
            name=player.name, token=player.token, delivery="strict", new_token=token_for(player.name)
        )
        super().__init__(core, Process(network.timeline, player.name), network)
        self.player, player.view = player, core.view
        self._script: Iterator[Command] | None = None
        self._on_outcome: Callable[[int | None], None] | None = None
        self._pending: Turn | None = None
        self._is_leaving = False
        self.dial()
        self.keep_alive(KEEPALIVE_MS)

    @property
    def is_ready(self) -> bool:
        """Whether it is in the world, with nothing left to do."""
        return self.core.attached and self._script is None

    def follow(
        self, script: Iterator[Command], on_outcome: Callable[[int | None], None] | None = None
    ) -> None:
        """Each command is taken from the script once the one before has its outcome."""
        self._script, self._on_outcome = script, on_outcome
        self._act()

    def leave(self) -> None:
        self._is_leaving = True
        self.player.token = self.core.token
        self.core.quit()
        self.flush()

    def data_received(self, data: bytes) -> None:
        core, player = self.core, self.player
        for turn in core.receive(data, self.now_s()):
            self._pending = None
            player.turns += Verb(turn.verb).takes_turn
            if self._on_outcome:
                self._on_outcome(turn.outcome)
        if core.ended is not None:
            self.process.kill()
            if not self._is_leaving:
                raise Violation(f"{player.name} was thrown out: {core.ended}")
        while core.notices:
            if (notice := core.notices.popleft()).type == "estate":
                player.has_held |= bool(notice.places)
                player.reports |= {repr(each): each for each in notice.reports}
        self._act()

    def _act(self) -> None:
        if self.core.attached and self._script and self._pending is None:
            if command := next(self._script, None):
                self._pending = command.send(self.core)
            else:
                self._script = None
        self.flush()
