"""What the simulated worlds of both games share: real servers on simulated time, against a real Redis."""

from random import Random

from loadtest.verify.simulation.database import SimulatedDatabase
from loadtest.verify.simulation.network import Network
from loadtest.verify.simulation.servers import SimulatedServers
from store.client.connections import BlockingConnection
from store.world.reader import WorldReader


class SimulatedBase:
    """A subclass has a `_make_game`, and starts the servers."""

    def __init__(self, redis_server, game, plan, seed):
        self._connection = BlockingConnection(redis_server.url)
        self.call = self._connection.call
        self.redis = self._connection.client
        self._game = game
        self.network = Network(Random(seed))
        self.timeline = self.network.timeline
        self.servers = SimulatedServers(
            SimulatedDatabase(self._connection, self.network), plan, self._make_game, game
        )
        self.servers.database.on_run = self._see_request
        self.requests = []
        self._triggers = []

    @property
    def reader(self):
        return WorldReader(self.redis, self._game)

    def close(self):
        self._connection.close()

    def run(self, duration_ms):
        self.timeline.run_for(duration_ms)

    def run_until(self, condition, limit_ms=5000, step_ms=10):
        """Returns how long it took."""
        started_ms = self.timeline.now_ms
        assert self.timeline.run_until(condition, limit_ms, step_ms), (
            f"it did not happen within {limit_ms} ms"
        )
        return self.timeline.now_ms - started_ms

    def when(self, matches, action):
        """Act once, when Redis has run a request that matches and its reply has yet to leave."""
        self._triggers.append((matches, action))

    def _see_request(self, request, reply):
        self.requests.append((request, reply))
        for trigger in [each for each in self._triggers if each[0](request, reply)]:
            self._triggers.remove(trigger)
            trigger[1]()
