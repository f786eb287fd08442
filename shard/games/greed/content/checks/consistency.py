"""What must hold between values that are each valid alone."""

from collections.abc import Iterator

from protocol.greed.effects import Effect
from shard.content_files import Problem, suggestion
from shard.games.greed.content.checks.bosses import boss_problems
from shard.games.greed.content.checks.events import carrier_problems, contract_problems, rare_problems
from shard.games.greed.content.checks.sites import map_problems, site_problems
from shard.games.greed.content.checks.story import story_problems
from shard.games.greed.content.schema import Content
from shard.games.greed.content.schema.encounters import Find
from shard.games.greed.limits import MAX_FIXED_RESIDENTS

ROLES_ON_FOOT = ("open_ground", "road", "track", "bridge", "village_ground", "village_street")
ROLES_IN_VILLAGES = ("village_ground", "village_street")


def finds(content: Content) -> Iterator[tuple[str, Find]]:
    lists = {f"loot.{key}.finds": loot.finds for key, loot in content.loot.items()}
    lists |= {f"shops.{key}.goods": shop.goods for key, shop in content.shops.items()}
    for where, listed in lists.items():
        yield from ((f"{where}.{index}", find) for index, find in enumerate(listed))


def _ambiguous_finds(content: Content) -> Iterator[Problem]:
    for where, find in finds(content):
        if (find.item is None) == (find.base is None):
            yield Problem(where, "needs either an item or a base, and not both")
        if find.item and find.turret:
            yield Problem(f"{where}.turret", "only a base can have one")


def _invalid_effects(content: Content) -> Iterator[Problem]:
    effects = {effect.name.lower(): effect for effect in Effect}
    for key, item in content.items.items():
        for effect, value in item.effects.items():
            where = f"items.{key}.effects.{effect}"
            if effect not in effects:
                yield Problem(where, f"there is no such effect{suggestion(effect, effects)}")
                continue
            low, high = effects[effect].least, effects[effect].greatest
            if not low <= value <= high:
                allowed = f"from {low} to {high}" if low < high else str(low)
                yield Problem(where, f"should be {allowed} (found {value})")
            acts_once = not effects[effect].lasts
            if acts_once and item.lasts != "once":
                yield Problem(where, f"acts once, but the item lasts {item.lasts!r}")
            if not acts_once and item.lasts == "once":
                yield Problem(where, "needs an item that lasts short, long or permanent")


def _reversed_ranges(content: Content) -> Iterator[Problem]:
    ranges: list[tuple[str, object, str, str]] = [
        ("rules", content.rules, "death_loss_min_percent", "death_loss_max_percent"),
        ("land.danger", content.land.danger, "empty_radius", "thin_radius"),
    ]
    ranges += [(f"turrets.{key}", row, "min_range", "max_range") for key, row in content.turrets.items()]
    ranges += [
        (f"enemies.{key}", row, "min_distance", "max_distance") for key, row in content.enemies.items()
    ]
    jobs = content.contracts.jobs if content.contracts else {}
    ranges += [(f"contracts.jobs.{key}", row, "min_level", "max_level") for key, row in jobs.items()]
    ranges += [("carrier", content.carrier, "min_level", "max_level")] if content.carrier else []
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
    for key, region in content.land.regions.items():
        if content.tiles[region.ground].surface != "ground":
            yield Problem(
                f"land.regions.{key}.ground", "must have the surface 'ground', as sites stand on it"
            )
    if content.tiles[roles["world_edge"]].surface != "solid":
        yield Problem("land.tiles.world_edge", f"{roles['world_edge']!r} must be a solid tile")


def _invalid_residents(content: Content) -> Iterator[Problem]:
    where, residents = "land.villages.residents", content.land.villages.residents
    effects = [content.triggers[each.trigger].effect for each in residents]
    if ("repair", "everywhere") not in zip(effects, (each.placed for each in residents), strict=True):
        yield Problem(where, "needs a trigger that repairs, placed everywhere")
    if sum(each.placed != "scattered" for each in residents) > MAX_FIXED_RESIDENTS:
        yield Problem(where, f"a village has room for {MAX_FIXED_RESIDENTS} that are not scattered")
    for index, effect in enumerate(effects):
        if effect in ("switch", "door", "gate"):
            yield Problem(f"{where}.{index}.trigger", f"a {effect} belongs in a site")


def _invalid_wastes(content: Content) -> Iterator[Problem]:
    wastes = content.land.wastes
    wanted = [(surface, getattr(wastes, surface), surface) for surface in ("ground", "rough", "water")]
    wanted += [(f"swaps.{old}", new, content.tiles[old].surface) for old, new in wastes.swaps.items()]
    for where, key, surface in wanted:
        if content.tiles[key].surface != surface:
            yield Problem(f"land.wastes.{where}", f"{key!r} must have the surface {surface!r}")
        if surface != "solid" and not content.tiles[key].wild:
            yield Problem(f"land.wastes.{where}", f"{key!r} must be a wild tile")
    for key, tile in content.tiles.items():
        if tile.safe and tile.wild:
            yield Problem(f"tiles.{key}.wild", "a safe tile cannot be wild")


CHECKS = (
    _reversed_ranges,
    _matrix_gaps,
    _ambiguous_finds,
    _invalid_effects,
    boss_problems,
    _unplayable_land,
    _invalid_residents,
    _invalid_wastes,
    map_problems,
    story_problems,
    site_problems,
    rare_problems,
    contract_problems,
    carrier_problems,
)
