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
from redis.backoff import NoBackoff
from redis.exceptions import (
    AskError,
    ClusterDownError,
    MovedError,
    NoScriptError,
    OutOfMemoryError,
    ReadOnlyError,
    TryAgainError,
)
from redis.retry import Retry

from store import limits
from store.client import pools
from store.client.addresses import cluster_in, explain, is_slot_moving, sentinels_in, split_url
from store.client.durability import DURABLE_SETTINGS, assumed_settings, weakness_of
from store.client.replies import failure_in, handle_damage, left_for_repair
from store.client.requests import Request, script
from store.client.transport import REPLICA_TIMEOUT_MS, OnReply, Reply, WorldTransport, too_few_replicas
from store.client.world_client import WorldClient
from store.errors import Damaged, Refused, StoreError, Unavailable, Unusable
from store.world import identity

log = logging.getLogger(__name__)

T = TypeVar("T")

# Far above a slow disk's sync, and short enough that a dead connection is soon replaced.
REPLY_TIMEOUT_S = 5.0
# What is sent to a deposed primary is never confirmed, so a server must not stay with one for long.
SENTINEL_POLL_S = 1.0
# A cluster's deposed primary says so itself, unless it is frozen.
CLUSTER_POLL_S = 5.0
# CONFIG SET can weaken a server that has passed its check.
RECHECK_S = 1.0
# This server is no longer the world's primary, or has only part of the world. MovedError is an AskError.
_ELSEWHERE = (ReadOnlyError, AskError, TryAgainError, ClusterDownError)


def _unavailable(error: Exception) -> Unavailable:
    if isinstance(error, Unavailable):
        return error
    if is_slot_moving(error):
        return Unusable("slot_moving", explain(error))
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


def _identity_in(info: dict[str, str]) -> str:
    """It changes whenever the server may lack a write that it had, or that another had.

    The run id does at each restart, and the former replication id at each promotion. The present one also
    changes when a first replica connects, so it only stands in. A server that tells neither is always new.
    """
    run = info.get("run_id") or info.get("master_replid") or secrets.token_hex(8)
    return f"{run}:{info.get('master_replid2', '')}"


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
        self.options = split_url(url)[1]
        self._max_age_s = (
            SENTINEL_POLL_S if sentinels_in(url) else CLUSTER_POLL_S if cluster_in(url) else None
        )
        self._connected_at = time.monotonic()
        self.client = WorldClient(connection_pool=pools.blocking_pool(url, **options))
        self.client.auto_close_connection_pool = True
        self.client.prefix = self.options.prefix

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
        if self._max_age_s and time.monotonic() - self._connected_at > self._max_age_s:
            # An old connection may lead to a deposed primary, and a new one looks for the primary.
            self.client.connection_pool.disconnect(inuse_connections=False)
            self._connected_at = time.monotonic()
        try:
            try:
                return self._send(request)
            except MovedError:  # It has not run, and a new connection finds the slot.
                return self._send(request)
        except (redis.RedisError, OSError) as error:
            return _unavailable(error)

    def call(self, request: Request[T]) -> T:
        reply = self.attempt(request)
        result = reply if isinstance(reply, Unavailable) else request.read(reply)
        if isinstance(result, Refused | Unavailable):
            raise result
        return result

    def server_pid(self) -> int:
        """0 if the server does not tell."""
        try:
            info: Any = self.client.info("server")
        except redis.RedisError as error:
            raise StoreError(str(_unavailable(error))) from error
        return int(info.get("process_id", 0))

    def close(self) -> None:
        self.client.close()

    def _send(self, request: Request[Any]) -> Reply:
        execute: Callable[..., list[Any]] = self.client.execute_command
        try:
            if self.options.replicas and not script(request.name).is_read_only:
                return self._send_and_wait(request, self.options.replicas)
            try:
                return self._read(execute(*self._command(request, with_source=False)))
            except NoScriptError:
                return self._read(execute(*self._command(request, with_source=True)))
        except _ELSEWHERE:
            self.client.connection_pool.disconnect(inuse_connections=False)
            raise

    def _command(self, request: Request[Any], *, with_source: bool) -> tuple[str | bytes, ...]:
        return request.command(with_source=with_source, prefix=self.options.prefix, world_id=self.world_id)

    def _send_and_wait(self, request: Request[Any], replicas: int) -> Reply:
        pipeline: Any = self.client.pipeline(transaction=False)
        for each in (request, identity.barrier()):
            pipeline.execute_command(*self._command(each, with_source=True))
        pipeline.wait(replicas, REPLICA_TIMEOUT_MS)
        own, fenced, confirmed = pipeline.execute(raise_on_error=False)
        if isinstance(own, _ELSEWHERE):
            raise own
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
        self._prefix, self._replicas, self._assumes_durable = split_url(url)[1]
        self._sentinels = sentinels_in(url)
        self._pool = pools.async_pool(url, protocol=2, socket_timeout=None)
        self._connection = self._pool.make_connection()
        self._deadline: asyncio.Timeout | None = None
        self._queue: list[tuple[Request[Any], OnReply]] = []
        self._queued = asyncio.Event()
        self._known_scripts: set[str] = set()
        self._is_checked = False
        self._recheck_at = 0.0
        self._accepts_weak = accept_weak
        super().__init__(accepts_rollback=accept_weak or (self._replicas == 0 and not self._assumes_durable))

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
            commands.append(
                request.command(
                    with_source=is_new, prefix=self._prefix, world_id=self.world_id, commits=least
                )
            )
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
        except _ELSEWHERE:
            raise  # So look for the primary again.
        except redis.ResponseError as error:
            return error

    async def _connect(self) -> None:
        await self._connection.disconnect(nowait=True)
        # Sending would connect too, but to the last address, without looking for the primary.
        await self._connection.connect()
        self._known_scripts.clear()
        server = _identity_in(await self._read_info("server", "replication"))
        # Before the durability: an empty Redis is the likelier fault, and the worse.
        found: list[Any] = []
        await self._send([identity.open_world()], found)
        if isinstance(found[0], Unusable):
            raise found[0]
        await self._check_durability()
        for _ in range(limits.MAX_DAMAGE_RETRIES):
            await self._send([identity.check_server(server, secrets.token_bytes)], found)
            if not isinstance(reply := found[-1], Damaged):
                break
            await self._send([handle_damage(reply)], found)
            self._has_handled(reply, found[-1])
        if isinstance(reply, Exception):
            raise left_for_repair(reply) if isinstance(reply, Damaged) else reply
        self._is_checked = True

    async def _read_info(self, *sections: str) -> dict[str, str]:
        await self._connection.send_command("INFO", *sections)
        text = (await self._connection.read_response()).decode(errors="replace")
        return dict(re.findall(r"^(\w+):(\S*)", text, re.MULTILINE))

    async def _check_durability(self) -> None:
        self._recheck_at = time.monotonic() + RECHECK_S
        if self._accepts_weak:
            return
        await self._connection.send_command("CONFIG", "GET", *DURABLE_SETTINGS)
        reply = await self._read()
        if isinstance(reply, Exception) and str(reply).startswith("BUSY"):
            raise reply
        words = [] if isinstance(reply, Exception) else [word.decode() for word in reply]
        actual = dict(zip(words[::2], words[1::2], strict=True))
        if self._assumes_durable:
            actual = assumed_settings(await self._read_info("memory")) | actual
        if weakness := weakness_of(actual):
            raise Unusable("not_durable", weakness)
