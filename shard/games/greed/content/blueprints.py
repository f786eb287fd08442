"""Turns content into blueprints: the fields of what the core is to make, each followed by its cargo."""

from collections.abc import Iterable, Iterator

from protocol.greed import Kind
from shard.games.greed.content import Content
from shard.games.greed.content.schema.encounters import Find

Blueprint = tuple[int, dict[str, int | str | None]]
"""A depth, and fields by name."""


def of_finds(finds: Iterable[Find], level: int, depth: int = 0, **fields: int) -> Iterator[Blueprint]:
    for find in finds:
        blueprint: dict[str, int | str | None] = (
            {"kind": Kind.ITEM, "item": find.item}
            if find.item
            else {"kind": Kind.UNIT, "base": find.base, "turret": find.turret, "level": level}
        )
        yield from [(depth, blueprint | {"chance": find.percent, **fields})] * find.count


def of_loot(content: Content, loot: str | None, level: int, depth: int = 0) -> Iterator[Blueprint]:
    return of_finds(content.loot[loot].finds if loot else (), level, depth, fresh=1)


def credits_in(content: Content, loot: str | None, level: int) -> int:
    return content.loot[loot].credits_per_level * level if loot else 0


def of_enemy(content: Content, key: str, level: int, depth: int = 0, **fields: int) -> Iterator[Blueprint]:
    """Those that it carries are in its slots. Its loot is freight, which it never deploys."""
    enemy = content.enemies[key]
    unit: dict[str, int | str | None] = {"enemy": key, "base": enemy.base, "turret": enemy.turret}
    if depth:
        yield depth, unit | {"kind": Kind.UNIT, "level": level, "slot": 1, "fresh": 1}
    else:
        credits = enemy.credits_per_level * level + credits_in(content, enemy.loot, level)
        yield depth, unit | {"kind": Kind.HOSTILE, "level": level, "credits": credits, **fields}
        yield from of_loot(content, enemy.loot, level, depth + 1)
    for carried in enemy.carries:
        yield from of_enemy(content, carried, level, depth + 1)
