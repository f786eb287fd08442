"""`tessera admin`: what an operator can do to a running world."""

import secrets
import time

from shard.games.greed.messages import Teleport, TeleportReceipt
from shard.games.greed.world import NAME, WorldPlan
from store import accounts, world
from store.connections import BlockingConnection
from store.errors import Refused
from tessera.errors import CommandError

ANSWER_LIMIT_S = 20.0
POLL_S = 0.05


def teleport(connection: BlockingConnection, name: str, x: int, y: int) -> tuple[int, int]:
    """Move a mech, online or not, and return where it landed once that is saved."""
    size = WorldPlan.decode(connection.call(world.read_game(NAME))).size
    if not (0 <= x < size and 0 <= y < size):
        raise CommandError(f"{x}, {y} is outside the world, whose coordinates run from 0 to {size - 1}")
    deadline = time.monotonic() + ANSWER_LIMIT_S
    # An order misses a mech that is between two places at that moment.
    while (receipt := _order(connection, name, x, y, deadline)).outcome == "missed":
        pass
    if receipt.outcome == "no_room":
        raise CommandError(f"there is no free tile near {x}, {y} that {name!r} can stand on")
    return receipt.x, receipt.y


def _order(connection: BlockingConnection, name: str, x: int, y: int, deadline: float) -> TeleportReceipt:
    order = Teleport(x=x, y=y, receipt=secrets.token_hex(8))
    try:
        connection.call(accounts.post_to_player(NAME, name, order.encode()))
    except (Refused, UnicodeError):
        raise CommandError(f"no player is called {name!r}") from None
    while time.monotonic() < deadline:
        if receipt := connection.call(accounts.read_receipt(order.receipt)):
            return TeleportReceipt.model_validate_json(receipt)
        time.sleep(POLL_S)
    raise CommandError(
        f"no shard answered within {ANSWER_LIMIT_S:g} s; the order stays queued for the next one"
    )
