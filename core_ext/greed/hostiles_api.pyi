from collections.abc import Iterable, Mapping
from typing import Any, Self

from typing_extensions import disjoint_base

from core_ext.greed.core import GreedCore
from core_ext.greed.results import HostileInfo

@disjoint_base
class HostilesApi:
    """A unit that is not on this shard's own land raises LookupError, unless noted."""

    def __new__(cls, core: GreedCore) -> Self: ...
    def get(self, unit_id: int) -> HostileInfo | None: ...
    def near(self, x: int, y: int, radius: int, enemies: Iterable[str]) -> list[HostileInfo]:
        """Those of some kinds in a square, ghosts included."""

    def count_attackers(self, unit_id: int, radius: int) -> tuple[int, int]:
        """The players who have hurt it and are still near it, and how many of those are not idle."""

    def spawn_near(
        self, x: int, y: int, blueprints: Iterable[tuple[int, Mapping[str, Any]]], deployed_by: int = 0
    ) -> list[int]:
        """Each on the nearest free tile of ours. Returns the ids of those that found room."""

    def rouse(self, unit_id: int) -> None:
        """From now on it resists items and returns fire, as a boss does."""

    def move(self, unit_id: int, x: int, y: int) -> bool:
        """False unless it can stand there. A move onto a ghost tile hands it off."""

    def scale(self, unit_id: int, numerator: int, denominator: int) -> HostileInfo:
        """Make its maximum HP this fraction of the usual. It keeps its share of that."""

    def remove(self, unit_id: int) -> None:
        """Destroy it with its cargo and credits. Nobody gets anything for it."""
