"""Every kind of fault. Each returns once it is over, and tells whether it took effect."""

import asyncio
import contextlib
import random
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Literal, NamedTuple

from clients.python_bot import Disconnected, Refused, connect
from core_ext.engine.replay import RecordError
from loadtest.limits import MAX_SCRIPT_COMMANDS
from loadtest.verify.chaos.cluster import LEASE_S, Cluster
from loadtest.verify.chaos.faulty_shard import BREAK_RULES, RAISED
from loadtest.verify.chaos.findings import Finding
from loadtest.verify.chaos.process import SupervisedProcess
from loadtest.verify.fault_proxy import FaultProxy, Matcher, Trap
from loadtest.verify.script_faults import PLANTED, WRITING_COMMANDS, failing_source
from store.client.requests import script

SHORT_S = (0.1 * LEASE_S, 0.7 * LEASE_S)
LONG_S = (1.3 * LEASE_S, 1.7 * LEASE_S)
ANY_S = (SHORT_S[0], LONG_S[1])
EMPTY_S = 0.5
LATE_S = (0.1, 1.3 * LEASE_S)
DELAY_S = (0.02, 0.2)
TRAP_LIMIT_S = 1.0

Span = tuple[float, float]
Inject = Callable[[Cluster, random.Random], Awaitable[bool]]
Route = tuple[FaultProxy, Matcher]
"""A proxy, and the requests on it that are worth a trap."""
PickRoute = Callable[[Cluster, random.Random], Route]
Role = Literal["shard", "gateway", "redis", "replica"]


def _a_server(role: Role, cluster: Cluster, rng: random.Random) -> SupervisedProcess | None:
    if role in ("shard", "gateway"):
        return rng.choice(cluster.shards if role == "shard" else cluster.gateways)
    group = cluster.redis_group
    # To lose both copies of a turn at once, one of them not yet on disk, is more than a replica is for.
    return None if group.is_failing_over else (group.primary if role == "redis" else group.replica).server


def _a_route_to_redis(cluster: Cluster, rng: random.Random) -> Route:
    server = rng.choice([*cluster.shards, *cluster.gateways])
    # Of a shard's requests only a commit has a sequence, and a commit is what must not apply twice.
    word = b"sequence" if server in cluster.shards else b"EVAL"
    return cluster.redis_proxies[server], lambda request: word in request


def _a_route_from_bots(cluster: Cluster, rng: random.Random) -> Route:
    return rng.choice(cluster.client_proxies), lambda _: True


async def _kill(role: Role, cluster: Cluster, rng: random.Random) -> bool:
    return (server := _a_server(role, cluster, rng)) is not None and server.kill()


async def _kill_and_keep_down(cluster: Cluster, rng: random.Random) -> bool:
    return rng.choice(cluster.shards).kill(down_s=rng.uniform(*LONG_S))


async def _kill_all(cluster: Cluster, rng: random.Random) -> bool:
    if cluster.redis_group.is_failing_over:
        return False
    killed = [server.kill() for server in cluster.servers]
    return any(killed)


async def _fail_over(cluster: Cluster, rng: random.Random) -> bool:
    return await cluster.redis_group.fail_over(lag_s=rng.uniform(*SHORT_S))


async def _empty_redis(cluster: Cluster, rng: random.Random) -> bool:
    """The bots check for themselves that no turn is confirmed meanwhile."""
    if cluster.redis_group.is_empty:
        return False
    async with cluster.redis_group.emptied():
        with contextlib.suppress(OSError, Refused, Disconnected):
            async with (
                asyncio.timeout(span_s := rng.uniform(*SHORT_S) + EMPTY_S),
                connect(
                    rng.choice(cluster.client_proxies).url("tcp"), name=f"Newcomer {rng.randrange(10**6)}"
                ),
            ):
                cluster.redis_group.findings.append(Finding("lost", "a newcomer was let into an empty Redis"))
        await asyncio.sleep(cluster.redis_group.empty_since + span_s - time.monotonic())
    return True


async def _deny_command(cluster: Cluster, rng: random.Random) -> bool:
    return await cluster.redis_group.deny(rng.choice(WRITING_COMMANDS), rng.uniform(*SHORT_S))


async def _fail_command(cluster: Cluster, rng: random.Random) -> bool:
    """On its way to Redis, a commit has its script swapped for one in which a command fails."""
    failing = failing_source("commit", rng.randint(1, MAX_SCRIPT_COMMANDS // 2))
    if (swapped := await cluster.redis_group.load_script(failing)) is None:
        return False
    sha, owners = script("commit").sha.encode(), set(cluster.owners.values())
    shard = rng.choice([each for each in cluster.shards if each.name in owners] or cluster.shards)
    rewrite = partial(cluster.redis_proxies[shard].rewrite_request, lambda sent: sent.replace(sha, swapped))
    if (trap := await _await_trap(rewrite, lambda request: sha in request)) is None:
        return False
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(trap.answered.wait(), TRAP_LIMIT_S)
    return PLANTED.encode() in trap.reply


async def _flip_bit(cluster: Cluster, rng: random.Random) -> bool:
    for shard in cluster.shards:
        shard.expected_errors.add(RecordError.__name__)
    return await cluster.corruption.flip_bit(rng)


async def _break_rules(cluster: Cluster, rng: random.Random) -> bool:
    def raised() -> int:
        return sum(shard.output().count(RAISED) for shard in cluster.shards)

    before = raised()
    for shard in cluster.shards:
        shard.send_signal(BREAK_RULES)
    await asyncio.sleep(TRAP_LIMIT_S)
    return raised() > before


async def _terminate(role: Role, cluster: Cluster, rng: random.Random) -> bool:
    return (server := _a_server(role, cluster, rng)) is not None and server.terminate()


async def _freeze(role: Role, span_s: Span, cluster: Cluster, rng: random.Random) -> bool:
    return (server := _a_server(role, cluster, rng)) is not None and await server.freeze(rng.uniform(*span_s))


async def _cut(pick: PickRoute, cluster: Cluster, rng: random.Random) -> bool:
    proxy, _ = pick(cluster, rng)
    # At a request, so that there is a connection to cut and something is lost with it.
    if await _await_trap(proxy.hold_request, lambda _: True) is None:
        return False
    proxy.cut()
    return True


async def _delay(pick: PickRoute, cluster: Cluster, rng: random.Random) -> bool:
    proxy, _ = pick(cluster, rng)
    if proxy.delay_s:
        return False
    proxy.delay_s = rng.uniform(*DELAY_S)
    await asyncio.sleep(rng.uniform(*SHORT_S))
    proxy.delay_s = 0
    return True


async def _swallow_reply(pick: PickRoute, cluster: Cluster, rng: random.Random) -> bool:
    proxy, matches = pick(cluster, rng)
    return await _await_trap(proxy.swallow_reply, matches) is not None


async def _hold(pick: PickRoute, span_s: Span, cluster: Cluster, rng: random.Random, *, cuts: bool) -> bool:
    """The sender runs on unheard. If it is cut off, it tries again before its first request arrives."""
    proxy, matches = pick(cluster, rng)
    if (trap := await _await_trap(proxy.hold_request, matches)) is None:
        return False
    if cuts:
        proxy.cut()
    await asyncio.sleep(rng.uniform(*span_s))
    trap.release()
    return True


async def _await_trap(set_trap: Callable[[Matcher], Trap], matches: Matcher) -> Trap | None:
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
    inject: Inject


FAULTS = (
    Fault("kill_shard", 5, partial(_kill, "shard")),
    Fault("kill_shard_past_lease", 3, _kill_and_keep_down),
    Fault("kill_gateway", 3, partial(_kill, "gateway")),
    Fault("kill_redis", 3, partial(_kill, "redis")),
    Fault("kill_all", 1, _kill_all),
    Fault("terminate_shard", 3, partial(_terminate, "shard")),
    Fault("terminate_gateway", 1, partial(_terminate, "gateway")),
    Fault("terminate_redis", 1, partial(_terminate, "redis")),
    Fault("freeze_shard", 2, partial(_freeze, "shard", SHORT_S)),
    Fault("freeze_shard_past_lease", 3, partial(_freeze, "shard", LONG_S)),
    Fault("freeze_gateway", 1, partial(_freeze, "gateway", ANY_S)),
    Fault("freeze_redis", 1, partial(_freeze, "redis", ANY_S)),
    Fault("redis_cut", 2, partial(_cut, _a_route_to_redis)),
    Fault("redis_delay", 2, partial(_delay, _a_route_to_redis)),
    Fault("redis_swallowed_reply", 4, partial(_swallow_reply, _a_route_to_redis)),
    Fault("redis_late_request", 4, partial(_hold, _a_route_to_redis, LATE_S, cuts=True)),
    Fault("redis_stall_past_lease", 1, partial(_hold, _a_route_to_redis, LONG_S, cuts=False)),
    Fault("redis_denied_command", 2, _deny_command),
    Fault("redis_failing_command", 4, _fail_command),
    Fault("redis_empty", 2, _empty_redis),
    Fault("redis_failover", 2, _fail_over),
    Fault("kill_replica", 1, partial(_kill, "replica")),
    Fault("flipped_bit", 2, _flip_bit),
    Fault("raising_rule", 3, _break_rules),
    Fault("bot_cut", 2, partial(_cut, _a_route_from_bots)),
    Fault("bot_delay", 1, partial(_delay, _a_route_from_bots)),
    Fault("bot_swallowed_reply", 2, partial(_swallow_reply, _a_route_from_bots)),
    Fault("bot_late_request", 2, partial(_hold, _a_route_from_bots, LATE_S, cuts=True)),
)


def choose_faults(rng: random.Random, count: int) -> list[Fault]:
    return rng.choices(FAULTS, [fault.weight for fault in FAULTS], k=count)
