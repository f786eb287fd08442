"""Real shards of a room game, and a gateway, on simulated time against a real Redis."""

from random import Random

from loadtest.verify.simulation.caller import Caller
from loadtest.verify.simulation.network import Network
from loadtest.verify.simulation.servers import Servers
from loadtest.verify.simulation.timeline import Process, Timeline
from loadtest.verify.simulation.transports import Database
from protocol.rooms import Outcome
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.rooms.audit import audit
from shard.rooms.game import AnyRoomGame
from shard.rooms.room import read_room
from shard.rooms.server import RoomServer
from store.client.connections import BlockingConnection
from store.world.identity import create
from store.world.reader import WorldReader

TICK_MS = 100


class RoomPlayer(Caller):
    core_type: type

    def __init__(self, world, **login):
        super().__init__(self.core_type(**login), Process(world.timeline, "player"), world.network)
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
        assert outcome == Outcome.DONE, reason
        self._world.run(2 * TICK_MS)

    def quit(self):
        self.core.quit()
        self.flush()
        self._world.run_until(lambda: self.core.ended)

    def data_received(self, data):
        self.received += data
        super().data_received(data)


class SimulatedRooms:
    game: AnyRoomGame
    player_type: type

    def __init__(self, redis_server, shards=1, seed=1):
        connection = BlockingConnection(redis_server.url)
        self.redis = connection.client
        self.redis.flushall()
        self.reader = WorldReader(self.redis, self.game.name)
        self.commits = 0
        self.games = []
        self._triggers = []
        self._random = random = Random(seed)
        connection.call(create(random.randbytes))
        self.timeline = Timeline()
        self.network = Network(self.timeline, random)
        database = Database(connection, self.network, random, self._see_request)
        self.servers = Servers(self.network, database, WorldPlan(seed=0), self._make_game, random)
        self.servers.game = self.game.name
        for name in ("gateway-1", *(f"shard-{number + 1}" for number in range(shards))):
            self.servers.start(name)
        self.run(3 * TICK_MS)

    def _make_game(self):
        self.games.append(RoomServer(self.game, TICK_MS, self._random.randbytes))
        return self.games[-1]

    def join(self, name):
        return self.player_type(self, name=name)

    def come_back(self, player):
        return self.player_type(self, token=player.core.token)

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
        return audit(self.reader, self.game)[0]

    def stored(self):
        """The one match, as Redis has it."""
        rooms = [read_room(self.game, zone, parts)[0] for zone, _, parts in self.reader.zones()]
        (match,) = (room.match for room in rooms if room.match)
        return match
