"""Asks Redis Sentinel where the primary is.

Left alone, redis-py believes the first sentinel that answers. One that is cut off together with the old
primary goes on naming it, so here all are asked, and the newest configuration wins.
"""

import asyncio
from typing import Any

import redis
import redis.asyncio.sentinel
import redis.sentinel

from store.client.addresses import Sentinels, explain

# Short, since a silent sentinel delays every new connection by this much.
TIMEOUT_S = 1.0
_OWN_OPTIONS = {"protocol": 2, "socket_timeout": TIMEOUT_S, "socket_connect_timeout": TIMEOUT_S}


def _query(sentinel: Any, service: str) -> Any:
    # In mid-failover only the second names the new primary. In this order it is never the staler reply.
    pipeline = sentinel.pipeline(transaction=False)
    pipeline.execute_command("SENTINEL", "MASTER", service)
    pipeline.execute_command("SENTINEL", "GET-MASTER-ADDR-BY-NAME", service)
    return pipeline


def _newest_primary(sentinels: Sentinels, replies: list[Any]) -> tuple[str, int]:
    primaries = []
    failures: dict[str, list[str]] = {}
    for (host, port), reply in zip(sentinels.hosts, replies, strict=True):
        if not isinstance(reply, Exception):
            state, (primary_host, primary_port) = reply
            configuration = dict(zip(state[::2], state[1::2], strict=True))[b"config-epoch"]
            primaries.append((int(configuration), (primary_host.decode(), int(primary_port))))
        else:
            failures.setdefault(_explain(reply, sentinels.service), []).append(f"{host}:{port}")
    if not primaries:
        reasons = (f"sentinel {', '.join(hosts)}: {reason}" for reason, hosts in failures.items())
        raise redis.ConnectionError("; ".join(reasons))
    return max(primaries)[1]


def _explain(error: Exception, service: str) -> str:
    if "No such master" in str(error):
        return f"it knows no service called {service!r}"
    if "unknown command" in str(error):
        return "it is a Redis server, not a sentinel"
    return explain(error, "sentinel_password")


class PrimaryFinder(redis.sentinel.Sentinel):
    def __init__(self, sentinels: Sentinels) -> None:
        super().__init__(sentinels.hosts, sentinel_kwargs=sentinels.own_options | _OWN_OPTIONS)
        self._given = sentinels

    def discover_master(self, service_name: str) -> tuple[str, int]:
        replies = []
        for sentinel in self.sentinels:
            try:
                replies.append(_query(sentinel, service_name).execute())
            except (redis.RedisError, OSError) as error:
                replies.append(error)
        return _newest_primary(self._given, replies)


class AsyncPrimaryFinder(redis.asyncio.sentinel.Sentinel):
    def __init__(self, sentinels: Sentinels) -> None:
        super().__init__(sentinels.hosts, sentinel_kwargs=sentinels.own_options | _OWN_OPTIONS)
        self._given = sentinels

    async def discover_master(self, service_name: str) -> tuple[str, int]:
        queries = (_query(sentinel, service_name).execute() for sentinel in self.sentinels)
        return _newest_primary(self._given, await asyncio.gather(*queries, return_exceptions=True))
