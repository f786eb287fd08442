"""What a shard is handed: asyncio's and Redis's in a server, and simulated ones in a simulation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from shard.metrics import ShardMetrics
from shard.stopwatch import Usage
from store.client.client import StoreClient
from store.client.clock import Clock


@dataclass(frozen=True)
class Timing:
    tick_ms: int = 100
    grace_ms: int = 15_000
    """How long a player stays in the world without an attachment."""
    lease_ms: int = 2000
    """How long a heartbeat may stand still."""
    checkpoint_ms: int = 60_000
    """How long a change may wait in the journal, which bounds what a recovery must replay."""
    plan_ms: int = 2000
    """Between two rounds of placement."""

    def ticks(self, duration_ms: int) -> int:
        return max(1, duration_ms // self.tick_ms)


class ShardContext(NamedTuple):
    clock: Clock
    store: StoreClient
    timing: Timing
    random_bytes: Callable[[int], bytes]
    metrics: ShardMetrics
    usage: Usage = Usage()
