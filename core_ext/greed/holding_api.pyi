from collections.abc import Iterable
from typing import Self

from typing_extensions import disjoint_base

from core_ext.greed.core import GreedCore
from core_ext.greed.results import GarrisonUnit, Visitor

@disjoint_base
class HoldingApi:
    """A flag, an account or a unit that is not on this shard's own land raises LookupError."""

    def __new__(cls, core: GreedCore, mech_base: str) -> Self: ...
    def take_due(self) -> list[int]:
        """The held flags that have had a visitor or a loss since the last call."""

    def blocker_id(self, x: int, y: int) -> int:
        """0 if the tile is free."""

    def new_id(self, flag_id: int) -> int: ...
    def notes(self, flag_id: int) -> bytes: ...
    def set_notes(self, flag_id: int, notes: bytes) -> None: ...
    def set_site(self, flag_id: int, left: int, top: int, right: int, bottom: int) -> None: ...
    def set_holder(self, flag_id: int, mech_id: int, party: int, clan: int, safe_until_s: int) -> None: ...
    def is_struck(self, flag_id: int) -> bool: ...
    def take_raider(self, flag_id: int) -> str | None:
        """The name of whoever has struck since the last call. It is empty if they have gone."""

    def relation(self, flag_id: int, account: int) -> int: ...
    def visitors(self, flag_id: int, radius: int = ...) -> list[Visitor]:
        """The mechs nearby, other shards' too."""

    def tiles(self, flag_id: int) -> list[tuple[int, int]]:
        """Those of the site that a mech could walk to from the flag."""

    def leaves_open(self, flag_id: int, walls: Iterable[int]) -> bool:
        """Whether walls on these places would cut no tile and no trigger off."""

    def can_stand(self, base: str, x: int, y: int) -> bool: ...
    def count_defenders(self, flag_id: int) -> int:
        """The deployed garrison or else the wild guards, but for walls, mines and those out of reach."""

    def remove_guards(self, flag_id: int) -> None: ...
    def units(self, flag_id: int) -> dict[int, GarrisonUnit]:
        """The garrison and the store, by id."""

    def recruit(
        self, flag_id: int, account: int, unit_id: int, max_level: int
    ) -> tuple[GarrisonUnit, int] | None:
        """What a player's unit would be in a garrison, and its own level. This changes nothing."""

    def take_in(self, flag_id: int, account: int, unit_id: int, max_level: int) -> None:
        """Its cargo stays with the mech."""

    def post(self, flag_id: int, unit_id: int, place: int) -> None:
        """On a place, or with 0 in the reserve. A unit that has fallen or finds no room stays in the flag."""

    def mend(self, flag_id: int, unit_id: int, percent: int) -> None:
        """It is also reloaded."""

    def challenge(self, flag_id: int, account: int) -> bool:
        """Count a mech as a raider. Returns whether a unit of the reserve has come out against it."""

    def count_carried(self, account: int) -> int: ...
    def hand_over(self, flag_id: int, account: int, levels: dict[int, int], credits: int) -> None:
        """Give a mech units of the flag, by id and at these levels, and credits of its store."""

    def pack(self, flag_id: int, levels: dict[int, int], credits: int) -> bytes:
        """The same into a parcel's record, which then is the only copy."""

    def pack_stray(self, unit_id: int) -> bytes | None:
        """Likewise a garrison's unit, without its flag. None if there is no such unit here."""

    def unpack(self, account: int, record: bytes) -> None: ...
