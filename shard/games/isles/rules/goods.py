"""Gold and mana: what land yields, what things cost, and how a bill is paid."""

from collections.abc import Iterable

from protocol import isles as wire
from protocol.isles import Goods, Sphere
from shard.games.isles.content.schema import Content, Land, Race
from shard.games.isles.rules.state import Region, World

SPHERES: tuple[Sphere, ...] = ("blue", "green", "white", "red")
KINDS = ("gold", *SPHERES)
LAND_OF: dict[Sphere, Land] = {"blue": "grass", "green": "forest", "white": "snow", "red": "lava"}
SPHERE_OF = {land: sphere for sphere, land in LAND_OF.items()}


def total(amounts: Iterable[Goods]) -> Goods:
    result: Goods = {}
    for goods in amounts:
        add_to(result, goods)
    return result


def add_to(purse: Goods, goods: Goods) -> None:
    for kind, amount in goods.items():
        purse[kind] = purse.get(kind, 0) + amount


def share(goods: Goods, percent: int) -> Goods:
    return {kind: part for kind, amount in goods.items() if (part := amount * percent // 100)}


def in_words(goods: Goods) -> str:
    parts = [f"{goods[kind]} {kind}{'' if kind == 'gold' else ' mana'}" for kind in KINDS if goods.get(kind)]
    return ", ".join(parts) or "nothing"


def left_after(content: Content, purse: Goods, bill: Goods) -> Goods | None:
    """None if it cannot be paid. A turn's orders make one bill, so that their sequence cannot matter."""
    left = {kind: purse[kind] - bill.get(kind, 0) for kind in KINDS}
    if left["gold"] < 0:
        return None
    owed = 0
    for sphere in SPHERES:
        if left[sphere] < 0:
            owed -= left[sphere] * content.economy.conversion
            left[sphere] = 0
    if owed and owed > sum(left[sphere] for sphere in SPHERES):
        return None
    while owed:
        # From the largest piles, levelling them.
        largest, second = sorted(SPHERES, key=left.__getitem__, reverse=True)[:2]
        taken = min(owed, max(1, left[largest] - left[second]))
        left[largest] -= taken
        owed -= taken
    return left


def heal_price(content: Content, race: Race, lost_health: int) -> Goods:
    economy = content.economy
    percent = min(economy.heal_cap_percent, lost_health * economy.heal_percent // race.health)
    return {kind: max(1, amount * percent // 100) for kind, amount in race.price.items()}


def summer_yield(content: Content, region: Region | wire.Region, effects: Iterable[str]) -> Goods:
    if region.race is None:
        return {}
    economy, race = content.economy, content.races[region.race]
    goods = {
        "gold": economy.castle_gold + race.castle.gold + economy.tile_gold * len(region.tiles),
        race.sphere: economy.castle_mana + race.castle.mana,
    }
    if region.tiles and (sphere := SPHERE_OF.get(region.land)):
        goods[sphere] = goods.get(sphere, 0) + economy.land_mana
    for tile in region.tiles:
        if (feature := tile.feature) is None or feature == "ruins":
            continue
        if feature == "mine":
            goods["gold"] += economy.mine_gold
        else:
            goods[feature] = goods.get(feature, 0) + economy.rift_mana
    goods = share(goods, 100 + economy.level_percent * (region.level - 1))
    for key in effects:
        goods = share(goods, 100 + content.effects[key].yield_percent)
    return goods


def current_yield(content: Content, region: Region, is_winter: bool) -> Goods:
    goods = summer_yield(content, region, region.effects)
    if is_winter and region.race and not content.races[region.race].castle.ignores_winter:
        return share(goods, content.winter.yield_percent)
    return goods


def artifact_yield(content: Content, world: World, seat: int) -> Goods:
    sphere = content.races[world.players[seat].race].sphere
    carried = [army.perks(content) for army in world.armies.values() if army.side == seat and army.artifacts]
    goods = total({"gold": perks.gold, sphere: perks.mana} for perks in carried)
    return {kind: amount for kind, amount in goods.items() if amount}


def raising_surcharge(content: Content, region: wire.Region) -> Goods:
    """What harvests gain for the height that a raising gives back, so that the pair never pays."""
    if region.race is None:
        return {}
    castle = content.races[region.race].castle
    goods = summer_yield(content, region, [effect.key for effect in region.effects])
    return share(goods, castle.harvest_percent * 100 // castle.sink_share)
