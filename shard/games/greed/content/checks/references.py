"""Every place where one table names a row of another."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from shard.games.greed.content.schema import Content
from shard.games.greed.content.schema.encounters import Find
from shard.games.greed.content.schema.sites import Mark


class Reference(NamedTuple):
    where: str
    key: str | None
    table: str


def references(content: Content) -> Iterator[Reference]:
    yield from _fields("rules", content.rules, starter_base="bases", starter_turret="turrets")
    for where, find in finds(content):
        yield from _fields(where, find, item="items", base="bases", turret="turrets")
    for key, enemy in content.enemies.items():
        yield from _fields(f"enemies.{key}", enemy, base="bases", turret="turrets", loot="loot")
        yield from _listed(f"enemies.{key}.carries", enemy.carries, "enemies")
    for key, trigger in content.triggers.items():
        yield from _fields(f"triggers.{key}", trigger, loot="loot", dialogue="dialogue", shop="shops")
        yield from _listed(f"triggers.{key}.ambush", trigger.ambush, "enemies")
    for key, speech in content.dialogue.items():
        for index, choice in enumerate(speech.choices):
            yield from _fields(f"dialogue.{key}.choices.{index}", choice, to="dialogue")
    for key, quest in content.quests.items():
        yield from _fields(f"quests.{key}", quest, giver="triggers", loot="loot")
        yield from _listed(f"quests.{key}.after", quest.after, "quests")
        for index, step in enumerate(quest.steps):
            table = "enemies" if step.action == "defeat" else "triggers"
            yield from _fields(f"quests.{key}.steps.{index}", step, subject=table)
    for key, site in content.sites.items():
        yield from _fields(f"sites.{key}", site, floor="tiles")
    for where, mark in marks(content):
        yield from _fields(where, mark, tile="tiles", enemy="enemies", trigger="triggers", cache="loot")
    yield from _in_land(content)


def finds(content: Content) -> Iterator[tuple[str, Find]]:
    lists = {f"loot.{key}.finds": loot.finds for key, loot in content.loot.items()}
    lists |= {f"shops.{key}.goods": shop.goods for key, shop in content.shops.items()}
    for where, listed in lists.items():
        yield from ((f"{where}.{index}", find) for index, find in enumerate(listed))


def marks(content: Content) -> Iterator[tuple[str, Mark]]:
    yield from ((f"marks.{symbol}", mark) for symbol, mark in content.marks.items())
    for key, site in content.sites.items():
        yield from ((f"sites.{key}.marks.{symbol}", mark) for symbol, mark in site.marks.items())


def _in_land(content: Content) -> Iterator[Reference]:
    land = content.land
    yield from (Reference(f"land.tiles.{role}", tile, "tiles") for role, tile in land.tiles)
    yield from _fields("land.wastes", land.wastes, ground="tiles", rough="tiles", water="tiles")
    for pair in land.wastes.swaps.items():
        yield from (Reference(f"land.wastes.swaps.{pair[0]}", tile, "tiles") for tile in pair)
    for index, resident in enumerate(land.villages.residents):
        yield from _fields(f"land.villages.residents.{index}", resident, trigger="triggers")
    for key, region in land.regions.items():
        yield from _fields(f"land.regions.{key}", region, ground="tiles", shore="tiles", water="tiles")
        for index, patch in enumerate(region.patches):
            yield from _fields(f"land.regions.{key}.patches.{index}", patch, tile="tiles")


def _fields(where: str, row: object, **tables: str) -> Iterator[Reference]:
    return (Reference(f"{where}.{field}", getattr(row, field), table) for field, table in tables.items())


def _listed(where: str, keys: Iterable[str], table: str) -> Iterator[Reference]:
    return (Reference(f"{where}.{index}", key, table) for index, key in enumerate(keys))
