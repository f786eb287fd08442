"""Every kind of fault. Each returns once it is over, and tells whether it found anything to strike."""

import asyncio
import contextlib
import random
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from loadtest.chaos.cluster import LEASE_S, Cluster
from loadtest.chaos.server import Server
from loadtest.fault_proxy import FaultProxy, Matcher, Trap

SHORT_S = (0.1 * LEASE_S, 0.7 * LEASE_S)
LONG_S = (1.3 * LEASE_S, 1.7 * LEASE_S)
LATE_S = (0.1, 1.3 * LEASE_S)
DELAY_S = (0.02, 0.2)
TRAP_LIMIT_S = 1.0

Strike = Callable[[Cluster, random.Random], Awaitable[bool]]
Line = tuple[FaultProxy, Matcher]
"""A proxy, and the requests on it that are worth a trap."""


def _a_shard(cluster: Cluster, rng: random.Random) -> Server:
    return rng.choice(cluster.shards)


def _a_gateway(cluster: Cluster, rng: random.Random) -> Server:
    return rng.choice(cluster.gateways)


def _redis(cluster: Cluster, rng: random.Random) -> Server:
    return cluster.redis


def _a_line_to_redis(cluster: Cluster, rng: random.Random) -> Line:
    server = rng.choice([*cluster.shards, *cluster.gateways])
    # Of a shard's requests only a commit has a sequence, and a commit is what must not apply twice.
    word = b"sequence" if server in cluster.shards else b"EVAL"
    return cluster.redis_proxies[server], lambda request: word in request


def _a_line_from_bots(cluster: Cluster, rng: random.Random) -> Line:
    return rng.choice(cluster.entrances), lambda _: True


PickServer = Callable[[Cluster, random.Random], Server]
PickLine = Callable[[Cluster, random.Random], Line]


async def _kill(pick: PickServer, cluster: Cluster, rng: random.Random) -> bool:
    return pick(cluster, rng).kill()


async def _kill_and_keep_down(cluster: Cluster, rng: random.Random) -> bool:
    return _a_shard(cluster, rng).kill(down_s=rng.uniform(*LONG_S))


async def _kill_all(cluster: Cluster, rng: random.Random) -> bool:
    killed = [server.kill() for server in cluster.servers]
    return any(killed)


async def _terminate(pick: PickServer, cluster: Cluster, rng: random.Random) -> bool:
    return pick(cluster, rng).terminate()


async def _freeze(
    pick: PickServer, span_s: tuple[float, float], cluster: Cluster, rng: random.Random
) -> bool:
    return await pick(cluster, rng).freeze(rng.uniform(*span_s))


async def _cut(pick: PickLine, cluster: Cluster, rng: random.Random) -> bool:
    proxy, _ = pick(cluster, rng)
    # At a request, so that there is a connection to cut and something is lost with it.
    if await _spring(proxy.hold_request, lambda _: True) is None:
        return False
    proxy.cut()
    return True


async def _delay(pick: PickLine, cluster: Cluster, rng: random.Random) -> bool:
    proxy, _ = pick(cluster, rng)
    if proxy.delay_s:
        return False
    proxy.delay_s = rng.uniform(*DELAY_S)
    await asyncio.sleep(rng.uniform(*SHORT_S))
    proxy.delay_s = 0
    return True


async def _swallow_reply(pick: PickLine, cluster: Cluster, rng: random.Random) -> bool:
    proxy, matches = pick(cluster, rng)
    return await _spring(proxy.swallow_reply, matches) is not None


async def _deliver_late(pick: PickLine, cluster: Cluster, rng: random.Random) -> bool:
    """The sender loses its connection and tries again, and only then does its first request arrive."""
    proxy, matches = pick(cluster, rng)
    if (trap := await _spring(proxy.hold_request, matches)) is None:
        return False
    proxy.cut()
    await asyncio.sleep(rng.uniform(*LATE_S))
    trap.release()
    return True


async def _stall(pick: PickLine, cluster: Cluster, rng: random.Random) -> bool:
    """The sender runs on, but is not heard for longer than its lease."""
    proxy, matches = pick(cluster, rng)
    if (trap := await _spring(proxy.hold_request, matches)) is None:
        return False
    await asyncio.sleep(rng.uniform(*LONG_S))
    trap.release()
    return True


async def _spring(set_trap: Callable[[Matcher], Trap], matches: Matcher) -> Trap | None:
    """Wait for a trap to catch a request. One that does not is disarmed."""
    is_armed = True
    trap = set_trap(lambda request: is_armed and matches(request))
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(trap.caught.wait(), TRAP_LIMIT_S)
    is_armed = False
    return trap if trap.caught.is_set() else None


class Fault(NamedTuple):
    kind: str
    weight: int
    strike: Strike


FAULTS = (
    Fault("kill_shard", 5, partial(_kill, _a_shard)),
    Fault("kill_shard_past_lease", 3, _kill_and_keep_down),
    Fault("kill_gateway", 3, partial(_kill, _a_gateway)),
    Fault("kill_redis", 3, partial(_kill, _redis)),
    Fault("kill_all", 1, _kill_all),
    Fault("terminate_shard", 3, partial(_terminate, _a_shard)),
    Fault("terminate_gateway", 1, partial(_terminate, _a_gateway)),
    Fault("terminate_redis", 1, partial(_terminate, _redis)),
    Fault("freeze_shard", 2, partial(_freeze, _a_shard, SHORT_S)),
    Fault("freeze_shard_past_lease", 3, partial(_freeze, _a_shard, LONG_S)),
    Fault("freeze_gateway", 1, partial(_freeze, _a_gateway, (SHORT_S[0], LONG_S[1]))),
    Fault("freeze_redis", 1, partial(_freeze, _redis, (SHORT_S[0], LONG_S[1]))),
    Fault("redis_cut", 2, partial(_cut, _a_line_to_redis)),
    Fault("redis_delay", 2, partial(_delay, _a_line_to_redis)),
    Fault("redis_swallowed_reply", 4, partial(_swallow_reply, _a_line_to_redis)),
    Fault("redis_late_request", 4, partial(_deliver_late, _a_line_to_redis)),
    Fault("redis_stall_past_lease", 1, partial(_stall, _a_line_to_redis)),
    Fault("bot_cut", 2, partial(_cut, _a_line_from_bots)),
    Fault("bot_delay", 1, partial(_delay, _a_line_from_bots)),
    Fault("bot_swallowed_reply", 2, partial(_swallow_reply, _a_line_from_bots)),
    Fault("bot_late_request", 2, partial(_deliver_late, _a_line_from_bots)),
)


def choose_faults(rng: random.Random, count: int) -> list[Fault]:
    return rng.choices(FAULTS, [fault.weight for fault in FAULTS], k=count)
