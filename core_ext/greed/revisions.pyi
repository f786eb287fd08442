from collections.abc import Iterable, Mapping
from typing import Any

from typing_extensions import disjoint_base

from core_ext.greed.core import GreedCore

@disjoint_base
class Revisions:
    def __new__(cls, core: GreedCore, walker: str) -> Revisions:
        """A pile that must make way goes where the base `walker` can fetch it."""

    def revision_of(self, chunk_x: int, chunk_y: int) -> int:
        """0 if it has never been given one."""

    def set_revision(self, chunk_x: int, chunk_y: int, revision: int) -> None: ...
    def add_trigger(self, x: int, y: int, blueprint: dict[str, Any], name: str) -> bool:
        """Unless the tile has one. What is there moves aside. False if a unit has nowhere to go."""

    def replace_spawner(
        self, chunk_x: int, chunk_y: int, blueprints: Iterable[tuple[int, Mapping[str, Any]]]
    ) -> None:
        """What stands stays as it is, a post that is empty keeps its wait, and a new post is due at once."""
