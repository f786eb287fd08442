"""A small world of the real gateways and shards, on simulated time and a real Redis."""

import contextlib
from collections.abc import Callable
from random import Random

from clients.python_bot.session import SessionCore
from loadtest.errors import Violation
from loadtest.limits import MAX_UNCONFIRMED
from loadtest.verify.fuzz.drivers import BYSTANDER, PLAN, TICK_MS, Driver
from loadtest.verify.simulation.client import SimulatedClient
from loadtest.verify.simulation.database import SimulatedDatabase
from loadtest.verify.simulation.network import Accept, Alter, Endpoint, Network
from loadtest.verify.simulation.servers import SimulatedServers
from loadtest.verify.simulation.timeline import Action, Process
from protocol.link import LinkReceiver
from store.client.connections import BlockingConnection
from store.keys import WORLD_KEY

# The bystander plays through the first. Only the second's links are tapped.
GATEWAYS = ("gateway-1", "gateway-2")
STALL_MS = 700
WAIT_LIMIT_MS = 5000
# A damaged length can leave a tapped link waiting for the rest of the case.
LINK_LIFE_MS = 800


class TappedNetwork(Network):
    to_shard: Alter = bytes
    to_gateway: Alter = bytes

    def dial(self, process: Process, address: str, on_connected: Accept, on_failure: Action) -> None:
        def tap(link: Endpoint) -> LinkReceiver | None:
            link.alter = lambda data: self.to_shard(data)
            link.other.alter = lambda data: self.to_gateway(data)
            self.timeline.after(LINK_LIFE_MS, link.abort)
            return on_connected(link)

        super().dial(process, address, tap if process.name == GATEWAYS[1] else on_connected, on_failure)


class FuzzPlayer(SimulatedClient[SessionCore]):
    """Plays on whatever happens: when thrown out or left waiting, they log in again."""

    def __init__(self, cluster: "FuzzedCluster", name: str, gateway: str, *, is_active: bool = True) -> None:
        self.driver = cluster.driver(cluster.random, name)
        super().__init__(self.driver.core, Process(cluster.timeline, name), cluster.network, gateway)
        self.alter_command: Alter = bytes
        self.alter_packet: Alter = bytes
        self.expected_errors: tuple[type[Exception], ...] = ()
        """What their own client may raise, when it is sent garbage."""
        self.logins = self.confirmed = 0
        self._cluster = cluster
        self._is_active = is_active
        self._log_in(None)
        self._act()

    @property
    def is_playing(self) -> bool:
        return self._wire is not None and not self._wire.is_closing() and self.core.attached

    def leave(self) -> None:
        self.core.quit()
        self.flush()
        self._is_active = False

    def _log_in(self, token: str | None) -> None:
        self.logins += 1
        if self._wire is not None:
            self._wire.abort()
        self._wire, self._unconfirmed, self._progress_ms = None, 0, self.process.now_ms()
        self.driver = self._cluster.driver(self._cluster.random, f"{self.process.name}-{self.logins}", token)
        self.core = self.driver.core
        self.dial()

    def connected(self, wire: Endpoint) -> LinkReceiver:
        wire.alter = self.alter_packet
        return super().connected(wire)

    def data_received(self, data: bytes) -> None:
        was_attached, settled = self.core.attached, 0
        with contextlib.suppress(*self.expected_errors):
            settled = len(self.core.receive(data, self.now_s()))
        self.confirmed += settled
        self._unconfirmed -= settled
        if settled or self.core.attached > was_attached:
            self._progress_ms = self.process.now_ms()

    def connection_lost(self) -> None:
        """Noticed at the next action."""

    def _act(self) -> None:
        if not self._is_active:
            return
        core, is_cut = self.core, self._wire is not None and self._wire.is_closing()
        if is_cut or core.ended or self.process.now_ms() - self._progress_ms > STALL_MS:
            is_refused = core.ended is not None and not core.logged_in
            self._log_in(None if is_refused else core.token)
        elif core.attached and self._unconfirmed <= MAX_UNCONFIRMED:
            with contextlib.suppress(*self.expected_errors):
                self.driver.act(self.alter_command)
                self._unconfirmed += 1
            self.flush()
        self.process.after(self._cluster.random.uniform(30, TICK_MS), self._act)


class FuzzedCluster:
    def __init__(
        self, connection: BlockingConnection, driver: type[Driver], random: Random, shards: int = 1
    ) -> None:
        """Empties the Redis, which must be the fuzzer's own."""
        self.driver = driver
        self.random = random
        self.network = TappedNetwork(random)
        self.timeline = self.network.timeline
        self.players: list[FuzzPlayer] = []
        self.database = SimulatedDatabase(connection, self.network)
        servers = SimulatedServers(self.database, PLAN, lambda: driver.make_game(random), driver.game)
        for name in (*GATEWAYS, *(f"shard-{number + 1}" for number in range(shards))):
            servers.start(name)
        self.timeline.run_for(TICK_MS)
        self._redis = connection.client

    def add_bystander(self) -> None:
        """Before anyone else."""
        self._redis.hset(WORLD_KEY, "accounts", BYSTANDER - 1)
        self._bystander = FuzzPlayer(self, "bystander", GATEWAYS[0], is_active=False)
        self._wait(lambda: self._bystander.is_playing, "the bystander could not join")
        self._redis.hset(WORLD_KEY, "accounts", 0)

    def start_players(self, count: int, gateway: str = GATEWAYS[0]) -> list[FuzzPlayer]:
        self.players = [FuzzPlayer(self, f"p{number}", gateway) for number in range(count)]
        return self.players

    def send_raw(self, data: bytes) -> None:
        """Connect, send these bytes, and hang up a moment later."""
        stranger = Process(self.timeline, "stranger")

        def connected(wire: Endpoint) -> None:
            wire.write(data)
            stranger.after(self.random.uniform(0, 3 * TICK_MS), wire.abort)

        self.network.dial(stranger, GATEWAYS[0], connected, lambda: None)

    def check_bystander(self) -> None:
        bystander = self._bystander
        if not bystander.is_playing:
            core = bystander.core
            raise Violation(f"the bystander was cut off: {core.ended or core.last_error}")
        turn = bystander.driver.idle()
        bystander.flush()
        self._wait(lambda: turn.outcome is not None, "the bystander's command was never confirmed")

    def _wait(self, condition: Callable[[], bool], complaint: str) -> None:
        if not self.timeline.run_until(condition, WAIT_LIMIT_MS, TICK_MS):
            raise Violation(complaint)
