"""Orders for players: teleports, gifts, mutes and announcements."""

import secrets
import time
from collections.abc import Iterator
from typing import Any

from protocol.greed import NAME
from protocol.text import fault_in
from shard.games.greed.messages import Gift, GiftReceipt, Letter, Teleport, TeleportReceipt
from shard.games.registry import all_plugins
from store import accounts, orders, world
from store.connections import BlockingConnection
from store.errors import Refused, Unavailable
from tessera import admin_log
from tessera.admin.tiles import check_tile
from tessera.admin.waiting import ANSWER_LIMIT_S, attempts
from tessera.errors import CommandError

LONGEST_ANNOUNCEMENT = 500
RECEIPT_BYTES = 8
UNANSWERED = f"no shard answered within {ANSWER_LIMIT_S:g} s; the order stays queued, so do not repeat it"


def find(connection: BlockingConnection, name: str) -> int:
    try:
        return connection.call(accounts.find(name))
    except (Refused, UnicodeError):
        raise CommandError(f"no player is called {name!r}") from None


def teleport(connection: BlockingConnection, name: str, x: int, y: int) -> tuple[int, int]:
    """Move a mech, online or not, and return where it landed once that is saved."""
    check_tile(connection, x, y)
    account, patience = find(connection, name), attempts()
    admin_log.record(connection, "teleport", name=name, x=x, y=y)
    receipt = TeleportReceipt(outcome="missed")
    # An order misses a mech that is between two places at that moment.
    while receipt.outcome == "missed":
        order = Teleport(x=x, y=y, receipt=secrets.token_hex(RECEIPT_BYTES))
        answer = _order(connection, name, account, order.receipt, (order.encode(), order.encode()), patience)
        receipt = TeleportReceipt.model_validate_json(answer)
    if receipt.outcome == "no_room":
        raise CommandError(f"there is no free tile near {x}, {y} that {name!r} can stand on")
    return receipt.x, receipt.y


def grant(connection: BlockingConnection, name: str, **wishes: Any) -> str:
    """Give a mech, online or not, a `Gift`. Returns what that was, in words, once it is saved."""
    account = find(connection, name)
    gift = Gift(receipt=secrets.token_hex(RECEIPT_BYTES), **wishes)
    details = gift.model_dump(exclude={"receipt"}, exclude_defaults=True)
    admin_log.record(connection, "grant", name=name, **details)
    # A mech that is woken for its gift leaves again in the same tick, so no harm can come to it.
    bodies = Letter(gift=gift).encode(), Letter(gift=gift, logs_out=True).encode()
    answer = _order(connection, name, account, gift.receipt, bodies, attempts())
    receipt = GiftReceipt.model_validate_json(answer)
    if receipt.refusal:
        admin_log.record(connection, "grant-refused", name=name, reason=receipt.refusal)
        raise CommandError(f"{name!r} was given nothing: {receipt.refusal}")
    return receipt.given


def mute(connection: BlockingConnection, name: str, duration_s: int | None) -> int:
    """Returns the Unix time at which it ends."""
    until_s = orders.FOR_EVER_S if duration_s is None else int(time.time()) + duration_s
    _set_mute(connection, name, until_s)
    admin_log.record(connection, "mute", name=name, seconds=duration_s)
    return until_s


def unmute(connection: BlockingConnection, name: str) -> None:
    _set_mute(connection, name, 0)
    admin_log.record(connection, "unmute", name=name)


def announce(connection: BlockingConnection, text: str) -> int:
    """Returns how many players are online to hear it."""
    text = text.strip()
    if fault := fault_in(text, LONGEST_ANNOUNCEMENT):
        raise CommandError(f"the announcement {fault}")
    connection.call(world.read_game(NAME))
    bodies = {game: plugin.announcement(f"Announcement: {text}") for game, plugin in all_plugins().items()}
    players = connection.call(orders.broadcast(bodies))
    admin_log.record(connection, "announce", text=text)
    return players


def _set_mute(connection: BlockingConnection, name: str, until_s: int) -> None:
    account, number = find(connection, name), connection.call(orders.next_number())
    bodies = {game: plugin.mute(number, until_s) for game, plugin in all_plugins().items()}
    try:
        connection.call(orders.mute(account, until_s, bodies))
    except Refused:
        raise CommandError(f"{name!r} is being deleted") from None


def _order(
    connection: BlockingConnection,
    name: str,
    account: int,
    receipt: str,
    bodies: tuple[bytes, bytes],
    patience: Iterator[None],
) -> bytes:
    """Post one body to a mech that is online, or the other to one that is not, and return the receipt."""
    is_posted, trouble = False, UNANSWERED
    for _ in patience:
        try:
            if not is_posted:
                connection.call(orders.post_once(NAME, account, receipt, *bodies))
                is_posted = True
            if answer := connection.call(accounts.read_receipt(receipt)):
                return answer
        except Refused:
            raise CommandError(
                f"{name!r} has no mech: it has never played GREED, or is being deleted"
            ) from None
        except Unavailable as error:
            trouble = f"{error}; the order may or may not be queued"
    raise CommandError(UNANSWERED if is_posted else trouble)
