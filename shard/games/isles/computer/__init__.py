"""The computer player. It is given one seat's board, and remembers nothing between turns."""

from protocol.isles import Board, Order, Settings
from shard.games.isles.computer import economy, magic
from shard.games.isles.computer.armies import command_armies
from shard.games.isles.computer.context import ComputerContext
from shard.games.isles.content import Content
from shard.games.isles.rules import World, view

__all__ = ["choose_orders", "orders_for"]


def choose_orders(content: Content, settings: Settings, board: Board) -> list[Order]:
    """A legal list of orders. What comes first here has the first call on the purse."""
    if board.ending or board.seat is None:
        return []
    context = ComputerContext(content, settings, board)
    if not context.known.castles:
        return []
    economy.harvest(context)
    command_armies(context)
    magic.support_battles(context)
    economy.recruit(context)
    economy.upgrade(context)
    magic.spend_spare_mana(context)
    return context.draft.orders


def orders_for(content: Content, world: World, seat: int) -> list[Order]:
    return choose_orders(content, world.settings, view(content, world, seat))
