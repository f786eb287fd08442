"""What must hold between values that are each valid alone."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from shard.games.greed.content.schema import Content

ROLES_ON_FOOT = ("open_ground", "road", "bridge", "village_ground", "village_street")
ROLES_IN_VILLAGES = ("village_ground", "village_street")


class Problem(NamedTuple):
    key: str
    cause: str


def find_problems(content: Content) -> Iterator[Problem]:
    dangling = list(_dangling_keys(content))
    yield from dangling
    yield from _reversed_ranges(content)
    yield from _matrix_gaps(content)
    if not dangling:
        yield from _unplayable_land(content)


def _references(content: Content) -> Iterator[tuple[str, str, str, Collection[str]]]:
    """Yield where a key is used, the key, and the name and keys of the table it must be in."""
    yield "rules.starter_base", content.rules.starter_base, "bases", content.bases
    yield "rules.starter_turret", content.rules.starter_turret, "turrets", content.turrets
    yield "land.villages.repair_trigger", content.land.villages.repair_trigger, "triggers", content.triggers
    for key, enemy in content.enemies.items():
        yield f"enemies.{key}.base", enemy.base, "bases", content.bases
        yield f"enemies.{key}.turret", enemy.turret, "turrets", content.turrets
    for where, tile in _tiles_in_land(content).items():
        yield where, tile, "tiles", content.tiles


def _tiles_in_land(content: Content) -> dict[str, str]:
    used = {f"land.tiles.{role}": tile for role, tile in content.land.tiles}
    for key, region in content.land.regions.items():
        where = f"land.regions.{key}"
        used |= {f"{where}.{role}": getattr(region, role) for role in ("ground", "shore", "water")}
        used |= {f"{where}.patches.{index}.tile": patch.tile for index, patch in enumerate(region.patches)}
    return used


def _dangling_keys(content: Content) -> Iterator[Problem]:
    for where, key, table, known in _references(content):
        if key not in known:
            yield Problem(where, f"there is no {key!r} in {table}")


def _reversed_ranges(content: Content) -> Iterator[Problem]:
    ranges: list[tuple[str, object, str, str]] = [
        ("rules", content.rules, "death_loss_min_percent", "death_loss_max_percent"),
        ("land.danger", content.land.danger, "empty_radius", "thin_radius"),
    ]
    ranges += [(f"turrets.{key}", row, "min_range", "max_range") for key, row in content.turrets.items()]
    ranges += [
        (f"enemies.{key}", row, "min_distance", "max_distance") for key, row in content.enemies.items()
    ]
    for where, row, low_key, high_key in ranges:
        low, high = getattr(row, low_key), getattr(row, high_key)
        if low > high:
            yield Problem(f"{where}.{low_key}", f"{low} is above {high_key}, which is {high}")


def _matrix_gaps(content: Content) -> Iterator[Problem]:
    base_classes = dict.fromkeys(base.base_class for base in content.bases.values())
    for key, turret in content.turrets.items():
        if turret.turret_class not in content.matrix:
            yield Problem(f"turrets.{key}.class", f"the matrix has no row {turret.turret_class!r}")
    for turret_class, row in content.matrix.items():
        for base_class in row:
            if base_class not in base_classes:
                yield Problem(f"matrix.{turret_class}.{base_class}", "no base has this class")
        for base_class in base_classes:
            if base_class not in row:
                yield Problem(f"matrix.{turret_class}.{base_class}", "missing: a base has this class")


def _unplayable_land(content: Content) -> Iterator[Problem]:
    """The generator promises safe villages that the starter can walk between, and relies on these."""
    starter = content.bases[content.rules.starter_base]
    roles: dict[str, str] = dict(content.land.tiles)
    if starter.climb < 1:
        yield Problem("rules.starter_base", "needs a climb of at least 1 to follow the roads")
    for role in ROLES_ON_FOOT:
        if content.tiles[roles[role]].surface not in starter.crosses:
            yield Problem(f"land.tiles.{role}", f"the starter base cannot cross {roles[role]!r}")
    for role in ROLES_IN_VILLAGES:
        if not content.tiles[roles[role]].safe:
            yield Problem(f"land.tiles.{role}", f"{roles[role]!r} must be a safe tile")
    if content.tiles[roles["world_edge"]].surface != "solid":
        yield Problem("land.tiles.world_edge", f"{roles['world_edge']!r} must be a solid tile")
