"""The Redis servers of a fault run: a primary, its replica, and an empty one.

Servers reach them only through proxies, which move from one to another as a provider's address would.
"""

import asyncio
import contextlib
import math
import time
from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import redis

from loadtest.verify.chaos.findings import Finding
from loadtest.verify.chaos.process import SupervisedProcess
from loadtest.verify.fault_proxy import HOST, FaultProxy
from store.client.connections import BlockingConnection
from store.local.redis_program import find_redis
from store.local.server import LocalRedis

REDIS_NAMES = ("redis-1", "redis-2", "redis-empty")
POLL_S = 0.05
# For a replica that an earlier fault has upset.
SYNC_LIMIT_S = 3
# Longer than any lag.
STALL_S = 10


class RedisInstance(NamedTuple):
    server: SupervisedProcess
    local: LocalRedis
    connection: BlockingConnection

    async def command(self, *words: str) -> Any:
        """None if it is away."""
        with contextlib.suppress(redis.ConnectionError, redis.TimeoutError):
            return await asyncio.to_thread(self.connection.client.execute_command, *words)
        return None

    async def info(self, *sections: str) -> dict[str, Any]:
        return await self.command("INFO", *sections) or {}


class RedisGroup:
    def __init__(
        self,
        folder: Path,
        add: Callable[[str, Sequence[str]], SupervisedProcess],
        cleanup: contextlib.AsyncExitStack,
    ) -> None:
        program, instances = find_redis(lambda _: None), []
        for name in REDIS_NAMES:
            local = LocalRedis(folder / name)
            connection = cleanup.enter_context(contextlib.closing(BlockingConnection(local.url)))
            instances.append(RedisInstance(add(name, local.command(program)), local, connection))
        self.primary, self.replica, self._empty = instances
        self.findings: list[Finding] = []
        self.is_failing_over = False
        self.empty_since = math.inf
        self._replication = FaultProxy(self.primary.local.socket)
        self._cleanup = cleanup
        self._proxies: list[FaultProxy] = []
        self._is_denying = False

    async def start_replication(self) -> None:
        await self._cleanup.enter_async_context(self._replication)
        self._make_replica(self.replica)

    @property
    def is_empty(self) -> bool:
        return self.empty_since < math.inf

    async def add_proxy(self) -> FaultProxy:
        self._proxies.append(proxy := FaultProxy(self.primary.local.socket))
        return await self._cleanup.enter_async_context(proxy)

    async def poll_starts(self) -> None:
        """Tell each one's `SupervisedProcess` once it has started."""
        for each in (self.primary, self.replica, self._empty):
            if not each.server.has_started:
                info = await each.info("server", "persistence")
                each.server.seen_running(0 if info.get("loading", 1) else info["process_id"])

    async def load_script(self, source: str) -> bytes | None:
        sha = await self.primary.command("SCRIPT LOAD", source)
        return sha and str(sha).encode()

    async def deny(self, command: str, seconds: float) -> bool:
        """Returns whether a script was refused for it."""
        if self._is_denying:
            return False
        primary, self._is_denying = self.primary, True

        async def denials() -> int:
            return int((await primary.info("errorstats")).get("errorstat_NOPERM", {"count": 0})["count"])

        before = await denials()
        await primary.command("ACL", "SETUSER", "default", f"-{command}")
        await asyncio.sleep(seconds)
        took_effect = await denials() > before
        # One that is away forgets the rule by itself.
        await primary.command("ACL", "SETUSER", "default", "+@all")
        self._is_denying = False
        return took_effect

    @contextlib.asynccontextmanager
    async def emptied(self) -> AsyncIterator[None]:
        self.empty_since = time.monotonic()
        self._redirect()
        yield
        self.empty_since = math.inf
        self._redirect()
        if keys := await self._empty.command("KEYS", "*"):
            self.findings.append(Finding("unsound", f"{min(keys).decode()} was written to an empty Redis"))

    async def fail_over(self, lag_s: float) -> bool:
        """The replica hears nothing for a while, and then takes over. The old primary becomes its replica."""
        if self.is_failing_over:
            return False
        self.is_failing_over = True
        try:
            if not await self._wait_for_the_replica():
                return False
            self._replication.delay_s = STALL_S
            await asyncio.sleep(lag_s)
            if not await self.replica.command("REPLICAOF", "NO", "ONE"):
                return False
            self.primary, self.replica = self.replica, self.primary
            self.primary.server.more_arguments = ()
            self._replication.upstream = self.primary.local.socket
            self._make_replica(self.replica)
            self._redirect()
            return True
        finally:
            self._replication.delay_s = 0
            self._replication.cut()
            self.is_failing_over = False

    async def _wait_for_the_replica(self) -> bool:
        """Until it has the world, also on its disk."""
        deadline = time.monotonic() + SYNC_LIMIT_S
        while time.monotonic() < deadline:
            if self.primary.server.is_serving and self.replica.server.is_serving:
                info = await self.replica.info("replication", "persistence")
                is_saved = not (info.get("aof_rewrite_in_progress") or info.get("aof_rewrite_scheduled"))
                if info.get("master_link_status") == "up" and is_saved:
                    return True
            await asyncio.sleep(POLL_S)
        return False

    def _make_replica(self, instance: RedisInstance) -> None:
        instance.server.more_arguments = ("--replicaof", HOST, str(self._replication.port))
        instance.server.kill()

    def _redirect(self) -> None:
        for proxy in self._proxies:
            proxy.upstream = (self._empty if self.is_empty else self.primary).local.socket
            proxy.cut()
