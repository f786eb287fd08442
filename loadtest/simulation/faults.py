"""What can go wrong in a simulation, and what operators and players do that stirs things up."""

import random
from collections import Counter
from collections.abc import Callable, Sequence

from loadtest.simulation.arena import CORNER
from loadtest.simulation.couriers import Database
from loadtest.simulation.network import Network
from loadtest.simulation.players import Player
from loadtest.simulation.servers import Servers
from shard.games.greed.messages import Teleport
from shard.games.greed.world import NAME
from store import accounts

# No fault outlasts this, so play must have resumed soon after.
LONGEST_MS = 4000


class Faults:
    def __init__(
        self,
        servers: Servers,
        network: Network,
        database: Database,
        players: Sequence[Player],
        rng: random.Random,
    ) -> None:
        self.counts: Counter[str] = Counter()
        self._servers = servers
        self._network = network
        self._database = database
        self._players = players
        self._rng = rng
        weights: dict[Callable[[], None], int] = {
            self.kill: 4,
            self.freeze: 4,
            self.freeze_mid_tick: 2,
            self.drain: 2,
            self.cut_connection: 4,
            self.delay_packets: 2,
            self.lose_replies: 3,
            self.restart_redis: 1,
            self.kill_everything: 1,
            self.teleport: 2,
            self.log_in_again: 3,
        }
        # Each run leaves some kinds out, so that the others meet in ways that a storm would drown.
        self._menu = {fault: weight for fault, weight in weights.items() if rng.random() < 0.7} or weights

    def strike(self) -> None:
        (fault,) = self._rng.choices(list(self._menu), list(self._menu.values()))
        self.counts[fault.__name__] += 1
        fault()

    def kill(self) -> None:
        self._kill(self._rng.choice(list(self._servers.processes)))

    def kill_everything(self) -> None:
        for name in self._servers.processes:
            self._kill(name)
        self.restart_redis()

    def freeze(self) -> None:
        self._rng.choice(list(self._servers.processes.values())).freeze(self._duration_ms())

    def freeze_mid_tick(self) -> None:
        """It wakes with a good answer in hand, so only the commit's own fence can stop it."""
        self._database.pending_freezes[self._rng.choice(list(self._servers.nodes))] = self._duration_ms()

    def drain(self) -> None:
        name = self._rng.choice(list(self._servers.nodes))
        process, node = self._servers.processes[name], self._servers.nodes[name]
        process.run(lambda: node.drain(lambda: self._kill(name)))

    def cut_connection(self) -> None:
        self._network.cut_one()

    def delay_packets(self) -> None:
        self._network.extra_delay_ms = self._rng.choice((20, 80, 300))
        self._later(lambda: setattr(self._network, "extra_delay_ms", 0))

    def lose_replies(self) -> None:
        self._database.loss_rate = self._rng.choice((0.02, 0.1, 0.4))
        self._later(lambda: setattr(self._database, "loss_rate", 0))

    def restart_redis(self) -> None:
        self._database.restart(self._duration_ms() / 2)

    def teleport(self) -> None:
        x, y = (CORNER + self._rng.randint(-12, 12) for _ in range(2))
        order = Teleport(x=x, y=y, receipt="simulated").encode()
        name = self._rng.choice(self._players).core.name or ""
        self._database.execute(accounts.post_to_player(NAME, name, order), self._database.runs)

    def log_in_again(self) -> None:
        for player in self._rng.sample(self._players, len(self._players) // 2):
            player.log_in_again(log_out_first=self._rng.random() < 0.5)

    def _kill(self, name: str) -> None:
        self._servers.processes[name].kill()
        self._later(lambda: self._servers.start(name))

    def _duration_ms(self) -> float:
        return self._rng.uniform(0, self._rng.choice((300, LONGEST_MS)))

    def _later(self, action: Callable[[], None]) -> None:
        timeline = self._network.timeline
        timeline.at(timeline.now_ms + self._duration_ms(), action)
