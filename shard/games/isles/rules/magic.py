"""Spells and powers, which are made of the same parts."""

from shard.games.isles.content.schema import Magic
from shard.games.isles.limits import MAX_HEIGHT
from shard.games.isles.rules.armies import regain_health
from shard.games.isles.rules.goods import SPHERES, in_words
from shard.games.isles.rules.immunity import immunity
from shard.games.isles.rules.sight import is_stealthy, within_reach
from shard.games.isles.rules.state import Army, Region
from shard.games.isles.rules.turn import Task, Turn


def cast_spells(turn: Turn) -> None:
    for task in turn.tasks_of("spell"):
        key = task.order.spell or ""
        spell = turn.content.spells[key]
        if _use_magic(turn, task, spell, None):
            turn.world.players[task.seat].cooldowns[key] = spell.cooldown


def use_powers(turn: Turn) -> None:
    uses = [(task, army, turn.content.races[army.race].power) for task, army in turn.army_tasks("power")]
    # Hiding beats aiming, and cleansing undoes what has just struck. Freezing stops powers from next turn.
    for task, army, power in sorted(
        uses, key=lambda use: (use[2].cleanses, use[2].on not in ("self", "home"))
    ):
        if army.id not in turn.world.armies:
            turn.fail(task, "the army is gone")
        elif power.builds_works and turn.world.regions[army.at].works >= turn.content.combat.max_works:
            turn.fail(task, "the castle is fortified already")
        elif _use_magic(turn, task, power, army):
            army.power_in = power.cooldown


def _use_magic(turn: Turn, task: Task, magic: Magic, user: Army | None) -> bool:
    world, order, seat = turn.world, task.order, task.seat
    kind, verb = ("power", "used") if user else ("spell", "cast")
    # A user is not named, as it may be hidden from its victim.
    text = f"{{{seat}}} {verb} {task.quote.text}"
    if order.castle is not None:
        region = world.regions[order.castle]
        if magic.levels_lost and not magic.damage and region.level == 1:
            turn.fail(task, "the castle has no level left to lose")
            return False
        turn.report_to_witnesses(region, kind, f"{text}.")
        for army in world.armies_at(region.id):
            if not _is_immune(turn, magic, seat, army):
                _apply_to_army(turn, magic, seat, army, user)
                if magic.damage and army is not user and army.health > 0:
                    turn.report(
                        [army.side], kind, f"{turn.title(army)} took {magic.damage} damage.", region.id
                    )
        _apply_to_region(turn, magic, region)
    elif order.target is not None:
        target = turn.army(order.target)
        if target is None or _is_immune(turn, magic, seat, target) or _has_hidden(turn, seat, target):
            turn.fail(task, "the target is gone")
            return False
        _apply_to_army(turn, magic, seat, target, user)
        if magic.damage:
            text += f", which took {magic.damage} damage" if target.health > 0 else ", which fell"
        turn.report([seat, target.side], kind, f"{text}.", target.at)
    elif user:
        gains = _apply_to_user(turn, magic, user)
        turn.report([seat], kind, f"{turn.title(user)} used {magic.name}{gains}.", user.at)
    turn.charge(task)
    return True


def _is_immune(turn: Turn, magic: Magic, seat: int, army: Army) -> bool:
    region = turn.world.regions[army.at]
    castle = region.race if army.to is None and army.side == region.side else None
    return immunity(turn.content, magic, seat, army, castle) is not None


def _has_hidden(turn: Turn, seat: int, army: Army) -> bool:
    return army.side != seat and is_stealthy(turn.world, army, army.perks(turn.content))


def _apply_to_army(turn: Turn, magic: Magic, seat: int, army: Army, user: Army | None) -> None:
    if effect := magic.friend_effect if army.side == seat else magic.foe_effect:
        army.effects[effect] = max(magic.turns, army.effects.get(effect, 0))
        if turn.content.effects[effect].burn:
            army.burned_by = seat
    regain_health(army, magic.heal)
    if magic.damage and army is not user:
        turn.hurt(army, magic.damage, magic.name, seat, user)


def _apply_to_region(turn: Turn, magic: Magic, region: Region) -> None:
    if magic.land and region.node == "castle":
        region.land = magic.land
    if magic.region_effect:
        region.effects[magic.region_effect] = magic.turns
    if magic.raises:
        region.tiles = tuple(tile._replace(height=min(MAX_HEIGHT, tile.height + 1)) for tile in region.tiles)
    if turn.dice.chance(magic.sink_percent):
        turn.sink(region)
    region.level = max(1, region.level - magic.levels_lost)
    region.works = 0 if magic.razes_works else region.works + magic.builds_works


def _apply_to_user(turn: Turn, magic: Magic, user: Army) -> str:
    """Returns what it gained, as the end of a sentence."""
    world = turn.world
    _apply_to_army(turn, magic, user.side, user, user)
    gains = {}
    if magic.on == "home":
        _apply_to_region(turn, magic, world.regions[user.at])
    if gold := magic.gold + magic.gold_per_level * world.regions[user.at].level:
        gains["gold"] = gold
    if magic.finds_mana:
        gains[turn.dice.pick(SPHERES)] = magic.finds_mana - turn.dice.below(magic.finds_mana // 2 + 1)
    if magic.cleanses:
        reach = within_reach(world.roads, user.at, user.to)
        for friend in world.armies.values():
            if friend.side == user.side and (friend.at in reach or friend.to in reach):
                friend.effects = {
                    k: n for k, n in friend.effects.items() if not turn.content.effects[k].is_ill
                }
    turn.pay(user.side, gains)
    return f" and gained {in_words(gains)}" if gains else ""
