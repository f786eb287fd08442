"""Both games on simulated time, where a recording can stop a shard between any two ticks."""

import contextlib
import io
import os
from random import Random
from unittest.mock import patch

from prometheus_client import CollectorRegistry

from clients.python_bot import ClientCore
from clients.python_bot.isles import IslesCore
from gateway.auth.login_limits import UNLIMITED, LoginLimits
from loadtest.verify.simulation.database import SimulatedDatabase, SimulatedTransport
from loadtest.verify.simulation.network import Network
from loadtest.verify.simulation.servers import SimulatedServers
from loadtest.verify.simulation.timeline import FIRST_UNIX_S, Process
from protocol.limits import MAX_SERVER_FRAME_BYTES
from protocol.packing import FrameSplitter, frame
from shard.context import ShardContext, Timing
from shard.metrics import ShardMetrics
from shard.plugins.registry import installed_games
from shard.shard import Shard, ShardIdentity
from store.client.client import StoreClient
from store.client.connections import BlockingConnection
from tessera.cli import build_app
from tessera.settings import Settings

# Long ago, so that every test opens the world after its deadlines, bans and guests' time have run out.
START_S = 1_600_000_000
SEED = 1
# No shard is replaced, no zone moves and no journal is trimmed, unless the story asks.
NEVER_MS = 10**9
TIMING = Timing(grace_ms=NEVER_MS, lease_ms=NEVER_MS, checkpoint_ms=NEVER_MS, plan_ms=NEVER_MS)
OPEN_GATE, BUSY_GATE = "gateway-1", "gateway-2"


class Stage:
    def __init__(self, url, shards):
        """`shards` gives the game of each."""
        self.connection = BlockingConnection(url)
        self.connection.client.config_set("appendfsync", "no")
        self.call = self.connection.call
        self._random = Random(SEED)
        self.network = Network(self._random)
        self.timeline = self.network.timeline
        self.timeline.skipped_s = START_S - FIRST_UNIX_S
        self.games = {}
        self.processes = {}
        self.on_request = lambda request: None
        self._url = url
        self.database = SimulatedDatabase(self.connection, self.network)
        self.database.on_run = lambda request, _: self.on_request(request)
        for name, game in shards.items():
            self._start_shard(name, game)
        self.gateways = SimulatedServers(self.database, None, None)
        self.gateways.offload = lambda work, then: self.timeline.at(0, lambda: then(work()))
        for name, limits in ((OPEN_GATE, UNLIMITED), (BUSY_GATE, LoginLimits(1, 0, 1))):
            self.gateways.limits = limits
            self.gateways.start(name)
        self.run(500)

    def _start_shard(self, name, game):
        process = self.processes[name] = Process(self.timeline, name)
        opened = installed_games()[game].prepare(Settings(seed=SEED), lambda: None)(self.connection)

        def make_game():
            self.games[name] = opened.make_game()
            return self.games[name]

        context = ShardContext(
            process,
            StoreClient(SimulatedTransport(self.database, process), process),
            TIMING,
            self._random.randbytes,
            ShardMetrics(CollectorRegistry()),
        )
        shard = Shard(
            ShardIdentity(game, opened.stored_settings, name, name),
            make_game,
            context,
            opened.content_provider,
        )
        self.network.listen(name, process, shard.connect)

    def unix_s(self):
        return Process(self.timeline, "clock").unix_s()

    def run(self, duration_ms):
        self.timeline.run_for(duration_ms)

    def run_until(self, condition, limit_ms=20_000):
        assert self.timeline.run_until(condition, limit_ms, 20), f"it did not happen within {limit_ms} ms"

    def tessera(self, *words):
        """Run a command, on simulated time and in nobody's name. Returns what it printed."""
        with (
            patch("time.sleep", lambda seconds: self.run(1000 * seconds)),
            patch("time.time", self.unix_s),
            patch("socket.gethostname", lambda: "host"),
            patch.dict(os.environ, SUDO_USER="operator"),
            contextlib.redirect_stdout(io.StringIO()) as printed,
        ):
            build_app()([*map(str, words), "--redis", self._url], standalone_mode=False)
        return printed.getvalue()

    def greed(self, **login):
        return Client(self, ClientCore(**login)).join()

    def isles(self, **login):
        return Client(self, IslesCore(**login)).join()


class Client:
    """One of the SDK's cores on a connection that never reconnects."""

    def __init__(self, stage, core, address="192.0.2.1", on_bytes=lambda client, sender, data: None):
        self.core = core
        self.view = core.view
        self._stage = stage
        self._on_bytes = on_bytes
        self._process = Process(stage.timeline, address)
        self._wire = None
        stage.gateways.addresses[address] = address
        self._keep_alive()

    @property
    def place(self):
        return self.view.me.x, self.view.me.y

    def join(self, gateway=OPEN_GATE):
        """Returns once it is in the world, or has been refused."""
        self.dial(gateway)
        self._stage.run_until(lambda: self.core.attached or self.core.ended)
        self._stage.run(300)
        return self

    def dial(self, gateway=OPEN_GATE):
        if self._wire:
            self._wire.abort()
        self._wire = None
        self.core.connection_lost()
        self._stage.network.dial(self._process, gateway, self._connected, None)

    def do(self, asked):
        """Send a command or an account request that was made on `core`, and wait for its answer."""
        self.flush()
        self._stage.run_until(lambda: getattr(asked, "outcome", getattr(asked, "answer", None)) is not None)
        self._stage.run(200)
        return asked

    def ask(self, request):
        return self.do(self.core.request(request))

    def quit(self):
        self.core.quit()
        self.flush()
        self._stage.run_until(lambda: self.core.ended)

    def flush(self):
        if self._wire and not self._wire.is_closing() and (data := self.core.data_to_send(self._now_s())):
            self._on_bytes(self, "client", data)
            self._wire.write(data)

    def data_received(self, data):
        for whole in (frame(*each) for each in self._splitter.feed(data)):
            self.core.receive(whole, self._now_s())
            self._on_bytes(self, "server", whole)

    def connection_lost(self):
        pass

    def _connected(self, wire):
        self._wire, self._splitter = wire, FrameSplitter(MAX_SERVER_FRAME_BYTES)
        self.core.connection_made(self._now_s())
        self.flush()
        return self

    def _keep_alive(self):
        self.flush()
        self._process.after(1000, self._keep_alive)

    def _now_s(self):
        return self._process.now_ms() / 1000
