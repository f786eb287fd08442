"""Real Isles shards and gateways on simulated time, against a real Redis."""

from random import Random

from clients.python_bot.isles import IslesCore
from loadtest.verify.simulation.caller import Caller
from loadtest.verify.simulation.network import Network
from loadtest.verify.simulation.servers import Servers
from loadtest.verify.simulation.timeline import Process, Timeline
from loadtest.verify.simulation.transports import Database
from protocol import isles
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.games.isles import rules
from shard.games.isles.content import load_content
from shard.games.isles.game import Isles
from shard.rooms.audit import audit
from shard.rooms.room import read_room
from shard.rooms.server import RoomServer
from store.client.connections import BlockingConnection
from store.world.identity import create
from store.world.reader import WorldReader

CONTENT = load_content()
GAME = Isles(CONTENT)
RACE = CONTENT.playable[0]
TICK_MS = 100


class _IslesServers(Servers):
    game = isles.NAME


class IslesPlayer(Caller):
    def __init__(self, world, **login):
        super().__init__(IslesCore(**login), Process(world.timeline, "player"), world.network)
        self.view = self.core.view
        self.received = bytearray()
        self._world = world
        self.dial()
        self.keep_alive(5000)
        world.run_until(lambda: self.core.attached)

    def send(self, request):
        turn = self.core.request(request)
        self.flush()
        return turn

    def ask(self, request):
        """Returns the outcome, and the reason for a refusal."""
        turn = self.send(request)
        self._world.run_until(lambda: turn.outcome is not None)
        return turn.outcome, self.core.reason_for(turn)

    def do(self, request):
        outcome, reason = self.ask(request)
        assert outcome == isles.Outcome.DONE, reason
        self._world.run(2 * TICK_MS)

    def end_turn(self):
        self.do(isles.Ready(turn=self.view.match.turn))

    def offer(self, kind):
        return next(
            each.order for each in self.view.plan.offers if each.order.kind == kind and not each.obstacle
        )

    def give(self, kind):
        order = self.offer(kind)
        self.do(isles.Give(turn=self.view.match.turn, order=order))
        return order

    def quit(self):
        self.core.quit()
        self.flush()
        self._world.run_until(lambda: self.core.ended)

    def data_received(self, data):
        self.received += data
        super().data_received(data)


class SimulatedIsles:
    def __init__(self, redis_server, shards=1, seed=1):
        connection = BlockingConnection(redis_server.url)
        self.redis = connection.client
        self.redis.flushall()
        self.reader = WorldReader(self.redis, isles.NAME)
        self.commits = 0
        self.games = []
        self._triggers = []
        self._random = random = Random(seed)
        connection.call(create(random.randbytes))
        self.timeline = Timeline()
        self.network = Network(self.timeline, random)
        database = Database(connection, self.network, random, self._see_request)
        self.servers = _IslesServers(self.network, database, WorldPlan(seed=0), self._make_game, random)
        for name in ("gateway-1", *(f"shard-{number + 1}" for number in range(shards))):
            self.servers.start(name)
        self.run(3 * TICK_MS)

    def _make_game(self):
        self.games.append(RoomServer(GAME, TICK_MS, self._random.randbytes))
        return self.games[-1]

    def join(self, name):
        return IslesPlayer(self, name=name)

    def come_back(self, player):
        return IslesPlayer(self, token=player.core.token)

    def match(self, *names, start=True, **settings):
        """The first hosts it, and the others follow the link."""
        host, *others = players = [self.join(name) for name in names]
        settings = isles.Settings(**{"seats": max(2, len(names)), "size": "small", "turn_s": 60} | settings)
        host.do(isles.Host(title="A match", race=RACE, settings=settings))
        for player in others:
            player.do(isles.Open(match=host.view.match.id))
            player.do(isles.Sit(race=RACE))
        if start:
            host.do(isles.Start())
        return players

    def run(self, duration_ms):
        self.timeline.run_for(duration_ms)

    def run_until(self, condition, limit_ms=10_000):
        started_ms = self.timeline.now_ms
        while not condition():
            assert self.timeline.now_ms - started_ms < limit_ms, f"it did not happen within {limit_ms} ms"
            self.run(TICK_MS / 2)

    def when(self, matches, action):
        """Act once, when Redis has run a request that matches and its reply has yet to leave."""
        self._triggers.append((matches, action))

    def _see_request(self, request, reply):
        self.commits += request.name == "commit"
        for trigger in [each for each in self._triggers if each[0](request)]:
            self._triggers.remove(trigger)
            trigger[1]()

    def problems(self):
        return audit(self.reader, GAME)[0]

    def stored(self):
        """The one match, as Redis has it."""
        rooms = [read_room(GAME, zone, parts)[0] for zone, _, parts in self.reader.zones()]
        (match,) = (room.match for room in rooms if room.match)
        return match

    def true_board(self, seat):
        return rules.view(CONTENT, self.stored().world, seat)
