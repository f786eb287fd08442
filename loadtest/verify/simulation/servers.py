"""Starts the real shards and gateways as simulated processes, and restarts them."""

from collections.abc import Callable
from functools import partial

from prometheus_client import CollectorRegistry

from core_ext.relay.relay import Relay
from gateway.auth.hashing import Offload
from gateway.auth.login_limits import UNLIMITED
from gateway.gateway import Gateway
from gateway.metrics import GatewayMetrics
from loadtest.verify.simulation.database import SimulatedDatabase, SimulatedTransport
from loadtest.verify.simulation.network import Endpoint
from loadtest.verify.simulation.timeline import Process
from protocol.greed import NAME
from shard.context import ShardContext, Timing
from shard.game import Game
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.metrics import ShardMetrics
from shard.plugins.registry import installed_games
from shard.shard import Shard, ShardIdentity
from store.client.client import StoreClient

RELAY_CAPACITY = 256
# Checkpoints and placement come sooner than in a real world, so that a short run meets many.
TIMING = Timing(grace_ms=2000, checkpoint_ms=4000, plan_ms=1000)


class _RelayClient:
    """Joins a simulated connection to the relay, as its sink."""

    def __init__(self, end: Endpoint, gateway: Gateway, relay: Relay, address: str | None) -> None:
        self._end = end
        self._relay = relay
        self._slot: int | None = gateway.add_client(lambda: relay.open(self), address)

    def data_received(self, data: bytes) -> None:
        if self._slot is not None:
            self._relay.feed(self._slot, data)

    def connection_lost(self) -> None:
        if self._slot is not None:
            self._relay.hang_up(self._slot)

    def write(self, data: bytes) -> int:
        self._end.write(data)
        return len(data)

    def finish(self) -> None:
        self._end.abort()

    def abort(self) -> None:
        self._slot = None
        self._end.abort()


class SimulatedServers:
    def __init__(
        self, database: SimulatedDatabase, plan: WorldPlan, make_game: Callable[[], Game], game: str = NAME
    ) -> None:
        self.database, self.network, self.timeline = database, database.network, database.network.timeline
        self.processes: dict[str, Process] = {}
        self.nodes: dict[str, Shard] = {}
        self.gateways: dict[str, Gateway] = {}
        self.limits = UNLIMITED
        self.offload: Offload | None = None
        self.addresses: dict[str, str] = {}
        """By the name of a client's process. The limits by address spare any other."""
        self._game = game
        self._plan = plan
        self._make_game = make_game
        self._rng = database.rng

    def start(self, name: str) -> None:
        """Start "shard-N" or "gateway-N", unless it is running. Its name is its address too."""
        if name in self.processes and self.processes[name].alive:
            return
        process = self.processes[name] = Process(self.timeline, name, self._rng.uniform(0, 1e9))
        store = StoreClient(SimulatedTransport(self.database, process), process)
        (self._start_shard if name.startswith("shard") else self._start_gateway)(process, store)

    def _start_shard(self, process: Process, store: StoreClient) -> None:
        context = ShardContext(process, store, TIMING, self._rng.randbytes, ShardMetrics(CollectorRegistry()))
        shard = self.nodes[process.name] = Shard(
            ShardIdentity(self._game, self._plan.encode(), process.name, process.name),
            self._make_game,
            context,
        )
        self.network.listen(process.name, process, shard.connect)

    def _start_gateway(self, process: Process, store: StoreClient) -> None:
        relay = Relay(RELAY_CAPACITY)
        gateway = self.gateways[process.name] = Gateway(
            relay,
            clock=process,
            store=store,
            dial=lambda address, connected, failed: self.network.dial(
                process, address, connected, partial(failed, "it is dead")
            ),
            games={*installed_games(), self._game},
            delivery="paced",
            random_bytes=self._rng.randbytes,
            metrics=GatewayMetrics(CollectorRegistry(), relay),
            limits=self.limits,
            offload=self.offload,
        )

        def accept(end: Endpoint) -> _RelayClient:
            return _RelayClient(end, gateway, relay, self.addresses.get(end.other.process.name))

        self.network.listen(process.name, process, accept)
