"""Where a season's bots stand at its start. An operator's gifts stand in for the play that went before."""

import random
from collections.abc import Iterator
from itertools import product

from clients.python_bot.navigation import Place, steps
from core_ext.engine.engine import ZONE_SIDE
from shard.games.greed.content import Content
from shard.games.greed.messages import Gift, PlayerMessage
from shard.games.greed.worldgen.land import Land, VillageInfo

SITES_PER_PLAYER = 0.7
KNOWN_VILLAGES = 6
SUPPLIES = {"ammunition": 2, "repair": 3, "homing": 2}


def choose_province(land: Land, content: Content, size: int, players: int) -> list[VillageInfo]:
    """The villages nearest to the quests' highway, until they have enough sites to be worth a fight."""
    start = land.nearest_village(*land.start_for(1))
    stops = (each.trigger for each in content.land.villages.residents if each.placed == "highway")
    highway = {start, *filter(None, (land.locate(each, *start) for each in stops))}
    corners = product(range(0, size, ZONE_SIDE), repeat=2)
    villages = [village for corner in corners if (village := land.village_at(*corner))]
    villages.sort(key=lambda village: sum(steps(place_of(village), stop) ** 2 for stop in highway))
    province, sites = list[VillageInfo](), 0
    for village in villages:
        if sites >= SITES_PER_PLAYER * players and min(each.level for each in province) <= 1:
            break
        province.append(village)
        sites += len(land.holding_sites(village.x, village.y))
    return province


def place_of(village: VillageInfo) -> Place:
    return village.x, village.y


def choose_villages(province: list[VillageInfo], level: int, rng: random.Random) -> list[VillageInfo]:
    """Some of those that a mech of this level could have reached. It lives in the last, the strongest."""
    reached = [each for each in province if each.level < level] or province[:1]
    return sorted(rng.sample(reached, min(len(reached), KNOWN_VILLAGES)), key=lambda each: each.level)


def purse_at(level: int) -> int:
    """About what the questing bot has: 2,000 credits at level 10, and 30,000 at 25."""
    return 2 * level**3


def gifts(content: Content, level: int, rng: random.Random) -> Iterator[PlayerMessage]:
    """XP, a purse, supplies, and an army of the shops' designs, a little below the mech's level."""
    yield PlayerMessage(xp=content.rules.level_xp[min(level, content.rules.max_level) - 1])
    yield PlayerMessage(gift=Gift(receipt="season", credits=purse_at(level)))
    goods = [each for shop in content.shops.values() for each in shop.goods]
    for effect, count in SUPPLIES.items():
        sold = [each.item for each in goods if each.item and effect in content.items[each.item].effects]
        for item in sorted(sold, key=lambda key: content.items[key].price)[:1]:
            yield PlayerMessage(gift=Gift(receipt="season", item=item, count=count))
    designs = [
        (each.base, each.turret)
        for each in goods
        if each.base and each.turret and _suits(content, each.base, each.turret, level)
    ]
    places = sum(level >= each for each in content.rules.army_levels)
    for base, turret in rng.choices(designs, k=2 * places + 2) if designs else ():
        yield PlayerMessage(
            gift=Gift(receipt="season", base=base, turret=turret, level=max(1, level * 3 // 4))
        )


def _suits(content: Content, base_key: str, turret_key: str, level: int) -> bool:
    base, turret = content.bases[base_key], content.turrets[turret_key]
    is_soldier = "ground" in base.crosses and not (base.fixed or turret.explodes or turret.repairs)
    return is_soldier and 12 * level <= base.price + turret.price <= 55 * level
