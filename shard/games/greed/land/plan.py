"""What a generator hands to the shard. All positions are world tiles."""

from dataclasses import dataclass
from typing import Protocol

CHUNK_SIDE = 32
ZONE_SIDE = 256
MAX_HEIGHT = 7


@dataclass(frozen=True)
class UnitSpawn:
    """A hostile unit."""

    x: int
    y: int
    base: str
    turret: str
    level: int
    credits: int


@dataclass(frozen=True)
class TriggerSpawn:
    """A trigger, which blocks its tile."""

    x: int
    y: int
    trigger: str


@dataclass(frozen=True)
class ChunkPlan:
    """32x32 tiles, row by row, as positions in `Content.tiles`. Tiles outside the world are solid."""

    tiles: bytes
    heights: bytes
    units: tuple[UnitSpawn, ...]
    triggers: tuple[TriggerSpawn, ...]


class Land(Protocol):
    def chunk(self, chunk_x: int, chunk_y: int) -> ChunkPlan: ...

    def start_for(self, account: int) -> tuple[int, int]:
        """Where a newcomer begins. Accounts count from 1."""

    def nearest_village(self, x: int, y: int) -> tuple[int, int]:
        """A tile to wake on after dying at this place."""
