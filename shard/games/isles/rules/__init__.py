"""The rules of Isles of Drought: pure and deterministic, with no I/O and no clock."""

from shard.games.isles.rules.board_view import view
from shard.games.isles.rules.draft import add_order, plan
from shard.games.isles.rules.ending import end_on_points, resign
from shard.games.isles.rules.orders import IllegalOrder
from shard.games.isles.rules.resolution import resolve
from shard.games.isles.rules.setup import new_world
from shard.games.isles.rules.state import World

__all__ = [
    "IllegalOrder",
    "World",
    "add_order",
    "end_on_points",
    "new_world",
    "plan",
    "resign",
    "resolve",
    "view",
]
