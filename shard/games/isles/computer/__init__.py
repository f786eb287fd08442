"""The computer player. It is given one seat's board, and remembers nothing between turns."""

from protocol.isles import Board, Order, Settings
from shard.games.isles.computer import sorcery, steward
from shard.games.isles.computer.council import Council
from shard.games.isles.computer.marshal import command_armies
from shard.games.isles.content import Content
from shard.games.isles.rules import World, view

__all__ = ["orders_for", "think"]


def think(content: Content, settings: Settings, board: Board) -> list[Order]:
    """A legal list of orders. What comes first here has the first call on the purse."""
    if board.ending or board.seat is None:
        return []
    council = Council(content, settings, board)
    if not council.outlook.castles:
        return []
    steward.harvest(council)
    command_armies(council)
    sorcery.support_battles(council)
    steward.recruit(council)
    steward.upgrade(council)
    sorcery.spend_spare_mana(council)
    return council.draft.orders


def orders_for(content: Content, world: World, seat: int) -> list[Order]:
    return think(content, world.settings, view(content, world, seat))
