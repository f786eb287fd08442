"""What Isles charges to a player's budget, besides the bytes that are saved and sent."""

from collections import Counter

from protocol.isles import Plan
from shard.games.isles.limits import MAX_FORECAST_DUELS
from shard.games.isles.rules import World
from shard.games.isles.rules.sight import within_reach

NEW_MAP_WORK_PER_REGION = 400


def of_board(world: World) -> int:
    """Of working out what one seat sees."""
    return 12 * (len(world.regions) + len(world.armies))


def of_plan(world: World, seat: int, plan: Plan) -> int:
    duels = min(_duels(world)[seat], MAX_FORECAST_DUELS)
    return of_board(world) + 30 * (len(plan.offers) + len(plan.given)) + 5 * duels


def of_turn(world: World) -> int:
    seats = sum(not player.is_out for player in world.players)
    return (2 + seats) * of_board(world) + _duels(world).total() // 2


def _duels(world: World) -> Counter[int]:
    """For each side, the pairs of its armies and of enemies in their reach. A forecast may fight each."""
    armies = Counter((army.side, army.at) for army in world.armies.values())
    at_region = Counter(army.at for army in world.armies.values())
    duels = Counter[int]()
    for (side, at), count in armies.items():
        near = within_reach(world.roads, at, None)
        duels[side] += count * sum(at_region[region] - armies[side, region] for region in near)
    return duels
