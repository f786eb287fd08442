"""Where the computer's armies go. Those at one castle act as one force."""

import heapq
from dataclasses import replace

from shard.games.isles.computer.council import Council, might
from shard.games.isles.rules.armies import absorb
from shard.games.isles.rules.state import Army

# Strength in percent of the enemy's.
SAFE_ATTACK, HOPELESS, OVERWHELMING = 125, 60, 300
# Health in percent.
BADLY_HURT, SCRATCHED = 55, 85
# Turns of marching that it would spend to go round a castle that it cannot take.
DETOUR = 4


def command_armies(council: Council) -> None:
    outlook = council.outlook
    forces: dict[int, list[Army]] = {}
    claimed = set()
    for army in outlook.own:
        if army.to is None:
            forces.setdefault(army.at, []).append(army)
    for (at, to), column in _columns(council).items():
        oncoming = [foe for foe in outlook.foes if (foe.at, foe.to) == (to, at)]
        defenders = outlook.foes_at(to)
        if not oncoming and council.edge(column, defenders, to) < 100:
            for army in column:
                council.order("move", army=army.id, castle=at)
        else:
            claimed.add(to)
            if oncoming or defenders:
                council.clashes.append((column, oncoming or defenders))
    for at in sorted(forces, key=lambda at: -sum(map(might, forces[at]))):
        _command(council, at, _merged(council, forces[at]), claimed)


def _columns(council: Council) -> dict[tuple[int, int], list[Army]]:
    columns: dict[tuple[int, int], list[Army]] = {}
    for army in council.outlook.own:
        if army.to is not None:
            columns.setdefault((army.at, army.to), []).append(army)
    return columns


def _merged(council: Council, armies: list[Army]) -> list[Army]:
    leaders: dict[str, Army] = {}
    for army in sorted(armies, key=might, reverse=True):
        if army.race not in leaders:
            leaders[army.race] = replace(army, effects=dict(army.effects))
        elif council.order("merge", army=army.id, target=leaders[army.race].id):
            absorb(leaders[army.race], army)
    return list(leaders.values())


def _command(council: Council, at: int, force: list[Army], claimed: set[int]) -> None:
    outlook = council.outlook
    threats = council.threats.get(at, [])
    attackers = [foe for foe in threats if foe.to == at or foe.at == at]
    if attackers and (council.edge(force, attackers, at) >= HOPELESS or len(outlook.castles) == 1):
        council.clashes.append((force, attackers))
        _rest(council, force)
        return
    goal, edge = _next_step(council, at, force, claimed)
    if not attackers and edge < OVERWHELMING and _heal(council, force, BADLY_HURT):
        return
    if goal is None or edge < SAFE_ATTACK or _must_guard(council, at, goal, force, threats):
        _rest(council, force)
        return
    foes = _opposition(council, at, goal)
    if not threats and not foes:
        force = [army for army in force if not _heal(council, [army], BADLY_HURT)]
    if not threats and force and _explore(council, force[0]):
        return
    claimed.add(goal)
    for army in force:
        council.order("move", army=army.id, castle=goal)
    if foes and force:
        council.clashes.append((force, foes))


def _must_guard(council: Council, at: int, goal: int, force: list[Army], threats: list[Army]) -> bool:
    """It does not walk away from a castle that it can hold against a foe next door."""
    others = [foe for foe in threats if foe.at != goal]
    return bool(others) and len(others) == len(threats) and council.edge(force, others, at) >= 100


def _opposition(council: Council, at: int, goal: int) -> list[Army]:
    oncoming = [foe for foe in council.outlook.foes if foe.to == goal or (foe.at, foe.to) == (goal, at)]
    return council.outlook.foes_at(goal) + oncoming


def _next_step(council: Council, start: int, force: list[Army], claimed: set[int]) -> tuple[int | None, int]:
    """The first bridge towards the most tempting goal, and its edge over what waits beyond that bridge."""
    outlook = council.outlook
    best: tuple[int, int] | None = None
    queue = [(length, near, near) for near, length in sorted(outlook.roads[start].items())]
    heapq.heapify(queue)
    visited = {start}
    while queue and (best is None or queue[0][0] - 1 < best[0]):
        distance, place, step = heapq.heappop(queue)
        if place in visited:
            continue
        visited.add(place)
        region, foes = outlook.regions.get(place), outlook.foes_at(place)
        is_blocked = council.edge(force, foes, place) < SAFE_ATTACK
        effort = None
        if region is None or foes or (region.owner != outlook.seat and region.node != "empty"):
            is_rivals = region is not None and region.owner is not None
            effort = distance + DETOUR * is_blocked + 2 * (place in claimed) - (is_rivals and not is_blocked)
        elif any(foe.to == place for foe in council.threats.get(place, ())):
            effort = distance - 1 if council.edge(force, council.threats[place], place) >= 100 else None
        if effort is not None and (best is None or effort < best[0]):
            best = effort, step
        if not is_blocked:
            for near, length in outlook.roads[place].items():
                heapq.heappush(queue, (distance + length, near, step))
    if best is None:
        return None, 0
    return best[1], council.edge(force, _opposition(council, start, best[1]), best[1])


def _heal(council: Council, force: list[Army], below_percent: int) -> bool:
    hurt = [army for army in force if army.health * 100 < army.max_health * below_percent]
    return sum(council.order("heal", army=army.id) for army in hurt) > 0


def _explore(council: Council, army: Army) -> bool:
    has_ruins = any(tile.feature == "ruins" for tile in council.outlook.regions[army.at].tiles)
    return (
        has_ruins
        and army.health * 100 >= army.max_health * BADLY_HURT
        and council.order("explore", army=army.id)
    )


def _rest(council: Council, force: list[Army]) -> None:
    for army in force:
        if not _heal(council, [army], SCRATCHED) and army.at not in council.threats:
            _explore(council, army)
