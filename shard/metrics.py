"""A shard's Prometheus figures. Each is updated a few times a tick, never for a packet or an entity."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from protocol.limits import DURATION_BUCKETS_S


class ShardMetrics:
    def __init__(self, registry: CollectorRegistry) -> None:
        self.tick = Histogram(
            "tessera_shard_tick_seconds",
            "Time spent computing a tick, from its inputs to its commit being ready to send",
            buckets=DURATION_BUCKETS_S,
            registry=registry,
        )
        self.commit = Histogram(
            "tessera_shard_commit_seconds",
            "Time from sending a commit to its confirmation",
            buckets=DURATION_BUCKETS_S,
            registry=registry,
        )
        self.commit_bytes = Counter(
            "tessera_shard_commit_bytes", "Bytes committed to Redis", registry=registry
        )
        self.players = Gauge("tessera_shard_players", "Players attached", registry=registry)
        self.zones = Gauge("tessera_shard_zones", "Zones open", registry=registry)
        self.paused = Gauge("tessera_shard_paused", "1 while the world waits for Redis", registry=registry)
        self.incarnations = Counter(
            "tessera_shard_incarnations", "Times that this process has joined the world", registry=registry
        )
        self.revoked = Counter("tessera_shard_revoked", "Dead peers that it has revoked", registry=registry)
        self.handed_over = Counter("tessera_shard_handed_over", "Zones given to peers", registry=registry)
        self.set_aside = Counter("tessera_shard_set_aside", "Unreadable records set aside", registry=registry)
        link_bytes = Counter(
            "tessera_shard_link_bytes", "Bytes exchanged with gateways", ["direction"], registry=registry
        )
        self._link_bytes = {direction: link_bytes.labels(direction) for direction in ("sent", "received")}

    def count_link_bytes(self, direction: str, size: int) -> None:
        self._link_bytes[direction].inc(size)
