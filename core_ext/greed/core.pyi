from collections.abc import Iterable
from typing import Any

from typing_extensions import disjoint_base

from core_ext.engine.engine import Engine

LEDGER_LINES: tuple[str, ...]

@disjoint_base
class GreedCore(Engine):
    def __init__(self, size: int, seed: int, tick_ms: int, content: Any, fields: Iterable[Any]) -> None:
        """`content` is validated content, and `fields` the protocol's table of GREED's fields."""

    def spawn_unit(
        self, x: int, y: int, base: str, turret: str, level: int, credits: int, owner: int | None = None
    ) -> int:
        """Create a unit on a free tile: hostile, or in the army of the account `owner`. Returns its id."""

    def spawn_trigger(self, x: int, y: int, trigger: str) -> int: ...
    def spawn_mech(
        self, x: int, y: int, account: int, name: str, base: str, turret: str, credits: int
    ) -> tuple[int, int] | None:
        """Create a mech on the nearest free tile, and return that tile. None if there is no room."""

    def put_in(self, x: int, y: int, record: bytes, on_foot: bool = False) -> tuple[int, int] | None:
        """Land what `take_out` returned on the nearest free tile. None if there is no room."""

    def take_blows(self) -> list[dict[str, int]]:
        """Blows at ghosts, each with its victim, attacker, army and damage, and the victim's x and y."""

    def land_blow(self, blow: dict[str, int]) -> tuple[int, int] | None:
        """Apply another shard's blow. If its victim is now a ghost here, returns where it has gone."""

    def is_wrecked(self, account: int) -> bool: ...
    def repair(self, account: int) -> None: ...
    def take_fallen(self) -> list[int]:
        """The accounts whose mechs were destroyed since the last call."""
