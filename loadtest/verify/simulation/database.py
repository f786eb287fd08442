"""Simulated connections to the real Redis, which runs each request at the instant that it arrives."""

from collections.abc import Callable
from functools import partial
from typing import Any

from loadtest.verify.simulation.network import Channel, Network
from loadtest.verify.simulation.timeline import Process
from store.client.connections import BlockingConnection
from store.client.requests import Request
from store.client.transport import OnReply, Reply, WorldTransport
from store.errors import Unavailable
from store.world.identity import check_server, create

LONGEST_DELAY_MS = 4000


class SimulatedDatabase:
    """It may be away, but what it holds is sound. `FaultyDatabase` adds the rest."""

    world_id = ""
    accepts_rollback = True

    def __init__(self, connection: BlockingConnection, network: Network) -> None:
        """Empties the Redis, which must be the caller's own, and makes a new world in it."""
        connection.client.flushall()
        connection.call(create(network.rng.randbytes))
        self.network = network
        self.rng = network.rng
        self.on_run: Callable[[Request[Any], Reply], None] = lambda request, reply: None
        """Called when Redis has run a request, before the reply leaves."""
        self.loss_rate = 0.0
        self.pending_freezes: dict[str, float] = {}
        """For how long to freeze each of these shards, once Redis has run its next poll."""
        self.runs = 0
        """Like Redis's run id: a restart changes it."""
        self._connection = connection
        self._down_until_ms = 0.0

    def restart(self, outage_ms: float) -> None:
        self.runs += 1
        self._down_until_ms = self.network.timeline.now_ms + outage_ms

    def execute(self, request: Request[Any], run: int, world_id: str = "", commits: int = 0) -> Reply:
        """A request that was sent to an earlier run of the server dies with it."""
        if run != self.runs or self.network.timeline.now_ms < self._down_until_ms:
            return Unavailable("Redis is away")
        self.network.timeline.trace(request.argument + request.bulk)
        return self._run(request, world_id, commits)

    def answer(self, reply: Reply, on_reply: OnReply) -> None:
        on_reply(reply)

    def _run(self, request: Request[Any], world_id: str, commits: int) -> Reply:
        reply = self._connection.attempt(request)
        if isinstance(reply, Unavailable):
            raise reply  # No fault of ours: a script has failed.
        self.on_run(request, reply)
        return reply


class SimulatedTransport(WorldTransport):
    def __init__(self, database: SimulatedDatabase, process: Process) -> None:
        super().__init__(accepts_rollback=database.accepts_rollback)
        self.world_id = database.world_id
        self._database = database
        self._process = process
        self._out, self._back = Channel(database.network), Channel(database.network)
        self._checked_run: int | None = None

    def send(self, request: Request[Any], on_reply: OnReply) -> None:
        self._out.carry(lambda: self._arrive(request, on_reply))

    def _arrive(self, request: Request[Any], on_reply: OnReply) -> None:
        database, run = self._database, self._database.runs
        # A real connection contains damage before it is checked, too.
        reply: Reply | None = None if request.name == "handle_damage" else self._refusal_of(run)
        if reply is None and database.rng.random() < database.loss_rate:
            self._lose(request, run)
            reply = Unavailable("the connection broke")
        elif reply is None:
            reply = self._execute(request, run)
        if request.name == "poll" and self._process.name in database.pending_freezes:
            self._process.freeze(database.pending_freezes.pop(self._process.name))

        def carry_back(reply: Reply) -> None:
            self._back.carry(lambda: self._process.run(lambda: self._pass_on(request, on_reply, reply)))

        database.answer(reply, carry_back)

    def _execute(self, request: Request[Any], run: int) -> Reply:
        return self._database.execute(request, run, self.world_id, self.least_commits)

    def _refusal_of(self, run: int) -> Unavailable | None:
        if self._checked_run != run:
            reply = self._execute(check_server(str(run), self._database.rng.randbytes), run)
            if isinstance(reply, Unavailable):
                return reply
            self._checked_run = run
        return None

    def _lose(self, request: Request[Any], run: int) -> None:
        """The sender hears nothing. The request runs now, or long after its retry, or never."""
        database, timeline = self._database, self._database.network.timeline
        fate = database.rng.choice(("now", "late", "never"))
        if fate == "now":
            self._execute(request, run)
        elif fate == "late":
            execute = partial(database.execute, request, run, self.world_id, self.least_commits)
            timeline.after(database.rng.uniform(0, LONGEST_DELAY_MS), execute)
