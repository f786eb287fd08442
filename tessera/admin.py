"""`tessera admin`: what an operator can do to a running world."""

import json
import secrets
import time
from datetime import UTC, datetime
from typing import Any

from shard.games.greed.messages import Teleport, TeleportReceipt
from shard.games.greed.world import NAME, WorldPlan
from store import accounts, company, world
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


def read_reports(connection: BlockingConnection, count: int) -> list[dict[str, Any]]:
    return [json.loads(report) for report in connection.call(company.read_reports(NAME, count))]


def describe_report(report: dict[str, Any]) -> str:
    """The shard has refused any text that is not printable, so none of it can steer a terminal."""
    when = datetime.fromtimestamp(report["at"], UTC).strftime("%Y-%m-%d %H:%M UTC")
    quoted = "".join(f"\n    {report['about']}: {line}" for line in report["lines"])
    return f"{when}  {report['by']} reports {report['about']}: {report['reason']}{quoted}"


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
