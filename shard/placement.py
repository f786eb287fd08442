"""Which shard should own which zone. These are pure functions of the zones' weights."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from shard.limits import MAX_TRANSFERS
from store.world.ownership import Transfer

Weights = Mapping[str, Mapping[str, float]]
"""For each shard, the weight of each of its zones."""
Neighbours = Callable[[str], Sequence[str]]

# Shares of the mean weight. Transfers start at a wider gap than they stop at, so they do not flap.
START_GAP = 0.3
STOP_GAP = 0.15
MIN_GAIN = 0.01
# A gap of one player is as even as it gets.
MIN_GAP = 1.5
# What keeping a zone with one more of its neighbours is worth, against a perfect evening of the weight.
COHESION = 0.3
# A zone's preferred shard counts as this many of its four neighbours.
PREFERRED_NEIGHBOURS = 2.5
# It may also be this much busier: in a rush, reports that are a moment apart differ by as much.
PREFERRED_GAP = 500


def _totals(weights: Weights) -> dict[str, float]:
    return {shard: sum(zones.values()) for shard, zones in weights.items()}


def _neighbours_in(zones: Collection[str], zone: str, neighbours: Neighbours) -> int:
    return sum(neighbour in zones for neighbour in neighbours(zone))


def choose_owners(
    unplaced: Mapping[str, float], weights: Weights, neighbours: Neighbours, preferred: Mapping[str, str]
) -> dict[str, str]:
    """A shard for each zone: the preferred one or its neighbours', unless that is much the busier.

    Zones open in no order, so by their neighbours alone the shards' land would be a patchwork of borders.
    """
    placed = {shard: dict(zones) for shard, zones in sorted(weights.items())}
    totals, owners = _totals(placed), {}
    for zone in sorted(unplaced, key=lambda zone: (-unplaced[zone], zone)) if placed else ():
        ceiling = min(totals.values()) + STOP_GAP * sum(totals.values()) / len(totals)
        bonus = {preferred[zone]: PREFERRED_NEIGHBOURS} if zone in preferred else {}
        _, _, owner = min(
            (-_neighbours_in(zones, zone, neighbours) - bonus.get(shard, 0), totals[shard], shard)
            for shard, zones in placed.items()
            if totals[shard] <= ceiling + (PREFERRED_GAP if shard in bonus else 0)
        )
        owners[zone], placed[owner][zone] = owner, unplaced[zone]
        totals[owner] += unplaced[zone]
    return owners


def plan_transfers(
    weights: Weights, neighbours: Neighbours, cooling_down: Collection[str] = ()
) -> list[Transfer]:
    """Those that even out the weights. Zones that are `cooling_down` after a transfer stay put."""
    placed = {shard: dict(zones) for shard, zones in sorted(weights.items())}
    fixed = set(cooling_down)
    transfers: list[Transfer] = []
    while len(transfers) < MAX_TRANSFERS:
        options = _useful_transfers(placed, neighbours, STOP_GAP if transfers else START_GAP)
        best = max((option for option in options if option[1].zone not in fixed), default=None)
        if best is None:
            break
        zone, source, target = transfer = best[1]
        placed[target][zone] = placed[source].pop(zone)
        fixed.add(zone)
        transfers.append(transfer)
    return transfers


def _useful_transfers(
    placed: Weights, neighbours: Neighbours, gap_share: float
) -> Iterator[tuple[float, Transfer]]:
    totals = _totals(placed)
    mean = sum(totals.values()) / max(1, len(totals))
    for source, zones in placed.items():
        for target, other_zones in placed.items():
            gap = totals[source] - totals[target]
            if gap <= max(MIN_GAP, gap_share * mean):
                continue
            for zone, weight in zones.items():
                # A zone nearly as large as the gap would only turn it round.
                gain = min(weight, gap - weight)
                if gain > MIN_GAIN * mean and weight <= 0.75 * gap:
                    pull = _neighbours_in(other_zones, zone, neighbours) - _neighbours_in(
                        zones, zone, neighbours
                    )
                    yield gain / mean + COHESION * pull, Transfer(zone, source, target)
