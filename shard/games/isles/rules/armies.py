"""Making, merging and promoting armies."""

from math import isqrt

from shard.games.isles.content import Content
from shard.games.isles.limits import MAX_INITIATIVE
from shard.games.isles.rules.dice import Dice
from shard.games.isles.rules.state import NEUTRAL, Army, World

GUARD_HEALTH_PER_ATTACK = 5


def create_army(content: Content, world: World, dice: Dice, side: int, race: str, at: int) -> Army:
    # Ids in sequence would tell a player how many armies were raised in the fog.
    while (army_id := dice.below(2**20)) in world.armies:
        pass
    kind = content.creatures[race]
    army = Army(army_id, side, race, at, kind.health, kind.health, kind.attack, kind.initiative)
    world.armies[army_id] = army
    return army


def create_guard(content: Content, world: World, dice: Dice, race: str, at: int, strength: int) -> Army:
    """It has its race's build, and the same product of health and attack as any other of its strength."""
    guard = create_army(content, world, dice, NEUTRAL, race, at)
    might = GUARD_HEALTH_PER_ATTACK * strength**2
    guard.attack = max(1, isqrt(might * guard.attack // guard.health))
    guard.health = guard.max_health = max(1, might // guard.attack)
    return guard


def absorb(army: Army, other: Army) -> None:
    if other.xp > army.xp:
        army.xp, army.level, army.initiative = other.xp, other.level, other.initiative
    army.health += other.health
    army.max_health += other.max_health
    army.attack += other.attack
    army.artifacts += other.artifacts
    army.power_in = max(army.power_in, other.power_in)
    if other.burned_by is not None:
        army.burned_by = other.burned_by
    for key, turns in other.effects.items():
        # Roots stay behind, or a merge would delay a march that was already ordered.
        if turns:
            army.effects[key] = max(turns, army.effects.get(key, 0))


def regain_health(army: Army, health: int) -> None:
    army.health = min(army.max_health, army.health + health)


def grow_horde(content: Content, horde: Army, health: int) -> None:
    """The undead gain attack in step with their numbers."""
    gain = min(health, content.undead.max_health - horde.max_health)
    kind = content.horrors[horde.race]
    horde.health += gain
    horde.max_health += gain
    horde.attack = max(1, horde.max_health * kind.attack // kind.health)


def promote(content: Content, army: Army) -> list[str]:
    """Gives it the levels that its XP has earned, and says what each added."""
    combat = content.combat
    gains = []
    while army.level <= len(combat.level_xp) and army.xp >= combat.level_xp[army.level - 1]:
        army.level += 1
        if army.level % 3 == 0:
            army.max_health += combat.level_health
            army.health += combat.level_health
            gains.append(f"+{combat.level_health} health")
        elif army.level % 3 == 1 and army.initiative < MAX_INITIATIVE:
            army.initiative += 1
            gains.append("+1 initiative")
        else:
            army.attack += combat.level_attack
            gains.append(f"+{combat.level_attack} attack")
    return gains
