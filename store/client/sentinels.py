"""Connection pools that ask Redis Sentinel where the primary is.

Left alone, redis-py believes the first sentinel that answers. One that is cut off together with the old
primary goes on naming it, so here all are asked, and the newest configuration wins.
"""

import asyncio
from typing import Any, NamedTuple

import redis
import redis.asyncio.sentinel
import redis.sentinel

from store.client.addresses import Sentinels, explain

# Short, since a silent sentinel delays every new connection by this much.
ANSWER_LIMIT_S = 1.0
_OWN_OPTIONS = {"protocol": 2, "socket_timeout": ANSWER_LIMIT_S, "socket_connect_timeout": ANSWER_LIMIT_S}


class _Opinion(NamedTuple):
    configuration: int
    host: str
    port: int


def _questions(sentinel: Any, service: str) -> Any:
    # In mid-failover only the second names the new primary. In this order it is never the staler answer.
    pipeline = sentinel.pipeline(transaction=False)
    pipeline.execute_command("SENTINEL", "MASTER", service)
    pipeline.execute_command("SENTINEL", "GET-MASTER-ADDR-BY-NAME", service)
    return pipeline


def _newest_primary(sentinels: Sentinels, answers: list[Any]) -> tuple[str, int]:
    opinions = []
    failures: dict[str, list[str]] = {}
    for (host, port), answer in zip(sentinels.hosts, answers, strict=True):
        if not isinstance(answer, Exception):
            state, (primary_host, primary_port) = answer
            configuration = dict(zip(state[::2], state[1::2], strict=True))[b"config-epoch"]
            opinions.append(_Opinion(int(configuration), primary_host.decode(), int(primary_port)))
        else:
            failures.setdefault(_explain(answer, sentinels.service), []).append(f"{host}:{port}")
    if not opinions:
        reasons = (f"sentinel {', '.join(hosts)}: {reason}" for reason, hosts in failures.items())
        raise redis.ConnectionError("; ".join(reasons))
    return max(opinions)[1:]


def _explain(error: Exception, service: str) -> str:
    if "No such master" in str(error):
        return f"it knows no service called {service!r}"
    if "unknown command" in str(error):
        return "it is a Redis server, not a sentinel"
    return explain(error, "sentinel_password")


class _BlockingManager(redis.sentinel.Sentinel):
    def __init__(self, sentinels: Sentinels) -> None:
        super().__init__(sentinels.hosts, sentinel_kwargs=sentinels.own_options | _OWN_OPTIONS)
        self._given = sentinels

    def discover_master(self, service_name: str) -> tuple[str, int]:
        answers = []
        for sentinel in self.sentinels:
            try:
                answers.append(_questions(sentinel, service_name).execute())
            except (redis.RedisError, OSError) as error:
                answers.append(error)
        return _newest_primary(self._given, answers)


class _AsyncManager(redis.asyncio.sentinel.Sentinel):
    def __init__(self, sentinels: Sentinels) -> None:
        super().__init__(sentinels.hosts, sentinel_kwargs=sentinels.own_options | _OWN_OPTIONS)
        self._given = sentinels

    async def discover_master(self, service_name: str) -> tuple[str, int]:
        asking = (_questions(sentinel, service_name).execute() for sentinel in self.sentinels)
        return _newest_primary(self._given, await asyncio.gather(*asking, return_exceptions=True))


def blocking_pool(sentinels: Sentinels, **options: Any) -> redis.ConnectionPool:
    return redis.sentinel.SentinelConnectionPool(  # type: ignore[no-untyped-call]
        sentinels.service, _BlockingManager(sentinels), **sentinels.primary_options, **options
    )


def async_pool(sentinels: Sentinels, **options: Any) -> redis.asyncio.sentinel.SentinelConnectionPool:
    return redis.asyncio.sentinel.SentinelConnectionPool(  # type: ignore[no-untyped-call]
        sentinels.service, _AsyncManager(sentinels), **sentinels.primary_options, **options
    )
