"""What a benchmark is asked for, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from protocol.session import Delivery
from shard.games.greed.worldgen.world_plan import TerrainKind

STEPS_PER_S = 2
WINDOW_S = 15
WARM_UP_S = 3

Transport = Literal["tcp", "ws", "tls", "wss"]
Progress = Callable[[str], None]
Results = dict[str, Any]
"""By the keys that docs/benchmarks.md lists."""


@dataclass(frozen=True)
class Options:
    players: int
    seconds: int = WINDOW_S
    delivery: Delivery = "paced"
    transport: Transport = "tcp"
    shards: int = 1
    terrain: TerrainKind | None = None
    world_size: int | None = None
    matches: int = 0
    match_turn_s: int = 20
