"""Real shards of a room game, and a gateway, on simulated time against a real Redis."""

from loadtest.verify.simulation.client import SimulatedClient
from loadtest.verify.simulation.timeline import Process
from protocol.rooms import Outcome
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.rooms.audit import audit
from shard.rooms.game import AnyRoomGame
from shard.rooms.room import read_room
from shard.rooms.server import RoomServer
from tests.support.simulated_base import SimulatedBase

TICK_MS = 100


class RoomPlayer(SimulatedClient):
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


class SimulatedRooms(SimulatedBase):
    game: AnyRoomGame
    player_type: type

    def __init__(self, redis_server, shards=1, seed=1):
        super().__init__(redis_server, self.game.name, WorldPlan(seed=0), seed)
        self.games = []
        for name in ("gateway-1", *(f"shard-{number + 1}" for number in range(shards))):
            self.servers.start(name)
        self.run(3 * TICK_MS)

    def _make_game(self):
        self.games.append(RoomServer(self.game, TICK_MS, self.network.rng.randbytes))
        return self.games[-1]

    def join(self, name):
        return self.player_type(self, name=name)

    def come_back(self, player):
        return self.player_type(self, token=player.core.token)

    @property
    def commits(self):
        return sum(request.name == "commit" for request, _ in self.requests)

    def run_until(self, condition, limit_ms=10_000):
        super().run_until(condition, limit_ms, TICK_MS / 2)

    def when(self, matches, action):
        super().when(lambda request, _: matches(request), action)

    def problems(self):
        return audit(self.reader, self.game)[0]

    def stored(self):
        """The one match, as Redis has it."""
        rooms = [read_room(self.game, zone, parts)[0] for zone, _, parts in self.reader.zones()]
        (match,) = (room.match for room in rooms if room.match)
        return match
