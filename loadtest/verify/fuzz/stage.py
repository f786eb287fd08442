"""A small world of the real gateways and shards, on simulated time and a real Redis."""

import contextlib
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

from loadtest.errors import Violation
from loadtest.verify.fuzz.games import BYSTANDER, PLAN, TICK_MS, Mind
from loadtest.verify.simulation.network import Network
from loadtest.verify.simulation.servers import Servers
from loadtest.verify.simulation.timeline import Action, Process, Timeline
from loadtest.verify.simulation.transports import Database
from protocol.link import Peer, Wire
from store.client.connections import BlockingConnection
from store.client.requests import Request
from store.keys import WORLD_KEY
from store.world import identity

Alter = Callable[[bytes], bytes]

# The bystander plays through the first. Only the second's links are tapped.
GATEWAYS = ("gateway-1", "gateway-2")
MAX_UNCONFIRMED = 4
STALL_MS = 700
PATIENCE_MS = 5000
# A damaged length can leave a tapped link waiting for the rest of the case.
LINK_LIFE_MS = 800


class TappedNetwork(Network):
    to_shard: Alter = bytes
    to_gateway: Alter = bytes

    def dial(
        self, process: Process, address: str, on_wire: Callable[[Wire], Peer], on_failure: Action
    ) -> None:
        is_tapped = process.name == GATEWAYS[1]
        super().dial(process, address, partial(_Tap, self, on_wire) if is_tapped else on_wire, on_failure)


class _Tap:
    """Stands in a link: the gateway's wire, and the network's peer."""

    def __init__(self, network: TappedNetwork, on_wire: Callable[[Wire], Peer], wire: Wire) -> None:
        self._network = network
        self._wire = wire
        self._peer = on_wire(self)
        network.timeline.at(network.timeline.now_ms + LINK_LIFE_MS, wire.abort)

    def write(self, data: bytes) -> None:
        self._wire.write(self._network.to_shard(data))

    def get_write_buffer_size(self) -> int:
        return 0

    def is_closing(self) -> bool:
        return self._wire.is_closing()

    def abort(self) -> None:
        self._wire.abort()

    def data_received(self, data: bytes) -> None:
        self._peer.data_received(self._network.to_gateway(data))

    def connection_lost(self) -> None:
        self._peer.connection_lost()


class _Deaf:
    def data_received(self, data: bytes) -> None: ...

    def connection_lost(self) -> None: ...


class Player:
    """Plays on whatever happens: when thrown out or left waiting, they log in again."""

    def __init__(self, stage: "Stage", name: str, gateway: str, *, is_active: bool = True) -> None:
        self.alter_command: Alter = bytes
        self.alter_packet: Alter = bytes
        self.excused: tuple[type[Exception], ...] = ()
        """What their own client may raise, when it is sent garbage."""
        self.logins = self.confirmed = 0
        self.mind = stage.mind(stage.random, name)
        self._stage = stage
        self._name = name
        self._gateway = gateway
        self._process = Process(stage.timeline, name)
        self._wire: Wire | None = None
        self._log_in(None)
        self._is_active = is_active
        self._think()

    @property
    def is_playing(self) -> bool:
        return self._wire is not None and not self._wire.is_closing() and self.mind.core.attached

    def send(self, extra: bytes = b"") -> None:
        if self._wire is not None and (data := self.mind.core.data_to_send(self._now_s()) + extra):
            self._wire.write(self.alter_packet(data))

    def leave(self) -> None:
        self.mind.core.quit()
        self.send()
        self._is_active = False

    def _log_in(self, token: str | None) -> None:
        self.logins += 1
        if self._wire is not None:
            self._wire.abort()
        self._wire, self._unconfirmed, self._progress_ms = None, 0, self._process.now_ms()
        self.mind = self._stage.mind(self._stage.random, f"{self._name}-{self.logins}", token)
        self._stage.network.dial(self._process, self._gateway, self._connected, lambda: None)

    def _connected(self, wire: Wire) -> Peer:
        self._wire = wire
        self.mind.core.connection_made(self._now_s())
        self.send()
        return self

    def data_received(self, data: bytes) -> None:
        was_attached, settled = self.mind.core.attached, 0
        with contextlib.suppress(*self.excused):
            settled = len(self.mind.core.receive(data, self._now_s()))
        self.confirmed += settled
        self._unconfirmed -= settled
        if settled or self.mind.core.attached > was_attached:
            self._progress_ms = self._process.now_ms()

    def connection_lost(self) -> None:
        """Noticed at the next thought."""

    def _think(self) -> None:
        if not self._is_active:
            return
        core, is_cut = self.mind.core, self._wire is not None and self._wire.is_closing()
        if is_cut or core.ended or self._process.now_ms() - self._progress_ms > STALL_MS:
            is_refused = core.ended is not None and not core.logged_in
            self._log_in(None if is_refused else core.token)
        elif core.attached and self._unconfirmed < MAX_UNCONFIRMED:
            with contextlib.suppress(*self.excused):
                self.mind.act(self.alter_command)
                self._unconfirmed += 1
            self.send()
        self._process.after(self._stage.random.uniform(30, TICK_MS), self._think)

    def _now_s(self) -> float:
        return self._process.now_ms() / 1000


class Stage:
    def __init__(
        self,
        connection: BlockingConnection,
        mind: type[Mind],
        random: Random,
        *,
        shards: int = 1,
        on_request: Callable[[Request[Any], Any], None] = lambda *_: None,
    ) -> None:
        """Empties the Redis, which must be the fuzzer's own."""
        connection.client.flushall()
        connection.call(identity.create(random.randbytes))
        self.mind = mind
        self.random = random
        self.timeline = Timeline()
        self.network = TappedNetwork(self.timeline, random)
        self.players: list[Player] = []
        database = Database(connection, self.network, random, on_request)
        servers = Servers(self.network, database, PLAN, lambda: mind.make_game(random), random)
        servers.game = mind.game
        for name in (*GATEWAYS, *(f"shard-{number + 1}" for number in range(shards))):
            servers.start(name)
        self.timeline.run_for(TICK_MS)
        self._redis = connection.client

    def add_bystander(self) -> None:
        """Before anyone else."""
        self._redis.hset(WORLD_KEY, "accounts", BYSTANDER - 1)
        self._bystander = Player(self, "bystander", GATEWAYS[0], is_active=False)
        self._wait(lambda: self._bystander.is_playing, "the bystander could not join")
        self._redis.hset(WORLD_KEY, "accounts", 0)

    def add_players(self, count: int, gateway: str = GATEWAYS[0]) -> list[Player]:
        self.players += (added := [Player(self, f"p{len(self.players) + n}", gateway) for n in range(count)])
        return added

    def knock(self, data: bytes) -> None:
        """Connect, send these bytes, and hang up a moment later."""
        stranger = Process(self.timeline, "stranger")

        def connected(wire: Wire) -> Peer:
            wire.write(data)
            stranger.after(self.random.uniform(0, 3 * TICK_MS), wire.abort)
            return _Deaf()

        self.network.dial(stranger, GATEWAYS[0], connected, lambda: None)

    def check_bystander(self) -> None:
        bystander = self._bystander
        if not bystander.is_playing:
            core = bystander.mind.core
            raise Violation(f"the bystander was cut off: {core.ended or core.last_error}")
        turn = bystander.mind.idle()
        bystander.send()
        self._wait(lambda: turn.outcome is not None, "the bystander's command was never confirmed")

    def _wait(self, condition: Callable[[], bool], complaint: str) -> None:
        for _ in range(PATIENCE_MS // TICK_MS):
            self.timeline.run_for(TICK_MS)
            if condition():
                return
        raise Violation(complaint)
