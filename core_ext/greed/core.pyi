from collections.abc import Iterable, Mapping
from typing import Any

from typing_extensions import disjoint_base

from core_ext.engine.engine import Engine
from core_ext.engine.results import Departure
from core_ext.greed.results import BlowResult
from protocol.greed.calls import Call

DISBANDING: int
COMMAND_ACTIVITY: str
"""The kind of a command's activity, once it is formatted with the verb's name."""

@disjoint_base
class GreedCore(Engine):
    def __init__(self, size: int, seed: int, tick_ms: int, content: Any) -> None: ...
    def play(self) -> list[Call]:
        """Play the tick until the scripted rules are needed, or to its end. `step` then finishes it."""

    def populate(self, blueprints: Iterable[tuple[int, Mapping[str, Any]]]) -> list[int | None]:
        """Spawn those of depth 0 at their `post`, to respawn if they have a `rebuild_s`. Returns the ids."""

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

    def insert_entity(self, x: int, y: int, record: bytes, on_foot: bool = False) -> tuple[int, int] | None:
        """Put an entity's record on the nearest free tile. None if there is no room."""

    def take_remote_deployments(self) -> list[Departure]:
        """What was deployed or dropped onto other shards' land."""

    def take_blows(self) -> list[dict[str, Any]]:
        """Blows for other shards, each with the fields of its message."""

    def apply_blow(self, message: dict[str, Any]) -> BlowResult:
        """Apply another shard's blow."""

    def is_wrecked(self, account: int) -> bool: ...
    def is_in_last_stand(self, account: int) -> bool:
        """Whether a wreck is still giving time to its army."""

    def is_duelling(self, account: int) -> bool: ...
    def cancel_commands(self, account: int) -> None:
        """End those that a wreck has waiting. No savepoint can undo this."""
    def repair(self, account: int) -> None: ...
    def move_mech(self, account: int, x: int, y: int) -> bool:
        """To the nearest free tile from a loaded one. False if there is none, or that is another shard's."""

    def pack_army(self, account: int) -> None: ...
    def finish_spawn(self, account: int) -> None:
        """Shield a mech that has logged in or been revived, and put back the units that were parked."""

    def count_unit_moves(self) -> int: ...
    def take_wrecked(self) -> list[int]:
        """The accounts whose mechs were destroyed since the last call."""
