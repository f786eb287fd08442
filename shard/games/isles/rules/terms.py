"""Judges one order by itself: whether it makes sense, what it costs, and what is in its way."""

from typing import NamedTuple

from protocol import isles as shown
from protocol.isles import Goods, Order
from shard.games.isles.content.numbers import MAX_HEIGHT, MAX_LEVEL
from shard.games.isles.content.schema import Magic, Spell
from shard.games.isles.rules.combat import speed
from shard.games.isles.rules.goods import army_price, heal_price, in_words, raising_surcharge, share, total
from shard.games.isles.rules.immunity import immunity
from shard.games.isles.rules.outlook import Outlook
from shard.games.isles.rules.sight import within_reach
from shard.games.isles.rules.state import STRIDE, UNDEAD, Army


class IllegalOrder(ValueError):
    def __init__(self, reason: str, is_foreign: bool = False) -> None:
        super().__init__(reason)
        self.reason = reason
        self.is_foreign = is_foreign


class Terms(NamedTuple):
    text: str
    price: Goods
    turns: int = 0
    obstacle: str | None = None
    """What will pass in time. An order that makes no sense raises IllegalOrder instead."""


def terms_of(outlook: Outlook, order: Order) -> Terms:
    if outlook.board.ending:
        raise IllegalOrder("The match is over.")
    if not outlook.castles:
        raise IllegalOrder("You are out of the match.")
    if order.kind == "spell":
        return _spell(outlook, order)
    if order.kind in ("recruit", "upgrade", "harvest"):
        _takes_only(order, "castle")
        return _CASTLE_ORDERS[order.kind](outlook, _own_castle(outlook, order.castle))
    return _ARMY_ORDERS[order.kind](outlook, _own_army(outlook, order.army), order)


def _takes_only(order: Order, *fields: str) -> None:
    for field in ("army", "castle", "target", "spell"):
        if (getattr(order, field) is None) == (field in fields):
            raise IllegalOrder(f"This order {'needs its' if field in fields else 'takes no'} {field}.")


def _own_army(outlook: Outlook, army_id: int | None) -> Army:
    army = None if army_id is None else outlook.armies.get(army_id)
    if army and army.side == outlook.seat:
        return army
    if any(seen.id == army_id for seen in outlook.board.armies):
        raise IllegalOrder("That army is not yours.", is_foreign=True)
    raise IllegalOrder("You have no such army.")


def _own_castle(outlook: Outlook, region_id: int | None) -> shown.Region:
    if region_id is None or region_id not in outlook.regions:
        raise IllegalOrder("You have no such castle.")
    if outlook.regions[region_id].owner != outlook.seat:
        raise IllegalOrder("That castle is not yours.", is_foreign=True)
    return outlook.regions[region_id]


def _castle_held(outlook: Outlook, army: Army) -> shown.Region:
    if not outlook.holds_castle(army):
        raise IllegalOrder("The army must stand in a castle of yours.")
    return outlook.regions[army.at]


def _wait(turns: int) -> str | None:
    return f"Ready in {turns} turn{'s' * (turns > 1)}." if turns else None


def _recruit(outlook: Outlook, castle: shown.Region) -> Terms:
    race = outlook.content.races[castle.race or ""]
    return Terms(f"Recruit {race.name}", army_price(race), obstacle=_wait(castle.recruit_in))


def _upgrade(outlook: Outlook, castle: shown.Region) -> Terms:
    if castle.level == MAX_LEVEL:
        raise IllegalOrder("The castle is at its highest level.")
    content = outlook.content
    builders = [army for army in outlook.standing.get(castle.id, ()) if army.side == outlook.seat]
    discount = max((army.perks(content).upgrade_discount for army in builders), default=0)
    price = share({"gold": content.economy.upgrade_gold[castle.level - 1]}, max(0, 100 - discount))
    obstacle = "Already being upgraded." if castle.upgrade_in else None
    return Terms(f"Upgrade to level {castle.level + 1}", price, content.economy.upgrade_turns, obstacle)


def _harvest(outlook: Outlook, castle: shown.Region) -> Terms:
    if not castle.tiles:
        raise IllegalOrder("No land is left to harvest.")
    bonus = outlook.content.races[castle.race or ""].castle
    heights = sorted((tile.height for tile in castle.tiles), reverse=True)
    falling = heights[: tiles_sunk(len(heights), bonus.sink_share)].count(1)
    warning = f"; {falling} {'tile falls' if falling == 1 else 'tiles fall'}" if falling else ""
    return Terms(f"Harvest {in_words(share(castle.income, bonus.harvest_percent))}{warning}", {})


def tiles_sunk(tiles: int, percent: int) -> int:
    return -(-tiles * percent // 100)


def _move(outlook: Outlook, army: Army, order: Order) -> Terms:
    _takes_only(order, "army", "castle")
    content, goal = outlook.content, order.castle
    if army.to is not None:
        if goal != army.at:
            raise IllegalOrder("An army on a bridge marches on by itself, or can turn back.")
        text, distance = f"Turn back to {outlook.name_of(army.at)}", army.progress
    elif goal is not None and goal in outlook.roads[army.at]:
        text = f"{_purpose(outlook, army, goal)} {outlook.name_of(goal)}"
        distance = outlook.roads[army.at][goal] * STRIDE
    else:
        raise IllegalOrder("No bridge leads there.")
    perks = army.perks(content)
    turns = max(1, -(-distance // speed(content, perks, outlook.board.is_winter)))
    turns += content.combat.root_effect in army.effects
    return Terms(text, {}, turns, "It cannot move just now." if perks.held else None)


def _purpose(outlook: Outlook, army: Army, goal: int) -> str:
    if outlook.meets_foes(army, goal):
        return "Attack" if outlook.foes_at(goal) else "Fight through to"
    region = outlook.regions.get(goal)
    return "Take" if region and region.owner != outlook.seat and region.node != "empty" else "Move to"


def _merge(outlook: Outlook, army: Army, order: Order) -> Terms:
    _takes_only(order, "army", "target")
    other = _own_army(outlook, order.target)
    if other is army or other.race != army.race:
        raise IllegalOrder("Only two armies of one race can merge.")
    if army.to is not None or other.to is not None or army.at != other.at:
        raise IllegalOrder("Armies must stand at one castle to merge.")
    return Terms(f"Merge into the army with {other.health} health", {})


def _heal(outlook: Outlook, army: Army, order: Order) -> Terms:
    _takes_only(order, "army")
    _castle_held(outlook, army)
    if not (lost := army.max_health - army.health):
        raise IllegalOrder("The army is at full health.")
    return Terms(f"Heal {lost} health", heal_price(outlook.content, outlook.content.races[army.race], lost))


def _explore(outlook: Outlook, army: Army, order: Order) -> Terms:
    _takes_only(order, "army")
    if all(tile.feature != "ruins" for tile in _castle_held(outlook, army).tiles):
        raise IllegalOrder("There are no ruins here.")
    return Terms("Explore the ruins", {})


def _power(outlook: Outlook, army: Army, order: Order) -> Terms:
    content = outlook.content
    race = content.races[army.race]
    power, text = race.power, race.power.name
    if power.on in ("self", "home"):
        _takes_only(order, "army")
        works = _castle_held(outlook, army).works if power.on == "home" else 0
        if power.builds_works and works >= content.combat.max_works:
            raise IllegalOrder("This castle is fortified already.")
    else:
        text, places = _aim(outlook, power, order, "army")
        if not set(places) & set(within_reach(outlook.roads, army.at, army.to)):
            raise IllegalOrder("A power reaches no further than the next castle.")
    is_silenced = army.perks(content).silenced
    obstacle = "It cannot use its power just now." if is_silenced else _wait(army.power_in)
    return Terms(text, {race.sphere: power.mana}, obstacle=obstacle)


def _spell(outlook: Outlook, order: Order) -> Terms:
    if order.spell is None or order.spell not in outlook.board.cooldowns:
        raise IllegalOrder("You do not have that spell.")
    spell = outlook.content.spells[order.spell]
    text, places = _aim(outlook, spell, order, "spell")
    price: Goods = {spell.sphere: spell.mana}
    if spell.raises:
        price = total([price, raising_surcharge(outlook.content, outlook.regions[places[0]])])
    return Terms(text, price, obstacle=_wait(outlook.board.cooldowns[order.spell]))


def _aim(outlook: Outlook, magic: Magic, order: Order, source: str) -> tuple[str, list[int]]:
    """The order in words, and the regions that its target is at or between."""
    if magic.on == "castle":
        _takes_only(order, source, "castle")
        region = None if order.castle is None else outlook.regions.get(order.castle)
        if region is None or not region.in_sight:
            raise IllegalOrder("That castle is not in sight.")
        if not isinstance(magic, Spell) and region.owner == outlook.seat:
            raise IllegalOrder("That power is not for your own castles.")
        if not _would_change(outlook, magic, region):
            raise IllegalOrder("It would change nothing there.")
        return f"{magic.name} on {region.name}", [region.id]
    _takes_only(order, source, "target")
    army = None if order.target is None else outlook.armies.get(order.target)
    if army is None:
        raise IllegalOrder("That army is not in sight.")
    if magic.on == "undead" and army.side != UNDEAD:
        raise IllegalOrder("It works only on the undead.")
    if (magic.on == "friend") != (army.side == outlook.seat):
        raise IllegalOrder(f"It works only on {'your own' if magic.on == 'friend' else 'enemy'} armies.")
    if magic.heal and army.health == army.max_health:
        raise IllegalOrder("The army is at full health.")
    castle = outlook.regions[army.at].race if outlook.holds_castle(army) else None
    if reason := immunity(outlook.content, magic, outlook.seat or 0, army, castle):
        raise IllegalOrder(reason)
    places = [army.at] if army.to is None else [army.at, army.to]
    return f"{magic.name} on {outlook.content.creatures[army.race].name}", places


def _would_change(outlook: Outlook, magic: Magic, region: shown.Region) -> bool:
    return bool(
        magic.damage
        or ((magic.friend_effect or magic.foe_effect) and region.id in outlook.standing)
        or (magic.region_effect and region.owner is not None)
        or (magic.levels_lost and region.level > 1)
        or (region.tiles and (magic.sink_percent or magic.land not in (None, region.land)))
        or (magic.raises and any(tile.height < MAX_HEIGHT for tile in region.tiles))
    )


_CASTLE_ORDERS = {"recruit": _recruit, "upgrade": _upgrade, "harvest": _harvest}
_ARMY_ORDERS = {"move": _move, "merge": _merge, "heal": _heal, "explore": _explore, "power": _power}
