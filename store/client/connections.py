"""Carries requests to a real Redis: pipelined for the servers, one at a time for commands.

No reply is passed on before the replicas that the URL asks for have all that it tells of.
"""

import asyncio
import contextlib
import logging
import re
import secrets
import time
from collections.abc import Callable
from typing import Any, TypeVar

import hiredis
import redis
import redis.asyncio
from redis.backoff import NoBackoff
from redis.exceptions import NoScriptError, OutOfMemoryError, ReadOnlyError
from redis.retry import Retry

from store import limits
from store.client import sentinels
from store.client.addresses import explain, sentinels_in, split_replicas
from store.client.durability import DURABLE_SETTINGS, weakness_of
from store.client.replies import failure_in, handle_damage, left_for_repair
from store.client.requests import Request, script
from store.client.transport import REPLICA_TIMEOUT_MS, OnReply, Reply, WorldTransport, too_few_replicas
from store.errors import Damaged, Refused, StoreError, Unavailable, Unusable
from store.world import identity

log = logging.getLogger(__name__)

T = TypeVar("T")

# Far above a slow disk's sync, and short enough that a dead connection is soon replaced.
REPLY_TIMEOUT_S = 5.0
# What is sent to a deposed primary is never confirmed, so a server must not stay with one for long.
SENTINEL_POLL_S = 1.0
# CONFIG SET can weaken a server that has passed its check.
RECHECK_S = 1.0


def _unavailable(error: Exception) -> Unavailable:
    if isinstance(error, Unavailable):
        return error
    if isinstance(error, OutOfMemoryError):
        return Unavailable("Redis is out of memory")
    if isinstance(error, TimeoutError | redis.TimeoutError):
        return Unavailable("Redis does not answer")
    return Unavailable(f"Redis is not available: {explain(error)}")


def _unreplicated(fenced: Reply, confirmed: Any, wanted: int) -> Unavailable | None:
    """Takes the replies to the barrier and to WAIT."""
    if isinstance(fenced, Unavailable):
        return fenced
    if isinstance(confirmed, Exception):
        return _unavailable(confirmed)
    return too_few_replicas(confirmed, wanted)


class BlockingConnection:
    def __init__(self, url: str, world_id: str = "") -> None:
        self.world_id = world_id
        """If set, no other world is used."""
        options: dict[str, Any] = {
            "protocol": 2,
            "socket_timeout": REPLY_TIMEOUT_S,
            "socket_connect_timeout": REPLY_TIMEOUT_S,
            # Left to itself, redis-py would repeat a request whose reply was lost.
            "retry": Retry(NoBackoff(), 0),
        }
        url, self._replicas = split_replicas(url)
        self._sentinels = sentinels_in(url)
        self._connected_at = time.monotonic()
        if self._sentinels:
            self.client = redis.Redis.from_pool(sentinels.blocking_pool(self._sentinels, **options))
        else:
            self.client = redis.Redis.from_url(url, **options)

    def attempt(self, request: Request[Any]) -> Reply:
        for _ in range(limits.MAX_DAMAGE_RETRIES):
            if not isinstance(reply := self.send(request), Damaged):
                return reply
            damage = reply
            handling = handle_damage(damage)
            if isinstance(outcome := self.send(handling), list):
                handling.read(outcome)
            elif not isinstance(outcome, Damaged):
                return outcome
        return left_for_repair(damage)

    def send(self, request: Request[Any]) -> Reply:
        """Once, and leaving any damage that it meets as it is."""
        if self._sentinels and time.monotonic() - self._connected_at > SENTINEL_POLL_S:
            # An old connection may lead to a deposed primary, and a new one asks the sentinels.
            self.client.connection_pool.disconnect(inuse_connections=False)
            self._connected_at = time.monotonic()
        try:
            if self._replicas and not script(request.name).is_read_only:
                return self._send_and_wait(request, self._replicas)
            execute: Callable[..., list[Any]] = self.client.execute_command
            try:
                return self._read(execute(*request.command(with_source=False, world_id=self.world_id)))
            except NoScriptError:
                return self._read(execute(*request.command(with_source=True, world_id=self.world_id)))
        except (redis.RedisError, OSError) as error:
            return _unavailable(error)

    def call(self, request: Request[T]) -> T:
        reply = self.attempt(request)
        result = reply if isinstance(reply, Unavailable) else request.read(reply)
        if isinstance(result, Refused | Unavailable):
            raise result
        return result

    def server_pid(self) -> int:
        try:
            info: Any = self.client.info("server")
        except redis.RedisError as error:
            raise StoreError(str(_unavailable(error))) from error
        return int(info["process_id"])

    def close(self) -> None:
        self.client.close()

    def _send_and_wait(self, request: Request[Any], replicas: int) -> Reply:
        pipeline: Any = self.client.pipeline(transaction=False)
        for each in (request, identity.barrier()):
            pipeline.execute_command(*each.command(with_source=True, world_id=self.world_id))
        pipeline.wait(replicas, REPLICA_TIMEOUT_MS)
        own, fenced, confirmed = pipeline.execute(raise_on_error=False)
        if isinstance(reply := self._read(own), Unavailable):
            return reply
        return _unreplicated(self._read(fenced), confirmed, replicas) or reply

    def _read(self, reply: list[Any] | Exception) -> Reply:
        if isinstance(reply, Exception):
            return _unavailable(reply)
        return failure_in(reply, self.world_id, 0) or reply


class PipelinedConnection(WorldTransport):
    """A transport on one connection, to one world. It works while `run` does."""

    def __init__(self, url: str, *, accept_weak: bool = False) -> None:
        options: dict[str, Any] = {"protocol": 2, "socket_timeout": None}
        url, self._replicas = split_replicas(url)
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
        self._recheck_at = 0.0
        self._accepts_weak = accept_weak
        super().__init__(accepts_rollback=accept_weak or self._replicas == 0)

    def send(self, request: Request[Any], on_reply: OnReply) -> None:
        self._queue.append((request, on_reply))
        self._queued.set()

    async def run(self) -> None:
        watcher = asyncio.create_task(self._watch_sentinels()) if self._sentinels else None
        try:
            while True:
                await self._queued.wait()
                batch, self._queue = self._queue[: limits.MAX_PIPELINED], self._queue[limits.MAX_PIPELINED :]
                if not self._queue:
                    self._queued.clear()
                replies = await self._exchange([request for request, _ in batch])
                for (request, on_reply), reply in zip(batch, replies, strict=True):
                    if isinstance(reply, list):
                        self._pass_on(request, on_reply, reply)
                    elif isinstance(reply, NoScriptError):
                        self._known_scripts.clear()
                        self.send(request, on_reply)
                    else:
                        self._pass_on(request, on_reply, _unavailable(reply))
        finally:
            if watcher is not None:
                watcher.cancel()
                await asyncio.wait([watcher])
                await self._pool.sentinel_manager.aclose()
            await self._connection.disconnect(nowait=True)

    async def _watch_sentinels(self) -> None:
        """A primary that is cut off from its sentinels never hears that it was deposed, and serves on."""
        while True:
            await asyncio.sleep(SENTINEL_POLL_S)
            with contextlib.suppress(redis.RedisError):
                primary = await self._pool.sentinel_manager.discover_master(self._pool.service_name)
                connection = self._connection
                if connection.is_connected and primary != (connection.host, connection.port):
                    log.warning("the sentinels name a new primary, at %s:%d", *primary)
                    self._is_checked = False
                    if self._deadline is not None and not self._deadline.expired():
                        self._deadline.reschedule(0)

    async def _exchange(self, requests: list[Request[Any]]) -> list[Any]:
        """For each request, a script's reply or an exception."""
        replies: list[Any] = []
        try:
            async with asyncio.timeout(REPLY_TIMEOUT_S) as self._deadline:
                if not (self._is_checked and self._connection.is_connected):
                    await self._connect()
                elif time.monotonic() > self._recheck_at:
                    await self._check_durability()
                if self._replicas:
                    replies = await self._send_and_wait(requests, self._replicas)
                else:
                    await self._send(requests, replies)
        except (redis.RedisError, OSError, Unavailable) as error:
            self._is_checked = False
            await self._connection.disconnect(nowait=True)
            replies += [error] * (len(requests) - len(replies))
        finally:
            self._deadline = None
        return replies

    async def _send(self, requests: list[Request[Any]], replies: list[Any], *more: tuple[Any, ...]) -> None:
        """Fills `replies` as they come, so that a broken connection spoils only the rest."""
        least = self.least_commits
        commands = []
        for request in requests:
            is_new = request.name not in self._known_scripts
            commands.append(request.command(with_source=is_new, world_id=self.world_id, commits=least))
            self._known_scripts.add(request.name)
        await self._connection.send_packed_command([*map(hiredis.pack_command, (*commands, *more))])
        for _ in requests:
            reply = await self._read()
            is_usual = isinstance(reply, Exception) or reply[0] == b"ok"
            replies.append(reply if is_usual else failure_in(reply, self.world_id, least) or reply)

    async def _send_and_wait(self, requests: list[Request[Any]], replicas: int) -> list[Any]:
        # Reads wait too: a poll brings what other shards have written.
        replies: list[Any] = []
        await self._send([*requests, identity.barrier()], replies, ("WAIT", replicas, REPLICA_TIMEOUT_MS))
        if isinstance(fenced := replies.pop(), Exception):
            self._known_scripts.clear()
            fenced = _unavailable(fenced)
        failure = _unreplicated(fenced, await self._read(), replicas)
        return [failure if failure and isinstance(reply, list) else reply for reply in replies]

    async def _read(self) -> Any:
        try:
            return await self._connection.read_response()
        except ReadOnlyError:
            raise  # This server has become a replica, so look for the primary again.
        except redis.ResponseError as error:
            return error

    async def _connect(self) -> None:
        await self._connection.disconnect(nowait=True)
        # Sending would connect too, but to the last address, without asking the sentinels.
        await self._connection.connect()
        self._known_scripts.clear()
        await self._connection.send_command("INFO", "server", "replication")
        info = dict(
            re.findall(r"^(\w+):(\S*)", (await self._connection.read_response()).decode(), re.MULTILINE)
        )
        # Before the durability: an empty Redis is the likelier fault, and the worse.
        found: list[Any] = []
        await self._send([identity.open_world()], found)
        if isinstance(found[0], Unusable):
            raise found[0]
        await self._check_durability()
        # The first changes at each restart, and the second at each promotion. The replication id itself
        # would also change whenever a first replica, or a backup, connects.
        server = f"{info['run_id']}:{info.get('master_replid2', '')}"
        for _ in range(limits.MAX_DAMAGE_RETRIES):
            await self._send([identity.check_server(server, secrets.token_bytes)], found)
            if not isinstance(reply := found[-1], Damaged):
                break
            await self._send([handle_damage(reply)], found)
            self._has_handled(reply, found[-1])
        if isinstance(reply, Exception):
            raise left_for_repair(reply) if isinstance(reply, Damaged) else reply
        self._is_checked = True

    async def _check_durability(self) -> None:
        self._recheck_at = time.monotonic() + RECHECK_S
        if self._accepts_weak:
            return
        await self._connection.send_command("CONFIG", "GET", *DURABLE_SETTINGS)
        reply = await self._read()
        if isinstance(reply, Exception) and str(reply).startswith("BUSY"):
            raise reply
        words = [] if isinstance(reply, Exception) else [word.decode() for word in reply]
        if weakness := weakness_of(dict(zip(words[::2], words[1::2], strict=True))):
            raise Unusable("not_durable", weakness)
