"""What the fuzzer needs of each game: a server, a client, and a way to play that uses every command."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from random import Random
from typing import ClassVar

from clients.python_bot import ClientCore
from clients.python_bot.isles import IslesCore, IslesView
from clients.python_bot.session import SessionCore, Turn
from loadtest.verify.random_policy import RandomPolicy
from loadtest.verify.simulation import land
from loadtest.verify.simulation.client import token_for
from protocol import greed, isles
from protocol.packing import varint
from shard.game import Game
from shard.games.greed.game import Greed
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.games.isles.content import load_content
from shard.games.isles.game import Isles
from shard.rooms.server import RoomServer

TICK_MS = 100
PLAN = WorldPlan(seed=1, terrain="open", size=land.SIZE)
# Far from every other account, so that no mutation names it by chance.
BYSTANDER = 7_654_321

isles_content = cache(load_content)


class Driver(ABC):
    """One login of a player of one game."""

    game: ClassVar[str]
    core_type: ClassVar[type[SessionCore]]

    def __init__(self, random: Random, name: str, token: str | None = None) -> None:
        self.core = self.core_type(name=name, token=token, new_token=token_for(name))
        self._random = random

    @staticmethod
    @abstractmethod
    def make_game(random: Random) -> Game: ...

    @abstractmethod
    def choose(self) -> bytes:
        """A command, from its verb on."""

    @abstractmethod
    def idle(self) -> Turn:
        """Send a command that changes nothing."""

    def act(self, alter: Callable[[bytes], bytes] = bytes) -> Turn:
        command = alter(self.choose()) or b"\0"
        return self.core._submit(command[0] & 0x7F, text=command[1:])


class _Land(land.CornerLand):
    def start_for(self, account: int) -> tuple[int, int]:
        """The bystander is out of everyone's reach, so nothing has a right to disturb them."""
        return (40, 40) if account == BYSTANDER else super().start_for(account)


class GreedDriver(Driver):
    game = greed.NAME
    core_type = ClientCore
    core: ClientCore

    def __init__(self, random: Random, name: str, token: str | None = None) -> None:
        super().__init__(random, name, token)
        self._policy = RandomPolicy(random)

    @staticmethod
    def make_game(random: Random) -> Greed:
        return Greed(PLAN, land.corner_content(), TICK_MS, _Land(PLAN.seed, land.corner_content()))

    def choose(self) -> bytes:
        view = self.core.view
        command = self._policy.choose(view, self.core.notices, land.spot_near(view.me.x, view.me.y))
        return b"".join(map(varint, (command.verb, *command.arguments))) + command.text

    def idle(self) -> Turn:
        return self.core.wait()


class IslesDriver(Driver):
    game = isles.NAME
    core_type = IslesCore
    core: IslesCore

    @staticmethod
    def make_game(random: Random) -> RoomServer:
        return RoomServer(Isles(isles_content()), TICK_MS, random.randbytes)

    def choose(self) -> bytes:
        weights, requests = zip(*self._options(self.core.view), strict=True)
        return varint(isles.REQUEST) + isles.encode(self._random.choices(requests, weights)[0])

    def idle(self) -> Turn:
        return self.core.request(isles.Start())

    def _options(self, view: IslesView) -> list[tuple[float, isles.Request]]:
        random, match = self._random, view.match
        race = random.choice(isles_content().playable)
        if match is None:
            settings = isles.Settings(seats=3, size="small", turn_s=60, listed=True)
            cards = [*view.lobby.listed, *view.lobby.mine] if view.lobby else []
            hosting = isles.Host(title="A match", race=race, settings=settings)
            visits = [(0.5, isles.Open(match=card.id)) for card in cards]
            return [(0.3, hosting), (1, isles.Start()), *visits]
        options: list[tuple[float, isles.Request]] = [
            (1, isles.Say(text="Good luck.")),
            (0.5, isles.Vote(turn_s=120)),
            (0.2, isles.Open()),
            (0.05, isles.Resign()),
        ]
        if (plan := view.plan) is None:
            computer = isles.SetComputer(seat=random.randrange(3), race=race)
            return [*options, (3, isles.Sit(race=race)), (1, computer), (2, isles.Start())]
        options += [
            (8 / len(plan.offers), isles.Give(turn=plan.turn, order=each.order)) for each in plan.offers
        ]
        options += [(0.3, isles.Undo(turn=plan.turn, order=each.order)) for each in plan.given]
        return [*options, (3, isles.Ready(turn=plan.turn))]
