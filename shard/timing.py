"""How long things take in a shard."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Timing:
    tick_ms: int = 100
    grace_ms: int = 15_000
    """How long a player stays in the world without an attachment."""
    lease_ms: int = 2000
    """How long a heartbeat may stand still."""
    checkpoint_ms: int = 10_000
    plan_ms: int = 2000
    """Between two rounds of placement."""

    def ticks(self, duration_ms: int) -> int:
        return max(1, duration_ms // self.tick_ms)
