"""A real Redis Cluster on loopback ports, laid out round one world's slot."""

import subprocess

from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from tests.support import needs
from tests.support.external_redis import HOST
from tests.support.redis_server import redis_program
from tests.support.wait import wait_until

# So that a busy machine sets off no failover. A test that wants one shortens it.
SETTINGS = ("cluster-enabled yes", "cluster-node-timeout 60000", "cluster-allow-replica-migration no")
LIMIT_S = 90


class RedisCluster:
    """Three primaries. The world's slot is the first that `source` has."""

    def __init__(self, servers, prefix, *lines, **options):
        self._start = lambda: servers.redis(*SETTINGS, *lines, **options)
        self.slot = key_slot(prefix.encode())
        self.source, self.target, self.third = self.nodes = [self._start() for _ in range(3)]
        ranges = (self.slot, REDIS_CLUSTER_HASH_SLOTS - 1), (1, self.slot - 1), (0, 0)
        for epoch, (node, slots) in enumerate(zip(self.nodes, ranges, strict=True), 1):
            node.client.cluster("SET-CONFIG-EPOCH", epoch)
            node.client.cluster("ADDSLOTSRANGE", *slots)
        self._introduce()

    def add_replicas(self, *primaries):
        replicas = [self._start() for _ in primaries]
        self.nodes = [*self.nodes, *replicas]
        self._introduce()
        for replica, primary in zip(replicas, primaries, strict=True):
            replica.client.cluster("REPLICATE", id_of(primary))
        wait_until(lambda: all(map(_is_in_step, replicas)), LIMIT_S)
        wait_until(lambda: all(_count_replicas(node) == len(self.nodes) - 3 for node in self.nodes), LIMIT_S)
        return replicas

    def notice_failures(self):
        for node in self.nodes:
            node.client.config_set("cluster-node-timeout", 2000)

    def reshard(self):
        """Moves the world's slot as an operator does."""
        program = redis_program().with_name(redis_program().name.replace("server", "cli"))
        if not program.exists():
            needs.missing("redis-cli is not installed")
        ends = "--cluster-from", id_of(self.source), "--cluster-to", id_of(self.target)
        command = [
            program,
            "--cluster",
            "reshard",
            self.third.address,
            *ends,
            "--cluster-slots",
            "1",
            "--cluster-yes",
        ]
        done = subprocess.run(command, capture_output=True, text=True, timeout=LIMIT_S)
        assert done.returncode == 0, done.stdout + done.stderr

    def start_move(self):
        self.target.client.cluster("SETSLOT", self.slot, "IMPORTING", id_of(self.source))
        self.source.client.cluster("SETSLOT", self.slot, "MIGRATING", id_of(self.target))

    def keys_on(self, node):
        return sorted(node.client.cluster("GETKEYSINSLOT", self.slot, 100_000))

    def move_keys(self, keys):
        self.source.client.migrate(HOST, self.target.port, keys, 0, 30_000)

    def finish_move(self):
        """As docs/redis.md says."""
        wait_until(
            lambda: all(_sees_as_primary(node, self.source) for node in (self.target, self.third)), LIMIT_S
        )
        self.target.client.cluster("SETSLOT", self.slot, "NODE", id_of(self.source))
        self.start_move()
        self.move_keys(self.keys_on(self.source))
        for node in (self.target, self.source, self.third):
            node.client.cluster("SETSLOT", self.slot, "NODE", id_of(self.target))

    def _introduce(self):
        for index, node in enumerate(self.nodes):
            for other in self.nodes[:index]:
                if id_of(other) not in str(node.client.cluster("NODES")):
                    bus = other.client.config_get("cluster-port")["cluster-port"]
                    node.client.cluster("MEET", HOST, other.port, bus)
        wait_until(lambda: all(self._knows_all(node) for node in self.nodes), LIMIT_S)

    def _knows_all(self, node):
        known = {each["node_id"] for each in node.client.cluster("NODES").values()}
        return known == {*map(id_of, self.nodes)} and node.client.cluster("INFO")["cluster_state"] == "ok"


def id_of(node):
    return node.client.cluster("MYID").decode()


def _sees_as_primary(node, other):
    seen = node.client.cluster("NODES").values()
    return any(each["node_id"] == id_of(other) and "master" in each["flags"] for each in seen)


def _is_in_step(replica):
    return replica.client.info("replication").get("master_link_status") == "up"


def _count_replicas(node):
    return sum("slave" in each["flags"] for each in node.client.cluster("NODES").values())
