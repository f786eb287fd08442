"""The worst case of each of Isles' requests: the largest map, without fog, and the most armies."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import count, cycle, pairwise
from random import Random

from loadtest.bench.worst.cost_meter import TICK_MS, Cost, CostMeter, WorstCase
from protocol import isles
from protocol.isles import Order, Outcome
from protocol.isles.limits import KEPT_CHAT, MAX_ARMIES, MAX_CHAT_CHARACTERS, MAX_MATCHES, MAX_SEATS
from protocol.packing import varint
from shard.games.isles.content import load_content
from shard.games.isles.game import Isles
from shard.games.isles.match import IslesMatch
from shard.games.isles.records import WORLD
from shard.games.isles.rules.armies import create_army
from shard.games.isles.rules.dice import Dice
from shard.games.isles.seats import card_of
from shard.rooms.limits import MAX_FINISHED, MAX_LISTED, MAX_MEMBERS
from shard.rooms.records import Member, RoomMessage, lobby_of
from shard.rooms.server import RoomServer
from store.world.commits import Message
from store.world.listings import Listings

Costs = Iterator[Cost]
Script = Callable[["Scenario"], Costs]

ADA = 1
# Its power is aimed at an enemy, so each army has an order on offer for each that is near.
RACE = "treeman"
SETTINGS = isles.Settings(seats=MAX_SEATS, size="large", fog=False, resources="high", turn_limit=1000)
HOSTING = isles.Host(title="\U00020000" * 40, race=RACE, settings=SETTINGS)
LINE = "\U00020000" * MAX_CHAT_CHARACTERS
CASES: list[WorstCase] = []

shipped_content = cache(load_content)


class Scenario:
    def __init__(self) -> None:
        self.content = shipped_content()
        self.game = RoomServer(Isles(self.content), TICK_MS, Random(1).randbytes)
        self._lobby = Listings([], [])
        self.meter = CostMeter(self.game, {"read_listings": self._lobby})
        for account in range(1, MAX_MEMBERS + 1):
            member = Member(account=account, name="\U00020000" * 22 + str(account))
            self.meter.join(
                lobby_of(account), Message(account, RoomMessage(type="arrive", guest=member).encode())
            )
        self.meter.settle()

    def do(self, request: isles.Request, account: int = ADA) -> Cost:
        self.meter.rest()
        return self.meter.run(account, varint(isles.REQUEST) + isles.encode(request), Outcome.DONE)

    def gather(self, people: int = MAX_SEATS) -> IslesMatch:
        """A waiting match with so many people seated, everyone else looking on, and every lobby full."""
        self.do(HOSTING)
        (match,) = (room.match for room in self.game.rooms.values() if room.match and ADA in room.members)
        assert isinstance(match, IslesMatch)
        for account in range(ADA + 1, MAX_MEMBERS + 1):
            self.do(isles.Open(match=match.status.id), account)
            if account <= people:
                self.do(isles.Sit(race=RACE), account)
        match.chat.lines = [isles.Line(name="Bo", text=LINE)] * KEPT_CHAT
        card = card_of(match.status)
        card.card = card.card.model_copy(update={"names": [name[::-1] for name in card.card.names]})
        over = card.model_copy(update={"card": card.card.model_copy(update={"state": "over"})})
        self._lobby.own[:] = [card.encode()] * (MAX_MATCHES - 1) + [over.encode()] * MAX_FINISHED
        self._lobby.listed[:] = [card.encode()] * MAX_LISTED
        return match

    def start(self, people: int = MAX_SEATS) -> IslesMatch:
        """Ada's armies stand in one castle, with a chain of merges ordered, and her rivals' all round it."""
        match = self.gather(people)
        self.do(isles.Start())
        assert match.world is not None
        world, dice = match.world, Dice(b"worst", "armies")
        middle = max(world.roads, key=lambda region: len(world.roads[region]))
        world.armies.clear()
        for seat, at in zip(range(MAX_SEATS), [middle, *world.roads[middle], *world.roads], strict=False):
            world.regions[at].side = seat
            world.players[seat].purse = dict.fromkeys(world.players[seat].purse, 10**6)
            for number in range(MAX_ARMIES):
                army = create_army(self.content, world, dice, seat, RACE, at)
                army.health = army.max_health = army.health + number
        own = [army.id for army in world.armies.values() if army.side == 0]
        match.status.slots[0].orders = [Order(kind="merge", army=a, target=b) for a, b in pairwise(own)]
        match.dirty.add(WORLD)
        self.do(isles.Vote())
        return match


def case(request: str, situation: str) -> Callable[[Script], Script]:
    def add(script: Script) -> Script:
        CASES.append(WorstCase(request, situation, lambda: script(Scenario())))
        return script

    return add


@case("host", "with a full lobby")
def _host(scenario: Scenario) -> Costs:
    scenario.gather()
    while True:
        yield scenario.do(HOSTING)


@case("open", "the largest match, with a full lobby")
def _open(scenario: Scenario) -> Costs:
    match = scenario.start()
    while True:
        scenario.do(isles.Open())
        yield scenario.do(isles.Open(match=match.status.id))


@case("sit", "before 32 people, of whom 8 have full lobbies")
def _sit(scenario: Scenario) -> Costs:
    scenario.gather()
    while True:
        scenario.do(isles.Resign(), MAX_SEATS)
        yield scenario.do(isles.Sit(race=RACE), MAX_SEATS)


@case("computer", "before 32 people, of whom 7 have full lobbies")
def _computer(scenario: Scenario) -> Costs:
    scenario.gather(MAX_SEATS - 1)
    return (scenario.do(isles.SetComputer(seat=MAX_SEATS - 1, seated=each)) for each in cycle((True, False)))


@case("start", "the largest map, for 8 people")
def _start(scenario: Scenario) -> Costs:
    while True:
        scenario.gather()
        yield scenario.do(isles.Start())


@case("order", "the last of a chain of merges, among the most armies")
def _order(scenario: Scenario) -> Costs:
    order = scenario.start().status.slots[0].orders[-1]
    while True:
        yield scenario.do(isles.Give(turn=1, order=order))


@case("undo", "of a chain of merges, among the most armies")
def _undo(scenario: Scenario) -> Costs:
    order = scenario.start().status.slots[0].orders[-1]
    while True:
        yield scenario.do(isles.Undo(turn=1, order=order))
        scenario.do(isles.Give(turn=1, order=order))


@case("ready", "with 7 people yet to move, who have full lobbies")
def _ready(scenario: Scenario) -> Costs:
    scenario.start()
    return (scenario.do(isles.Ready(turn=1, ready=each)) for each in cycle((True, False)))


@case("ready", "ending the first turn of the largest map, against 7 computers")
def _first_turn(scenario: Scenario) -> Costs:
    while True:
        scenario.gather(1)
        scenario.do(isles.Start())
        yield scenario.do(isles.Ready(turn=1))


@case("ready", "ending a turn among the most armies, against 7 computers")
def _last_turn(scenario: Scenario) -> Costs:
    while True:
        scenario.start(1)
        yield scenario.do(isles.Ready(turn=1))


@case("vote", "before 32 people")
def _vote(scenario: Scenario) -> Costs:
    scenario.start()
    return (scenario.do(isles.Vote(turn_s=turn_s)) for turn_s in count(600))


@case("say", "the longest line, before 32 people")
def _say(scenario: Scenario) -> Costs:
    scenario.gather()
    while True:
        yield scenario.do(isles.Say(text=LINE))


@case("resign", "among the most armies, with 7 people left")
def _resign(scenario: Scenario) -> Costs:
    while True:
        scenario.start()
        yield scenario.do(isles.Resign())
