"""Marching over bridges, and the battles of those who meet on them."""

from shard.games.isles.rules.battles import fight, fight_in_pairs
from shard.games.isles.rules.combat import speed
from shard.games.isles.rules.state import STRIDE, Army
from shard.games.isles.rules.turn import Turn

# Where on its bridge an army began and ended this turn, measured from the end with the lower id.
Stretch = tuple[int, int]


def march(turn: Turn) -> None:
    content, world = turn.content, turn.world
    uprooting = _start_moves(turn)
    _brawl(turn)
    traffic: dict[tuple[int, int], dict[int, Stretch]] = {}
    for army in world.armies.values():
        if army.to is None:
            continue
        length, perks, start = world.roads[army.at][army.to] * STRIDE, army.perks(content), army.progress
        if not perks.held and army.id not in uprooting:
            army.progress = min(length, start + speed(content, perks, world.is_winter))
        if not perks.flies:
            stretch = (
                (start, army.progress) if army.at < army.to else (length - start, length - army.progress)
            )
            traffic.setdefault((min(army.at, army.to), max(army.at, army.to)), {})[army.id] = stretch
    turn.update_sight()
    for ends in sorted(traffic):
        _fight_on_bridge(turn, ends, traffic[ends])
    for army in world.armies.values():
        if army.to is not None and _has_arrived(turn, army):
            army.at, army.to, army.progress = army.to, None, 0


def _has_arrived(turn: Turn, army: Army) -> bool:
    return army.to is not None and army.progress == turn.world.roads[army.at][army.to] * STRIDE


def _start_moves(turn: Turn) -> set[int]:
    """Returns the armies that spend this turn pulling up their roots."""
    uprooting = set()
    for task, army in turn.army_tasks("move"):
        if army.perks(turn.content).held:
            turn.fail(task, "the army was held in place")
        elif army.to is None:
            army.to = task.order.castle
            if army.effects.pop(turn.content.combat.root_effect, None) is not None:
                uprooting.add(army.id)
        else:
            army.progress = turn.world.roads[army.at][army.to] * STRIDE - army.progress
            army.at, army.to = army.to, army.at
    for army in turn.world.armies.values():
        army.waited = army.waited + 1 if army.to is None else 0
    return uprooting


def _brawl(turn: Turn) -> None:
    world = turn.world
    busy = {task.order.army for task in turn.tasks if task.order.kind != "merge"}
    for army in list(world.armies.values()):
        perks = army.perks(turn.content)
        if not perks.brawl_percent or army.id in busy or army.to is not None or not army.health or perks.held:
            continue
        rivals = [o for near in world.roads[army.at] for o in world.armies_at(near) if o.race == army.race]
        if rivals and turn.dice.chance(perks.brawl_percent):
            rival = turn.dice.pick(rivals)
            ground = world.regions[rival.at]
            fight(turn, army, rival, ground, f"near {ground.name}, unbidden", is_siege=False, limit=1)


def _fight_on_bridge(turn: Turn, ends: tuple[int, int], stretches: dict[int, Stretch]) -> None:
    def meet(one: Army, other: Army) -> bool:
        if one.to == other.to and _has_arrived(turn, one) and _has_arrived(turn, other):
            return False
        (one_start, one_end), (other_start, other_end) = stretches[one.id], stretches[other.id]
        return (one_start - other_start) * (one_end - other_end) <= 0

    if len(stretches) > 1:
        where = "on the bridge between " + " and ".join(turn.world.regions[end].name for end in ends)
        fight_in_pairs(turn, [turn.world.armies[army_id] for army_id in stretches], None, where, meet)
