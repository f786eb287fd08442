"""Carries requests to a real Redis: pipelined for the servers, one at a time for commands."""

import asyncio
import contextlib
import logging
import re
import secrets
import time
from collections.abc import Callable
from typing import Any, TypeVar

import redis
import redis.asyncio
from redis.backoff import NoBackoff
from redis.exceptions import NoScriptError, OutOfMemoryError, ReadOnlyError
from redis.retry import Retry

from store import sentinels
from store.addresses import explain, sentinels_in
from store.errors import Refused, StoreError, Unavailable
from store.requests import Request
from store.world import check_server

log = logging.getLogger(__name__)

T = TypeVar("T")
OnReply = Callable[[list[Any] | Unavailable], None]

# Far above a slow disk's sync, and short enough that a dead connection is soon replaced.
REPLY_TIMEOUT_S = 5.0
# Requests that share a round trip, and with it one sync of Redis's log.
MAX_BATCH = 512
# What is committed to a deposed primary is lost, so a server must not stay with one for long.
SENTINEL_POLL_S = 1.0


def _unavailable(error: Exception) -> Unavailable:
    if isinstance(error, OutOfMemoryError):
        return Unavailable("Redis is out of memory")
    if isinstance(error, TimeoutError | redis.TimeoutError):
        return Unavailable("Redis does not answer")
    return Unavailable(f"Redis is not available: {explain(error)}")


class BlockingConnection:
    def __init__(self, url: str) -> None:
        options: dict[str, Any] = {
            "protocol": 2,
            "socket_timeout": REPLY_TIMEOUT_S,
            "socket_connect_timeout": REPLY_TIMEOUT_S,
            # Left to itself, redis-py would repeat a request whose reply was lost.
            "retry": Retry(NoBackoff(), 0),
        }
        self._sentinels = sentinels_in(url)
        self._connected_at = time.monotonic()
        if self._sentinels:
            self.client = redis.Redis.from_pool(sentinels.blocking_pool(self._sentinels, **options))
        else:
            self.client = redis.Redis.from_url(url, **options)

    def attempt(self, request: Request[Any]) -> list[Any] | Unavailable:
        execute: Callable[..., list[Any]] = self.client.execute_command
        if self._sentinels and time.monotonic() - self._connected_at > SENTINEL_POLL_S:
            # An old connection may lead to a deposed primary, and a new one asks the sentinels.
            self.client.connection_pool.disconnect(inuse_connections=False)
            self._connected_at = time.monotonic()
        try:
            try:
                return execute(*request.command(with_source=False))
            except NoScriptError:
                return execute(*request.command(with_source=True))
        except (redis.RedisError, OSError) as error:
            return _unavailable(error)

    def call(self, request: Request[T]) -> T:
        reply = self.attempt(request)
        answer = reply if isinstance(reply, Unavailable) else request.read(reply)
        if isinstance(answer, Refused | Unavailable):
            raise answer
        return answer

    def server_pid(self) -> int:
        try:
            info: Any = self.client.info("server")
        except redis.RedisError as error:
            raise StoreError(str(_unavailable(error))) from error
        return int(info["process_id"])

    def close(self) -> None:
        self.client.close()


class PipelinedConnection:
    """A courier on one connection. It works while `run` does."""

    def __init__(self, url: str) -> None:
        options: dict[str, Any] = {"protocol": 2, "socket_timeout": None}
        self._sentinels = sentinels_in(url)
        self._pool: Any = (
            sentinels.async_pool(self._sentinels, **options)
            if self._sentinels
            else redis.asyncio.ConnectionPool.from_url(url, **options)
        )
        self._connection: Any = self._pool.make_connection()  # type: ignore[no-untyped-call]
        self._deadline: asyncio.Timeout | None = None
        self._queue: list[tuple[Request[Any], OnReply]] = []
        self._queued = asyncio.Event()
        self._known_scripts: set[str] = set()
        self._is_checked = False

    def send(self, request: Request[Any], on_reply: OnReply) -> None:
        self._queue.append((request, on_reply))
        self._queued.set()

    async def run(self) -> None:
        following = asyncio.create_task(self._follow_sentinels()) if self._sentinels else None
        try:
            while True:
                await self._queued.wait()
                batch, self._queue = self._queue[:MAX_BATCH], self._queue[MAX_BATCH:]
                if not self._queue:
                    self._queued.clear()
                replies = await self._exchange([request for request, _ in batch])
                for (request, on_reply), reply in zip(batch, replies, strict=True):
                    if isinstance(reply, NoScriptError):
                        self._known_scripts.clear()
                        self.send(request, on_reply)
                    else:
                        on_reply(_unavailable(reply) if isinstance(reply, Exception) else reply)
        finally:
            if following is not None:
                following.cancel()
                await asyncio.wait([following])
                await self._pool.sentinel_manager.aclose()
            await self._connection.disconnect(nowait=True)

    async def _follow_sentinels(self) -> None:
        """A primary that is cut off from its sentinels never hears that it was deposed, and serves on."""
        while True:
            await asyncio.sleep(SENTINEL_POLL_S)
            with contextlib.suppress(redis.RedisError):
                primary = await self._pool.sentinel_manager.discover_master(self._pool.service_name)
                if self._connection.is_connected and primary != (
                    self._connection.host,
                    self._connection.port,
                ):
                    log.warning("the sentinels name a new primary, at %s:%d", *primary)
                    self._is_checked = False
                    if self._deadline is not None and not self._deadline.expired():
                        self._deadline.reschedule(0)

    async def _exchange(self, requests: list[Request[Any]]) -> list[Any]:
        replies: list[Any] = []
        commands = []
        for request in requests:
            commands.append(request.command(with_source=request.name not in self._known_scripts))
            self._known_scripts.add(request.name)
        try:
            async with asyncio.timeout(REPLY_TIMEOUT_S) as self._deadline:
                if not (self._is_checked and self._connection.is_connected):
                    await self._connection.disconnect(nowait=True)
                    # Sending would connect too, but to the last address, without asking the sentinels.
                    await self._connection.connect()
                    await self._check_server()
                await self._connection.send_packed_command(self._connection.pack_commands(commands))
                while len(replies) < len(requests):
                    try:
                        replies.append(await self._connection.read_response())
                    except ReadOnlyError:
                        raise  # This server has become a replica, so look for the primary again.
                    except redis.ResponseError as error:
                        replies.append(error)
        except (redis.RedisError, OSError) as error:
            self._is_checked = False
            await self._connection.disconnect(nowait=True)
            replies += [error] * (len(requests) - len(replies))
        finally:
            self._deadline = None
        return replies

    async def _check_server(self) -> None:
        await self._connection.send_command("INFO", "server", "replication")
        info = dict(
            re.findall(r"^(\w+):(\S*)", (await self._connection.read_response()).decode(), re.MULTILINE)
        )
        # The first changes at each restart, and the second at each promotion. The replication id itself
        # would also change whenever a first replica, or a backup, connects.
        server = f"{info['run_id']}:{info['master_replid2']}"
        await self._connection.send_command(
            *check_server(server, secrets.token_bytes).command(with_source=True)
        )
        await self._connection.read_response()
        self._is_checked = True
