"""Validates one order by itself: whether it makes sense, what it costs, and what is in its way."""

from typing import NamedTuple

from protocol import isles as wire
from protocol.isles import Goods, Order
from shard.games.isles.content.schema import Magic, Spell
from shard.games.isles.limits import MAX_HEIGHT, MAX_LEVEL
from shard.games.isles.rules.combat import speed
from shard.games.isles.rules.goods import heal_price, in_words, raising_surcharge, share, total
from shard.games.isles.rules.immunity import immunity
from shard.games.isles.rules.known_board import KnownBoard
from shard.games.isles.rules.sight import within_reach
from shard.games.isles.rules.state import STRIDE, UNDEAD, Army


class IllegalOrder(ValueError):
    def __init__(self, reason: str, is_foreign: bool = False) -> None:
        super().__init__(reason)
        self.reason = reason
        self.is_foreign = is_foreign


class Quote(NamedTuple):
    """An order in words, and what it would take."""

    text: str
    price: Goods
    turns: int = 0
    obstacle: str | None = None
    """What will pass in time. An order that makes no sense raises IllegalOrder instead."""


def validate(known: KnownBoard, order: Order) -> Quote:
    if known.board.ending:
        raise IllegalOrder("The match is over.")
    if not known.castles:
        raise IllegalOrder("You are out of the match.")
    if order.kind == "spell":
        return _spell(known, order)
    if order.kind in ("recruit", "upgrade", "harvest"):
        _takes_only(order, "castle")
        return _CASTLE_ORDERS[order.kind](known, _own_castle(known, order.castle))
    return _ARMY_ORDERS[order.kind](known, _own_army(known, order.army), order)


def _takes_only(order: Order, *fields: str) -> None:
    for field in ("army", "castle", "target", "spell"):
        if (getattr(order, field) is None) == (field in fields):
            raise IllegalOrder(f"This order {'needs its' if field in fields else 'takes no'} {field}.")


def _own_army(known: KnownBoard, army_id: int | None) -> Army:
    army = None if army_id is None else known.armies.get(army_id)
    if army and army.side == known.seat:
        return army
    if any(seen.id == army_id for seen in known.board.armies):
        raise IllegalOrder("That army is not yours.", is_foreign=True)
    raise IllegalOrder("You have no such army.")


def _own_castle(known: KnownBoard, region_id: int | None) -> wire.Region:
    if region_id is None or region_id not in known.regions:
        raise IllegalOrder("You have no such castle.")
    if known.regions[region_id].owner != known.seat:
        raise IllegalOrder("That castle is not yours.", is_foreign=True)
    return known.regions[region_id]


def _castle_held(known: KnownBoard, army: Army) -> wire.Region:
    if not known.holds_castle(army):
        raise IllegalOrder("The army must stand in a castle of yours.")
    return known.regions[army.at]


def _wait(turns: int) -> str | None:
    return f"Ready in {turns} turn{'s' * (turns > 1)}." if turns else None


def _recruit(known: KnownBoard, castle: wire.Region) -> Quote:
    race = known.content.races[castle.race or ""]
    return Quote(f"Recruit {race.name}", race.price, obstacle=_wait(castle.recruit_in))


def _upgrade(known: KnownBoard, castle: wire.Region) -> Quote:
    if castle.level == MAX_LEVEL:
        raise IllegalOrder("The castle is at its highest level.")
    content = known.content
    builders = [army for army in known.standing.get(castle.id, ()) if army.side == known.seat]
    discount = max((army.perks(content).upgrade_discount for army in builders), default=0)
    price = share({"gold": content.economy.upgrade_gold[castle.level - 1]}, max(0, 100 - discount))
    obstacle = "Already being upgraded." if castle.upgrade_in else None
    return Quote(f"Upgrade to level {castle.level + 1}", price, content.economy.upgrade_turns, obstacle)


def _harvest(known: KnownBoard, castle: wire.Region) -> Quote:
    if not castle.tiles:
        raise IllegalOrder("No land is left to harvest.")
    bonus = known.content.races[castle.race or ""].castle
    heights = sorted((tile.height for tile in castle.tiles), reverse=True)
    falling = heights[: tiles_sunk(len(heights), bonus.sink_share)].count(1)
    warning = f"; {falling} {'tile falls' if falling == 1 else 'tiles fall'}" if falling else ""
    return Quote(f"Harvest {in_words(share(castle.income, bonus.harvest_percent))}{warning}", {})


def tiles_sunk(tiles: int, percent: int) -> int:
    return -(-tiles * percent // 100)


def _move(known: KnownBoard, army: Army, order: Order) -> Quote:
    _takes_only(order, "army", "castle")
    content, goal = known.content, order.castle
    if army.to is not None:
        if goal != army.at:
            raise IllegalOrder("An army on a bridge marches on by itself, or can turn back.")
        text, distance = f"Turn back to {known.name_of(army.at)}", army.progress
    elif goal is not None and goal in known.roads[army.at]:
        text = f"{_purpose(known, army, goal)} {known.name_of(goal)}"
        distance = known.roads[army.at][goal] * STRIDE
    else:
        raise IllegalOrder("No bridge leads there.")
    perks = army.perks(content)
    turns = max(1, -(-distance // speed(content, perks, known.board.is_winter)))
    turns += content.combat.root_effect in army.effects
    return Quote(text, {}, turns, "It cannot move just now." if perks.held else None)


def _purpose(known: KnownBoard, army: Army, goal: int) -> str:
    if known.meets_foes(army, goal):
        return "Attack" if known.foes_at(goal) else "Fight through to"
    region = known.regions.get(goal)
    return "Take" if region and region.owner != known.seat and region.node != "empty" else "Move to"


def _merge(known: KnownBoard, army: Army, order: Order) -> Quote:
    _takes_only(order, "army", "target")
    other = _own_army(known, order.target)
    if other is army or other.race != army.race:
        raise IllegalOrder("Only two armies of one race can merge.")
    if army.to is not None or other.to is not None or army.at != other.at:
        raise IllegalOrder("Armies must stand at one castle to merge.")
    return Quote(f"Merge into the army with {other.health} health", {})


def _heal(known: KnownBoard, army: Army, order: Order) -> Quote:
    _takes_only(order, "army")
    _castle_held(known, army)
    if not (lost := army.max_health - army.health):
        raise IllegalOrder("The army is at full health.")
    return Quote(f"Heal {lost} health", heal_price(known.content, known.content.races[army.race], lost))


def _explore(known: KnownBoard, army: Army, order: Order) -> Quote:
    _takes_only(order, "army")
    if all(tile.feature != "ruins" for tile in _castle_held(known, army).tiles):
        raise IllegalOrder("There are no ruins here.")
    return Quote("Explore the ruins", {})


def _power(known: KnownBoard, army: Army, order: Order) -> Quote:
    content = known.content
    race = content.races[army.race]
    power, text = race.power, race.power.name
    if power.on in ("self", "home"):
        _takes_only(order, "army")
        works = _castle_held(known, army).works if power.on == "home" else 0
        if power.builds_works and works >= content.combat.max_works:
            raise IllegalOrder("This castle is fortified already.")
    else:
        text, places = _validate_target(known, power, order, "army")
        if not set(places) & set(within_reach(known.roads, army.at, army.to)):
            raise IllegalOrder("A power reaches no further than the next castle.")
    is_silenced = army.perks(content).silenced
    obstacle = "It cannot use its power just now." if is_silenced else _wait(army.power_in)
    return Quote(text, {race.sphere: power.mana}, obstacle=obstacle)


def _spell(known: KnownBoard, order: Order) -> Quote:
    if order.spell is None or order.spell not in known.board.cooldowns:
        raise IllegalOrder("You do not have that spell.")
    spell = known.content.spells[order.spell]
    text, places = _validate_target(known, spell, order, "spell")
    price: Goods = {spell.sphere: spell.mana}
    if spell.raises:
        price = total([price, raising_surcharge(known.content, known.regions[places[0]])])
    return Quote(text, price, obstacle=_wait(known.board.cooldowns[order.spell]))


def _validate_target(known: KnownBoard, magic: Magic, order: Order, source: str) -> tuple[str, list[int]]:
    """The order in words, and the regions that its target is at or between."""
    if magic.on == "castle":
        _takes_only(order, source, "castle")
        region = None if order.castle is None else known.regions.get(order.castle)
        if region is None or not region.in_sight:
            raise IllegalOrder("That castle is not in sight.")
        if not isinstance(magic, Spell) and region.owner == known.seat:
            raise IllegalOrder("That power is not for your own castles.")
        if not _would_change(known, magic, region):
            raise IllegalOrder("It would change nothing there.")
        return f"{magic.name} on {region.name}", [region.id]
    _takes_only(order, source, "target")
    army = None if order.target is None else known.armies.get(order.target)
    if army is None:
        raise IllegalOrder("That army is not in sight.")
    if magic.on == "undead" and army.side != UNDEAD:
        raise IllegalOrder("It works only on the undead.")
    if (magic.on == "friend") != (army.side == known.seat):
        raise IllegalOrder(f"It works only on {'your own' if magic.on == 'friend' else 'enemy'} armies.")
    if magic.heal and army.health == army.max_health:
        raise IllegalOrder("The army is at full health.")
    castle = known.regions[army.at].race if known.holds_castle(army) else None
    if reason := immunity(known.content, magic, known.seat or 0, army, castle):
        raise IllegalOrder(reason)
    places = [army.at] if army.to is None else [army.at, army.to]
    return f"{magic.name} on {known.content.creatures[army.race].name}", places


def _would_change(known: KnownBoard, magic: Magic, region: wire.Region) -> bool:
    return bool(
        magic.damage
        or ((magic.friend_effect or magic.foe_effect) and region.id in known.standing)
        or (magic.region_effect and region.owner is not None)
        or (magic.levels_lost and region.level > 1)
        or (region.tiles and (magic.sink_percent or magic.land not in (None, region.land)))
        or (magic.raises and any(tile.height < MAX_HEIGHT for tile in region.tiles))
    )


_CASTLE_ORDERS = {"recruit": _recruit, "upgrade": _upgrade, "harvest": _harvest}
_ARMY_ORDERS = {"move": _move, "merge": _merge, "heal": _heal, "explore": _explore, "power": _power}
