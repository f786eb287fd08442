"""Finds the primary of a world's hash slot in a Redis Cluster.

A world is one slot, and its scripts touch keys that they do not declare. So they may run only on a node that
has all of its keys: no redirection is followed, and while the slot moves the world waits.
"""

import asyncio
import contextlib
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.cluster import ClusterNode, NodesManager
from redis.crc import key_slot
from redis.exceptions import RedisClusterException
from redis.retry import Retry

from store.client.addresses import Cluster, Host, explain
from store.errors import SlotMoving

# Short, since a silent node delays a new connection by this much.
TIMEOUT_S = 1.0
MAX_ASKED_AT_ONCE = 16
_OPTIONS = {"protocol": 2, "socket_timeout": TIMEOUT_S, "socket_connect_timeout": TIMEOUT_S}
_UNREACHABLE = {"fail", "noaddr", "handshake"}


class SlotFinder:
    """It stands in for redis-py's `Sentinel`, whose pools ask for the primary at each new connection."""

    def __init__(self, cluster: Cluster, prefix: str) -> None:
        self._options: dict[str, Any] = cluster.node_options | _OPTIONS
        self._slot = key_slot(prefix.encode())
        self._seeds = cluster.hosts
        # In the order in which they are asked.
        self._known = cluster.hosts

    def discover_master(self, _service: str) -> Host:
        failures: dict[str, list[str]] = {}
        for host in self._known:
            try:
                return self._ask(host)
            except SlotMoving:
                raise
            except (redis.RedisError, RedisClusterException, OSError) as error:
                failures.setdefault(_explain(error), []).append(_shown(host))
                # Last from now on, or a silent node could use up the time of every attempt.
                self._known = [*(each for each in self._known if each != host), host]
        reasons = (f"node {', '.join(hosts)}: {reason}" for reason, hosts in failures.items())
        raise redis.ConnectionError("; ".join(reasons))

    def _ask(self, host: Host) -> Host:
        with self._client(host) as node:
            # A node that is cut off still names the old primary, but knows that it is in a minority.
            if node.cluster("INFO")["cluster_state"] != "ok":
                raise redis.ConnectionError("it says that the cluster is down")
            members = node.cluster("NODES")
        topology: Any = NodesManager([ClusterNode(*host)], **self._options)  # type: ignore[no-untyped-call]
        with contextlib.closing(topology):
            primary = topology.get_node_from_slot(self._slot)
            found = [(each.host, each.port) for each in topology.nodes_cache.values()]
        self._known = [*dict.fromkeys([host, *found, *self._seeds])]
        self._require_whole(members)
        return primary.host, primary.port

    def _require_whole(self, members: dict[str, Any]) -> None:
        """A node refuses scripts while it is moving the slot, but a replica that takes over may not know."""
        others = []
        for address, member in members.items():
            flags, (ip, _, port) = set(member["flags"].split(",")), address.rpartition(":")
            is_owner = any(int(each[0]) <= self._slot <= int(each[-1]) for each in member["slots"])
            if "master" in flags and not (is_owner or flags & _UNREACHABLE):
                others.append((member["hostname"] or ip, int(port)))
        with ThreadPoolExecutor(MAX_ASKED_AT_ONCE) as threads:
            if any(threads.map(self._count_keys, others)):
                raise SlotMoving

    def _count_keys(self, host: Host) -> int:
        # The world does not need that node, so it must not wait for it.
        with contextlib.suppress(redis.RedisError, OSError), self._client(host) as node:
            return int(node.cluster("COUNTKEYSINSLOT", self._slot))
        return 0

    def _client(self, host: Host) -> Any:
        return redis.Redis(*host, retry=Retry(NoBackoff(), 0), **self._options)


class AsyncSlotFinder:
    def __init__(self, cluster: Cluster, prefix: str) -> None:
        self._finder = SlotFinder(cluster, prefix)

    async def discover_master(self, service: str) -> Host:
        return await asyncio.to_thread(self._finder.discover_master, service)


def _explain(error: Exception) -> str:
    if "cluster support disabled" in str(error):
        return "it is not part of a cluster, so leave +cluster out of the URL"
    return explain(error)


def _shown(host: Host) -> str:
    return f"{host[0]}:{host[1]}"
