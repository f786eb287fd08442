"""Carries requests to a real Redis: pipelined for the servers, one at a time for commands."""

import asyncio
import re
import secrets
from collections.abc import Callable
from typing import Any, TypeVar

import redis
import redis.asyncio
from redis.backoff import NoBackoff
from redis.exceptions import NoScriptError, OutOfMemoryError, ReadOnlyError
from redis.retry import Retry

from store.errors import Refused, StoreError, Unavailable
from store.requests import Request
from store.world import check_server

T = TypeVar("T")
OnReply = Callable[[list[Any] | Unavailable], None]

# Far above a slow disk's sync, and short enough that a dead connection is soon replaced.
REPLY_TIMEOUT_S = 5.0
# Requests that share a round trip, and with it one sync of Redis's log.
MAX_BATCH = 512


def _unavailable(error: Exception) -> Unavailable:
    if isinstance(error, OutOfMemoryError):
        return Unavailable("Redis is out of memory")
    if isinstance(error, TimeoutError | redis.TimeoutError):
        return Unavailable("Redis does not answer")
    return Unavailable(f"Redis is not available: {error}")


def without_password(url: str) -> str:
    return re.sub(r"(?<=password=)[^&]*", "***", re.sub(r"(?<=//).*@", "***@", url))


class BlockingConnection:
    def __init__(self, url: str) -> None:
        # Left to itself, redis-py would repeat a request whose reply was lost.
        self.client = redis.Redis.from_url(
            url, protocol=2, socket_timeout=REPLY_TIMEOUT_S, retry=Retry(NoBackoff(), 0)
        )

    def attempt(self, request: Request[Any]) -> list[Any] | Unavailable:
        execute: Callable[..., list[Any]] = self.client.execute_command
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
        pool = redis.asyncio.ConnectionPool.from_url(url, protocol=2, socket_timeout=None)
        self._connection: Any = pool.make_connection()  # type: ignore[no-untyped-call]
        self._queue: list[tuple[Request[Any], OnReply]] = []
        self._queued = asyncio.Event()
        self._known_scripts: set[str] = set()
        self._is_checked = False

    def send(self, request: Request[Any], on_reply: OnReply) -> None:
        self._queue.append((request, on_reply))
        self._queued.set()

    async def run(self) -> None:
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
            await self._connection.disconnect(nowait=True)

    async def _exchange(self, requests: list[Request[Any]]) -> list[Any]:
        replies: list[Any] = []
        commands = []
        for request in requests:
            commands.append(request.command(with_source=request.name not in self._known_scripts))
            self._known_scripts.add(request.name)
        try:
            async with asyncio.timeout(REPLY_TIMEOUT_S):
                if not self._is_checked:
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
