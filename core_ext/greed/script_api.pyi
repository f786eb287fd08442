from collections.abc import Container, Iterable, Mapping
from typing import Any, Self

from typing_extensions import disjoint_base

from core_ext.greed.core import GreedCore
from core_ext.greed.results import EntityInfo, PendingCommand

_Blueprints = Iterable[tuple[int, Mapping[str, Any]]]
_Offer = tuple[list[int], int]

@disjoint_base
class ScriptApi:
    """An account or an entity that is not on this shard's own land raises LookupError, unless noted."""

    def __new__(cls, core: GreedCore) -> Self: ...
    def pending_command(self, account: int) -> PendingCommand | None:
        """The scripted command that is waiting for its outcome."""

    def finish_command(self, account: int, outcome: int) -> None: ...
    def send_notice(self, account: int, notice: bytes) -> bool:
        """False unless the player is attached."""

    def viewers_of(self, x: int, y: int) -> list[int]:
        """The attached accounts that can see a tile."""

    def snapshot(self, entity_id: int) -> EntityInfo | None: ...
    def name_of(self, entity_id: int) -> str:
        """Of a ghost too. It is empty for what is not here, or has none."""
    def mech_id(self, account: int) -> int:
        """0 if the player is not here."""

    def goods(self, holder_id: int) -> list[dict[str, Any]]:
        """The units and items in a hold: their fields that are not 0, `depth`, `price` and a shop's `bid`."""

    def prices(self, holder_id: int) -> list[tuple[int, int, int, int]]:
        """The id, slot, price and a shop's bid for each unit and item at the top of a hold."""

    def describe_trees(
        self, holder_id: int, ids: Container[int], fields: tuple[tuple[Any, ...], ...]
    ) -> dict[int, dict[str, Any]]:
        """Those of `ids` that are at the top of a hold, with their cargo, as a notice's `Thing` is sent."""

    def inspect(self, account: int, unit_id: int) -> dict[str, Any] | None: ...
    def notes(self, account: int) -> bytes: ...
    def set_notes(self, account: int, notes: bytes) -> None: ...
    def set_party(self, account: int, party: int) -> None: ...
    def set_clan(self, account: int, clan: int) -> None: ...
    def set_stamp(self, entity_id: int, stamp: int) -> None: ...
    def grant(self, holder_id: int, blueprints: _Blueprints, credits: int = 0) -> list[dict[str, Any]]:
        """Create things, each by its chance, and credits. Returns the things."""

    def charge(self, account: int, credits: int) -> bool:
        """Destroy credits. False if the purse has too few."""

    def scrap(self, holder_id: int, thing_id: int) -> None: ...
    def strip(self, unit_id: int, army: int) -> None:
        """Destroy the cargo and credits of a unit, if it is on our land and in that army."""

    def write_off(self, units: int, items: int, credits: int) -> None:
        """Count as destroyed what was in a record that will never land."""

    def award(self, account: int, xp: int, unit_id: int = 0, unit_xp: int = 0) -> None:
        """The mech also gets the XP of a unit that is neither here nor in its hold."""

    def forget_unit(self, account: int, unit_id: int) -> None: ...
    def ambush(self, account: int, blueprints: _Blueprints) -> None: ...
    def pass_gate(self, account: int, gate_id: int, direction: int) -> bool: ...
    def buy(self, account: int, shop_id: int, thing_id: int) -> int: ...
    def sell(self, account: int, shop_id: int, thing_id: int, capacity: int) -> int: ...
    def exchange(self, first: int, second: int, gives: _Offer, gets: _Offer) -> int:
        """Swap things and credits between two accounts. Like buying and selling, it returns an outcome."""
