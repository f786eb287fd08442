"""The world of a fault run.

It starts the servers itself, where `tessera up` would hide how each one exited, restart it at once, and
give them all the same way to Redis.
"""

import asyncio
import contextlib
import secrets
import socket
import tempfile
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import TypeVar

from loadtest.errors import LoadError
from loadtest.verify.chaos.corruption import LiveCorruption
from loadtest.verify.chaos.findings import Finding
from loadtest.verify.chaos.holdings import write_quick_content
from loadtest.verify.chaos.process import SupervisedProcess, wait_until
from loadtest.verify.chaos.redis_group import REDIS_NAMES, RedisGroup
from loadtest.verify.fault_proxy import HOST, FaultProxy
from loadtest.world import TESSERA, environment_of
from protocol.greed import NAME
from shard.games.greed.worldgen.world_plan import WorldPlan
from store.client.requests import Request
from store.errors import Unavailable
from store.local.process_group import ProcessGroup
from store.local.server import LocalRedis
from store.world import identity, presence

T = TypeVar("T")

SHARDS = 4
GATEWAYS = 2
CLIENT_PROXIES = 3
LEASE_S = 2.0
POLL_S = 0.1
START_LIMIT_S = 60
REPLICAS = 1
PROGRAMS = {"gateway": TESSERA, "shard": (*TESSERA[:-1], "loadtest.verify.chaos.faulty_shard")}


class Cluster:
    def __init__(self, folder: Path, group: ProcessGroup, cleanup: contextlib.AsyncExitStack) -> None:
        self.shards: list[SupervisedProcess] = []
        self.gateways: list[SupervisedProcess] = []
        self.redis_proxies: dict[SupervisedProcess, FaultProxy] = {}
        self.client_proxies: list[FaultProxy] = []
        """Proxies to the socket that the gateways share."""
        self.owners: dict[str, str] = {}
        """The shard of each zone, as of a moment ago."""
        self._folder = folder
        self._content = write_quick_content(folder / "content")
        self._group = group
        self._cleanup = cleanup
        self._supervisors: dict[SupervisedProcess, asyncio.Task[None]] = {}
        self.redis_group = RedisGroup(folder, self._add, cleanup)
        self.corruption = LiveCorruption(self.redis_group, group)

    @property
    def redis(self) -> SupervisedProcess:
        return self.redis_group.primary.server

    @property
    def servers(self) -> list[SupervisedProcess]:
        return list(self._supervisors)

    def findings(self) -> list[Finding]:
        return [
            *self.redis_group.findings,
            *(finding for server in self.servers for finding in server.findings),
        ]

    async def call(self, request: Request[T]) -> T:
        """Call Redis directly, past every proxy. Raises Unavailable."""
        return await asyncio.to_thread(self.redis_group.primary.connection.call, request)

    async def wait_until_serving(self, among: Sequence[SupervisedProcess]) -> list[str]:
        """Wait for these servers to be serving, and name those that never are."""
        await wait_until(lambda: all(server.is_serving for server in among), START_LIMIT_S)
        return [server.name for server in among if not server.is_serving]

    def power_off(self) -> None:
        """Kill every process. Only Redis comes back."""
        self.redis.kill()
        self._stop(self.redis_group.replica.server)
        for server in (*self.shards, *self.gateways):
            self._stop(server)

    async def start(self, plan: WorldPlan) -> None:
        await self.redis_group.start_replication()
        self._cleanup.callback(asyncio.create_task(self._poll()).cancel)
        await self._require_all()
        await self.call(identity.create(secrets.token_bytes))
        for number in range(1, SHARDS + 1):
            self.shards.append(await self._add_behind_proxy("shard", number, plan))
        listening = self._cleanup.enter_context(socket.create_server((HOST, 0)))
        for number in range(1, GATEWAYS + 1):
            self.gateways.append(await self._add_behind_proxy("gateway", number, plan, listening.fileno()))
        for _ in range(CLIENT_PROXIES):
            proxy = FaultProxy(listening.getsockname())
            self.client_proxies.append(await self._cleanup.enter_async_context(proxy))
        await self._require_all()

    async def _require_all(self) -> None:
        if absent := await self.wait_until_serving(self.servers):
            reasons = [finding.text for finding in self.findings()] or [f"{absent[0]} never became ready"]
            raise LoadError(f"the world did not start: {reasons[0]}")

    async def _add_behind_proxy(
        self, role: str, number: int, plan: WorldPlan, *listening_fds: int
    ) -> SupervisedProcess:
        proxy = await self.redis_group.add_proxy()
        name = f"{role}-{number}"
        server = self._add(
            name,
            [*PROGRAMS[role], role, "--id", name, *(f"--listening-fd={fd}" for fd in listening_fds)],
            listening_fds,
            redis=f"{proxy.url('redis')}?replicas={REPLICAS}",
            content=self._content,
            seed=plan.seed,
            world_size=plan.size,
            lease_ms=round(1000 * LEASE_S),
        )
        self.redis_proxies[server] = proxy
        return server

    def _add(
        self, name: str, arguments: Sequence[str], fds: Sequence[int] = (), **settings: object
    ) -> SupervisedProcess:
        log = self._folder / f"{name}.log"
        server = SupervisedProcess(
            name, arguments, self._group, log, env=environment_of(settings), pass_fds=fds
        )
        self._supervisors[server] = asyncio.create_task(server.keep_running())
        self._cleanup.callback(self._stop, server)
        return server

    def _stop(self, server: SupervisedProcess) -> None:
        self._supervisors[server].cancel()
        server.close()

    async def _poll(self) -> None:
        while True:
            await self.redis_group.poll_starts()
            try:
                overview = await self.call(presence.overview(NAME))
            except Unavailable:
                self.owners = {}
            else:
                self.owners = overview.owners
                pids = {process.id: process.pid for process in overview.processes}
                for server in (*self.shards, *self.gateways):
                    server.seen_running(pids.get(server.name, 0))
            await asyncio.sleep(POLL_S)


@contextlib.asynccontextmanager
async def throwaway_cluster(plan: WorldPlan) -> AsyncIterator[Cluster]:
    folder = Path(tempfile.mkdtemp(prefix="tessera-chaos-"))
    redis_paths = [path for name in REDIS_NAMES for path in LocalRedis(folder / name).paths()]
    with ProcessGroup(remove=[*redis_paths, folder]) as group:
        async with contextlib.AsyncExitStack() as cleanup:
            cluster = Cluster(folder, group, cleanup)
            await cluster.start(plan)
            yield cluster
