"""Where the computer's armies go. Those at one castle act as one force."""

import heapq
from dataclasses import replace

from shard.games.isles.computer.context import ComputerContext, might
from shard.games.isles.rules.armies import absorb
from shard.games.isles.rules.state import Army, standing_by_region

# Strength in percent of the enemy's.
SAFE_ATTACK, HOPELESS, OVERWHELMING = 125, 60, 300
# Health in percent.
BADLY_HURT, SCRATCHED = 55, 85
# Turns of marching that it would spend to go round a castle that it cannot take.
DETOUR = 4


def command_armies(context: ComputerContext) -> None:
    known = context.known
    forces, claimed = standing_by_region(known.own), set()
    for (at, to), column in _columns(context).items():
        oncoming = [foe for foe in known.foes if (foe.at, foe.to) == (to, at)]
        defenders = known.foes_at(to)
        if not oncoming and context.advantage(column, defenders, to) < 100:
            for army in column:
                context.order("move", army=army.id, castle=at)
        else:
            claimed.add(to)
            if oncoming or defenders:
                context.battles.append((column, oncoming or defenders))
    for at in sorted(forces, key=lambda at: -sum(map(might, forces[at]))):
        _command(context, at, _merged(context, forces[at]), claimed)


def _columns(context: ComputerContext) -> dict[tuple[int, int], list[Army]]:
    columns: dict[tuple[int, int], list[Army]] = {}
    for army in context.known.own:
        if army.to is not None:
            columns.setdefault((army.at, army.to), []).append(army)
    return columns


def _merged(context: ComputerContext, armies: list[Army]) -> list[Army]:
    leaders: dict[str, Army] = {}
    for army in sorted(armies, key=might, reverse=True):
        if army.race not in leaders:
            leaders[army.race] = replace(army, effects=dict(army.effects))
        elif context.order("merge", army=army.id, target=leaders[army.race].id):
            absorb(leaders[army.race], army)
    return list(leaders.values())


def _command(context: ComputerContext, at: int, force: list[Army], claimed: set[int]) -> None:
    known = context.known
    threats = context.threats.get(at, [])
    attackers = [foe for foe in threats if foe.to == at or foe.at == at]
    if attackers and (context.advantage(force, attackers, at) >= HOPELESS or len(known.castles) == 1):
        context.battles.append((force, attackers))
        _rest(context, force)
        return
    goal, advantage = _next_step(context, at, force, claimed)
    if not attackers and advantage < OVERWHELMING and _heal(context, force, BADLY_HURT):
        return
    if goal is None or advantage < SAFE_ATTACK or _must_guard(context, at, goal, force, threats):
        _rest(context, force)
        return
    foes = _opposition(context, at, goal)
    if not threats and not foes:
        force = [army for army in force if not _heal(context, [army], BADLY_HURT)]
    if not threats and force and _explore(context, force[0]):
        return
    claimed.add(goal)
    for army in force:
        context.order("move", army=army.id, castle=goal)
    if foes and force:
        context.battles.append((force, foes))


def _must_guard(context: ComputerContext, at: int, goal: int, force: list[Army], threats: list[Army]) -> bool:
    """It does not walk away from a castle that it can hold against a foe next door."""
    others = [foe for foe in threats if foe.at != goal]
    return bool(others) and len(others) == len(threats) and context.advantage(force, others, at) >= 100


def _opposition(context: ComputerContext, at: int, goal: int) -> list[Army]:
    oncoming = [foe for foe in context.known.foes if foe.to == goal or (foe.at, foe.to) == (goal, at)]
    return context.known.foes_at(goal) + oncoming


def _next_step(
    context: ComputerContext, start: int, force: list[Army], claimed: set[int]
) -> tuple[int | None, int]:
    """The first bridge towards the most tempting goal, and its advantage over what waits beyond it."""
    known = context.known
    best: tuple[int, int] | None = None
    queue = [(length, near, near) for near, length in sorted(known.roads[start].items())]
    heapq.heapify(queue)
    visited = {start}
    while queue and (best is None or queue[0][0] - 1 < best[0]):
        distance, place, step = heapq.heappop(queue)
        if place in visited:
            continue
        visited.add(place)
        region, foes = known.regions.get(place), known.foes_at(place)
        is_blocked = context.advantage(force, foes, place) < SAFE_ATTACK
        effort = None
        if region is None or foes or (region.owner != known.seat and region.node != "empty"):
            is_rivals = region is not None and region.owner is not None
            effort = distance + DETOUR * is_blocked + 2 * (place in claimed) - (is_rivals and not is_blocked)
        elif any(foe.to == place for foe in context.threats.get(place, ())):
            effort = distance - 1 if context.advantage(force, context.threats[place], place) >= 100 else None
        if effort is not None and (best is None or effort < best[0]):
            best = effort, step
        if not is_blocked:
            for near, length in known.roads[place].items():
                heapq.heappush(queue, (distance + length, near, step))
    if best is None:
        return None, 0
    return best[1], context.advantage(force, _opposition(context, start, best[1]), best[1])


def _heal(context: ComputerContext, force: list[Army], below_percent: int) -> bool:
    hurt = [army for army in force if army.health * 100 < army.max_health * below_percent]
    return sum(context.order("heal", army=army.id) for army in hurt) > 0


def _explore(context: ComputerContext, army: Army) -> bool:
    has_ruins = any(tile.feature == "ruins" for tile in context.known.regions[army.at].tiles)
    return (
        has_ruins
        and army.health * 100 >= army.max_health * BADLY_HURT
        and context.order("explore", army=army.id)
    )


def _rest(context: ComputerContext, force: list[Army]) -> None:
    for army in force:
        if not _heal(context, [army], SCRATCHED) and army.at not in context.threats:
            _explore(context, army)
