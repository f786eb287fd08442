"""Carried things as players are shown them, and gifts."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from protocol.greed import unit_name
from protocol.notices import Thing
from shard.games.greed import designs
from shard.games.greed.content import Content
from shard.games.greed.rules.table import Figure, Table

_SHOWN = [field.name for field in fields(Thing)]


def thing_of(described: dict[str, Any]) -> Thing:
    return Thing(**{name: described[name] for name in _SHOWN if name in described})


def trees_of(goods: Iterable[dict[str, Any]]) -> dict[int, Thing]:
    """The things at the top of a hold, by id, each with its cargo."""
    top: list[Thing] = []
    levels = [top]
    for described in goods:
        depth = min(described["depth"], len(levels) - 1)
        levels[depth].append(thing := thing_of(described))
        levels[depth + 1 :] = [thing.cargo]
    return {thing.id: thing for thing in top}


def name_of(content: Content, thing: Thing) -> str:
    if thing.item:
        return content.items[thing.item].name
    turret = content.turrets[thing.turret].name if thing.turret else None
    return unit_name(thing.level, turret, content.bases[thing.base or ""].name)


def give_loot(table: Table, mech: Figure, loot: str | None, level: int) -> list[str]:
    """Returns what it was, in words."""
    credits = designs.credits_in(table.content, loot, level)
    made = table.dealings.grant(mech.id, designs.of_loot(table.content, loot, level), credits)
    names = Counter(name_of(table.content, thing_of(each)) for each in made)
    gifts = [name if count == 1 else f"{name} x{count}" for name, count in names.items()]
    return [*gifts, f"{credits} credits"] if credits else gifts
