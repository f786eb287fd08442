"""What Isles charges to a player's budget, besides the bytes that are saved and sent."""

from collections import Counter

from protocol.isles import Plan
from shard.budget import BudgetLimits
from shard.games.isles import seating
from shard.games.isles.records import Table
from shard.games.isles.rules import World
from shard.games.isles.rules.planning import MOST_DUELS
from shard.games.isles.rules.sight import within_reach

# A twentieth of a shard for one player: a late game's order takes 5 ms, and a turn of 7 computers 25 ms.
LIMITS = BudgetLimits(burst=200_000, each_per_ms=50, all_per_ms=500)
REQUEST_WORK = 200
# What it did is unknown, and its match's world is read again.
FAILURE_WORK = 10_000
# Each member of a match reads their lobby again when its card changes.
LOBBY_WORK = 1000
NEW_MAP_WORK_PER_REGION = 400


def payers_of_turn(table: Table) -> list[int]:
    """Nobody who is away pays for a turn that others have hurried."""
    return [chair.account for chair in seating.people(table) or seating.survivors(table)]


def of_board(world: World) -> int:
    """Of working out what one seat sees."""
    return 12 * (len(world.regions) + len(world.armies))


def of_plan(world: World, seat: int, plan: Plan) -> int:
    duels = min(_duels(world)[seat], MOST_DUELS)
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
