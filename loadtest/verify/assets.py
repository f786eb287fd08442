"""What a mech owns, in one form for what a client is shown and for what is stored."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from clients.python_bot import EventKind, GameEvent, Kind, Thing, View


class Carried(NamedTuple):
    id: int
    depth: int
    slot: int
    item: str | None
    turret: str | None
    hp: int
    shots: int


class Assets(NamedTuple):
    credits: int
    xp: int
    things: frozenset[Carried]
    """In the slots and the inventory, and inside those."""
    army: frozenset[int]

    def differences(self, stored: "Assets") -> list[str]:
        return [
            f"{name} {sorted(shown - kept)}, but {sorted(kept - shown)} is stored"
            if isinstance(shown, frozenset) and isinstance(kept, frozenset)
            else f"{name} {shown}, but {kept} is stored"
            for name, shown, kept in zip(self._fields, self, stored, strict=True)
            if shown != kept
        ]


def _carried(things: Iterable[Thing], depth: int = 0) -> Iterator[Carried]:
    for thing in things:
        yield Carried(thing.id, depth, thing.slot, thing.item, thing.turret, thing.hp, thing.shots)
        yield from _carried(thing.cargo, depth + 1)


def destroyed_for_good(event: GameEvent) -> list[int]:
    """The id of an enemy that must never be seen again, if any. A garrison's fallen are rebuilt."""
    target = event.target if event.kind == EventKind.DESTROYED else None
    return [target.id] if target and target.kind == Kind.HOSTILE and not target.owner else []


def shown_assets(view: View) -> Assets:
    things = frozenset(_carried([*view.slots, *view.inventory]))
    return Assets(view.me.credits, view.me.xp, things, frozenset(each.id for each in view.army))


def stored_assets(mech: Mapping[str, Any]) -> Assets:
    things = frozenset(
        Carried(
            each["id"],
            each["depth"],
            each.get("slot", 0),
            each.get("item"),
            each.get("turret"),
            each.get("hp", 0),
            each.get("shots", 0),
        )
        for each in mech["inventory"]
        if each["kind"] != Kind.TAG
    )
    army = frozenset(each["id"] for each in mech["inventory"] if each["kind"] == Kind.TAG)
    return Assets(mech["credits"], mech["xp"], things, army)
