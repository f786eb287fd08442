"""Which shard should own which zone. These are pure functions of load."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from store.world.ownership import Move

Loads = Mapping[str, Mapping[str, float]]
"""For each shard, the load of each of its zones."""
Neighbours = Callable[[str], Sequence[str]]

# Shares of the mean load. Moves start at a wider gap than they stop at, so they do not flap.
START_GAP = 0.3
STOP_GAP = 0.15
LEAST_GAIN = 0.01
# A gap of one player is as even as it gets.
LEAST_GAP = 1.5
# What keeping a zone with one more of its neighbours is worth, against a perfect evening of the load.
COHESION = 0.3
MAX_MOVES = 8


def _totals(loads: Loads) -> dict[str, float]:
    return {shard: sum(zones.values()) for shard, zones in loads.items()}


def _neighbours_in(zones: Collection[str], zone: str, neighbours: Neighbours) -> int:
    return sum(neighbour in zones for neighbour in neighbours(zone))


def choose_homes(homeless: Mapping[str, float], loads: Loads, neighbours: Neighbours) -> dict[str, str]:
    """A shard for each zone: beside its neighbours, unless that shard is much busier than the idlest."""
    placed = {shard: dict(zones) for shard, zones in sorted(loads.items())}
    homes = {}
    for zone in sorted(homeless, key=lambda zone: (-homeless[zone], zone)) if placed else ():
        totals = _totals(placed)
        ceiling = min(totals.values()) + STOP_GAP * sum(totals.values()) / len(totals)
        _, _, homes[zone] = min(
            (-_neighbours_in(zones, zone, neighbours), totals[shard], shard)
            for shard, zones in placed.items()
            if totals[shard] <= ceiling
        )
        placed[homes[zone]][zone] = homeless[zone]
    return homes


def plan_moves(loads: Loads, neighbours: Neighbours, resting: Collection[str] = ()) -> list[Move]:
    """Moves that even out the load. Zones that are `resting` from a move stay where they are."""
    placed = {shard: dict(zones) for shard, zones in sorted(loads.items())}
    fixed = set(resting)
    moves: list[Move] = []
    while len(moves) < MAX_MOVES:
        options = _useful_moves(placed, neighbours, STOP_GAP if moves else START_GAP)
        best = max((option for option in options if option[1].zone not in fixed), default=None)
        if best is None:
            break
        zone, source, target = move = best[1]
        placed[target][zone] = placed[source].pop(zone)
        fixed.add(zone)
        moves.append(move)
    return moves


def _useful_moves(placed: Loads, neighbours: Neighbours, gap_share: float) -> Iterator[tuple[float, Move]]:
    totals = _totals(placed)
    mean = sum(totals.values()) / max(1, len(totals))
    for source, zones in placed.items():
        for target, other_zones in placed.items():
            gap = totals[source] - totals[target]
            if gap <= max(LEAST_GAP, gap_share * mean):
                continue
            for zone, load in zones.items():
                # A zone nearly as large as the gap would only turn it round.
                gain = min(load, gap - load)
                if gain > LEAST_GAIN * mean and load <= 0.75 * gap:
                    pull = _neighbours_in(other_zones, zone, neighbours) - _neighbours_in(
                        zones, zone, neighbours
                    )
                    yield gain / mean + COHESION * pull, Move(zone, source, target)
