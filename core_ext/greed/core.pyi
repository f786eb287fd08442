from collections.abc import Iterable, Mapping
from typing import Any, Literal

from typing_extensions import disjoint_base

from core_ext.engine.engine import Engine

_CallKind = Literal["asked", "bumped", "did", "collected", "earned", "lost_unit", "homing"]

LEDGER_LINES: tuple[str, ...]
CALLS: tuple[_CallKind, ...]
DISBANDING: int
COMMAND_ACTIVITY: str
"""The kind of a command's activity, once it is formatted with the verb's name."""

@disjoint_base
class GreedCore(Engine):
    def __init__(self, size: int, seed: int, tick_ms: int, content: Any, vocabulary: Any) -> None:
        """`content` is validated content, and `vocabulary` the protocol's module for GREED."""

    def play(self) -> list[tuple[_CallKind, int, int, int, int, str | None]]:
        """Play the tick until the scripted rules are needed, or to its end. `step` then finishes it.

        Each call is one of CALLS, an account, a subject, an amount, XP for a unit, and a defeated enemy.
        """

    def populate(self, designs: Iterable[tuple[int, Mapping[str, Any]]]) -> list[int | None]:
        """Build each design of depth 0 at its `post`, and nest those with a `rebuild_s`. Returns the ids."""

    def spawn_unit(
        self,
        x: int,
        y: int,
        base: str,
        turret: str | None,
        level: int,
        credits: int,
        owner: int | None = None,
    ) -> int:
        """Create a unit on a free tile: hostile, or in the army of the account `owner`. Returns its id."""

    def spawn_mech(
        self, x: int, y: int, account: int, name: str, base: str, turret: str, credits: int
    ) -> tuple[int, int] | None:
        """Create a mech on the nearest free tile, and return that tile. None if there is no room."""

    def put_in(self, x: int, y: int, record: bytes, on_foot: bool = False) -> tuple[int, int] | None:
        """Land what `take_out` returned on the nearest free tile. None if there is no room."""

    def take_shipments(self) -> list[tuple[tuple[int, int], tuple[int, int], bytes]]:
        """What was deployed onto other shards' land: from where, to where, and its record."""

    def take_blows(self) -> list[dict[str, Any]]:
        """Blows for other shards, each with the fields of its message."""

    def land_blow(self, message: dict[str, Any]) -> tuple[bool, tuple[int, int] | None]:
        """Apply another shard's blow. Returns whether it landed, and where its victim is if now a ghost."""

    def is_wrecked(self, account: int) -> bool: ...
    def is_fighting_on(self, account: int) -> bool:
        """Whether a wreck is still giving time to its army."""

    def is_duelling(self, account: int) -> bool: ...
    def repair(self, account: int) -> None: ...
    def park_army(self, account: int) -> None: ...
    def wake(self, account: int) -> None:
        """Shield a mech that has logged in or been revived, and put back the units that were parked."""

    def count_unit_moves(self) -> int: ...
    def take_fallen(self) -> list[int]:
        """The accounts whose mechs were destroyed since the last call."""
