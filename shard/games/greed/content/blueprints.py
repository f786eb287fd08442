"""Turns content into blueprints: the fields of what the core is to make, each followed by its cargo."""

from collections.abc import Iterable, Iterator

from protocol.greed import Kind, pack_place
from shard.games.greed.content import Content, Find
from shard.games.greed.worldgen.land import ChunkPlan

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


def of_chunk(content: Content, plan: ChunkPlan) -> Iterator[Blueprint]:
    for trigger in plan.triggers:
        yield (
            0,
            {
                "kind": Kind.TRIGGER,
                "trigger": trigger.trigger,
                "level": trigger.level,
                "goal": pack_place(*trigger.goal) if trigger.goal else 0,
                "post": pack_place(trigger.x, trigger.y),
                "rebuild_s": trigger.rebuild_s,
            },
        )
    for unit in plan.units:
        post = pack_place(unit.x, unit.y)
        yield from of_enemy(content, unit.enemy, unit.level, post=post, rebuild_s=unit.rebuild_s)
    for cache in plan.caches:
        yield (
            0,
            {
                "kind": Kind.LOOT,
                "credits": credits_in(content, cache.loot, cache.level),
                "post": pack_place(cache.x, cache.y),
                "rebuild_s": cache.rebuild_s,
            },
        )
        yield from of_loot(content, cache.loot, cache.level, 1)
