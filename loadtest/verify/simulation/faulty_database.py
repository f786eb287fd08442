"""A Redis whose scripts may fail, which may come back empty, and whose replica may lag or take over.

The world is in one of the real Redis's databases. The replica's copy, or the empty Redis, is in another.
"""

import contextlib
from collections import Counter, deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import redis

from loadtest.errors import Violation
from loadtest.limits import MAX_SCRIPT_COMMANDS
from loadtest.verify.script_faults import PLANTED, failing_source
from loadtest.verify.simulation.database import SimulatedDatabase
from loadtest.verify.simulation.network import Network
from loadtest.verify.simulation.timeline import Action
from store.client.addresses import split_url
from store.client.connections import BlockingConnection
from store.client.replies import failure_in
from store.client.requests import Request
from store.client.transport import REPLICA_TIMEOUT_MS, OnReply, Reply, too_few_replicas
from store.errors import Damaged, Unavailable, Unusable
from store.keys import WORLD_KEY
from store.world import identity

# The servers treat replicas as they would with this.
URL = "redis+sentinel://sentinel/world"
LIVE, SPARE = 0, 1
_COPY_TO_SPARE = (
    f"for _, key in ipairs(redis.call('KEYS', '*')) do redis.call('COPY', key, key, 'DB', {SPARE}) end"
)


class FaultyDatabase(SimulatedDatabase):
    def __init__(
        self, connection: BlockingConnection, network: Network, on_saved: Callable[[Request[Any]], None]
    ) -> None:
        """`on_saved` is told of each request that has been carried out whole, once the replica has it."""
        super().__init__(connection, network)
        self._on_saved = on_saved
        self.world_id = connection.call(identity.open_world()).id
        self._replicas = split_url(URL)[1].replicas or 0
        self.accepts_rollback = not self._replicas
        self.counts: Counter[str] = Counter()
        self.denied: str | None = None
        """A command that the servers' user may not run."""
        self.failure_rate = 0.0
        """The share of scripts in which a command is to fail."""
        self.before_next_commit: Action | None = None
        self._client: Any = connection.client
        self._unfinished: Request[Any] | None = None
        self._impostor: dict[bytes, Any] | None = None
        self._unreplicated: list[Request[Any]] | None = None
        self._unfinished_at_replica: Request[Any] | None = None
        self._waiting: deque[tuple[Reply, OnReply]] = deque()

    @property
    def is_settled(self) -> bool:
        """Whether it holds the world, with no script half written, and its replica keeps up."""
        return self._impostor is None and self._unreplicated is None and self._unfinished is None

    # Failing commands

    def _run(self, request: Request[Any], world_id: str, commits: int) -> Reply:
        if request.name == "commit" and self.is_settled and (action := self.before_next_commit):
            self.before_next_commit = None
            action()
        reply = self._send(request, world_id, commits)
        if self._impostor is not None:
            if not isinstance(reply, Unavailable):
                raise Violation(f"a Redis without the world ran the script {request.name}")
            self.counts["requests_without_a_world"] += isinstance(reply, Unusable)
            return reply
        # Only a failing command leaves writes unfinished, and they count as saved once they are finished.
        if self._unfinished is not None:
            if not self._client.hexists(WORLD_KEY, "unfinished"):
                self._save(self._unfinished)
                self._unfinished = None
        elif isinstance(reply, Damaged) and reply.kind == "unfinished":
            self._unfinished = request
            self.counts["unfinished_scripts"] += 1
        if isinstance(reply, list) and reply[0] == b"ok":
            self._save(request)
        return reply

    def _send(self, request: Request[Any], world_id: str, commits: int) -> Reply:
        command_for = partial(request.command, world_id=world_id, commits=commits)
        command = command_for(with_source=False)
        if self.failure_rate and self.rng.random() < self.failure_rate:
            source = failing_source(request.name, self.rng.randint(1, MAX_SCRIPT_COMMANDS))
            command = "EVAL", source, *command[2:]
        try:
            try:
                reply = self._as_the_servers_user(command)
            except redis.exceptions.NoScriptError:
                reply = self._as_the_servers_user(command_for(with_source=True))
        except redis.ResponseError as error:
            if PLANTED in str(error):
                self.counts["failed_reads"] += 1
            elif self.denied and any(
                words in str(error) for words in ("may not run", "can't run", "no perm")
            ):
                self.counts["denied_scripts"] += 1
            else:
                raise  # No fault of ours: a script has failed.
            return Unavailable(str(error))
        return failure_in(reply, world_id, commits) or reply

    def _as_the_servers_user(self, command: tuple[str | bytes, ...]) -> list[Any]:
        if not self.denied:
            return list(self._client.execute_command(*command))
        pipeline = self._client.pipeline(transaction=False)
        pipeline.execute_command("ACL", "SETUSER", "default", f"-{self.denied}")
        pipeline.execute_command(*command)
        pipeline.execute_command("ACL", "SETUSER", "default", "+@all")
        if isinstance(reply := pipeline.execute(raise_on_error=False)[1], Exception):
            raise reply
        return list(reply)

    # An empty Redis

    def lose_world(self, *, to_another: bool) -> None:
        self._client.swapdb(LIVE, SPARE)
        if to_another:
            self._connection.call(identity.create(self.rng.randbytes))
        self._impostor = self._contents()

    def bring_world_back(self) -> None:
        if self._contents() != self._impostor:
            raise Violation("a Redis without the world was written to")
        self._client.pipeline().flushdb().swapdb(LIVE, SPARE).execute()
        self._impostor = None
        self.restart(0)

    def _contents(self) -> dict[bytes, Any]:
        return {key: self._client.dump(key) for key in self._client.keys("*")}

    # The replica

    def stall_replica(self) -> None:
        self._client.eval(_COPY_TO_SPARE, 0)
        self._unreplicated, self._unfinished_at_replica = [], self._unfinished

    def let_replica_catch_up(self) -> None:
        self._drop_spare()
        saved, self._unreplicated = self._unreplicated or [], None
        for request in saved:
            self._save(request)
        while self._waiting:
            self.counts["replies_held_for_the_replica"] += 1
            self.answer(*self._waiting.popleft())

    def promote_replica(self, outage_ms: float) -> None:
        self._client.swapdb(LIVE, SPARE)
        self._drop_spare()
        self.counts["commits_dropped_by_failover"] += sum(
            request.name == "commit" for request in set(self._unreplicated or ())
        )
        self._unreplicated, self._unfinished = None, self._unfinished_at_replica
        self.restart(outage_ms)

    def restart(self, outage_ms: float) -> None:
        super().restart(outage_ms)
        while self._waiting:
            self._waiting.popleft()[1](Unavailable("the connection broke"))

    def answer(self, reply: Reply, on_reply: OnReply) -> None:
        if self._unreplicated is None or not (failure := too_few_replicas(0, self._replicas)):
            on_reply(reply)
            return
        self._waiting.append(held := (reply, on_reply))
        self.network.timeline.after(REPLICA_TIMEOUT_MS, partial(self._give_up, held, failure))

    def _give_up(self, held: tuple[Reply, OnReply], failure: Unavailable) -> None:
        if self._waiting and self._waiting[0] is held:
            self._waiting.popleft()[1](failure)

    def _save(self, request: Request[Any]) -> None:
        if self._unreplicated is None:
            self._on_saved(request)
        else:
            self._unreplicated.append(request)

    @contextlib.contextmanager
    def copied(self) -> Iterator[None]:
        """Meanwhile the SPARE database has a copy of the world. It must be settled."""
        self._client.eval(_COPY_TO_SPARE, 0)
        yield
        self._drop_spare()

    def _drop_spare(self) -> None:
        self._client.pipeline().swapdb(LIVE, SPARE).flushdb().swapdb(LIVE, SPARE).execute()
