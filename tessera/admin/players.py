"""Orders for players: teleports, gifts, mutes and announcements."""

import contextlib
import hashlib
import secrets
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

from protocol.greed import NAME
from protocol.text import fault_in
from shard.games.greed.messages import Gift, GiftReceipt, PlayerMessage
from shard.grid.messages import Teleport, TeleportReceipt
from shard.registry import all_plugins
from store.accounts import admin_actions, logins
from store.accounts.admin_actions import AdminAction
from store.client.connections import BlockingConnection
from store.errors import Refused
from store.world import identity
from tessera.admin import admin_log, ordering
from tessera.admin.failures import SAFE_TO_REPEAT, changing
from tessera.admin.ordering import RECEIPT_BYTES, Ordering
from tessera.admin.tiles import check_tile
from tessera.admin.waiting import attempts
from tessera.errors import CommandError

LONGEST_ANNOUNCEMENT = 500
LONGEST_KEY = 200


class Granted(NamedTuple):
    words: str
    is_repeat: bool


class Announced(NamedTuple):
    players_online: int
    is_repeat: bool


def find(connection: BlockingConnection, name: str) -> int:
    try:
        return connection.call(logins.find(name))
    except (Refused, UnicodeError):
        raise CommandError(f"no player is called {name!r}") from None


def teleport(connection: BlockingConnection, name: str, x: int, y: int) -> tuple[int, int]:
    """Move a mech, online or not, and return where it landed once that is saved."""
    check_tile(connection, x, y)
    account = find(connection, name)
    admin_log.record(connection, "teleport", name=name, x=x, y=y)
    # An order misses a mech that is between two places at that moment.
    for _ in attempts():
        order = Ordering(connection, name, account, SAFE_TO_REPEAT)
        answer = order.carry_out(lambda receipt: (body := Teleport(x=x, y=y, receipt=receipt).encode(), body))
        order.close()
        receipt = TeleportReceipt.model_validate_json(answer)
        if receipt.outcome == "landed":
            return receipt.x, receipt.y
        if receipt.outcome == "no_room":
            raise CommandError(f"there is no free tile near {x}, {y} that {name!r} can stand on")
    raise CommandError(f"{name!r} was never found in one place, and has not been moved")


@contextlib.contextmanager
def granting(connection: BlockingConnection, name: str, key: str | None, **wishes: Any) -> Iterator[Granted]:
    """Give a mech, online or not, a `Gift`. It is entered once that is saved.

    Until it is left, the same gift to the same player counts as a repeat. With a `key`, later too.
    """
    if key is not None and (fault := fault_in(key, LONGEST_KEY)):
        raise CommandError(f"the key {fault}")
    account, gift = find(connection, name), Gift(receipt="", **wishes)
    details = gift.model_dump(exclude={"receipt"}, exclude_defaults=True)
    terms = f"{account} {sorted(details.items())}"

    def bodies(receipt: str) -> tuple[bytes, bytes]:
        own = gift.model_copy(update={"receipt": receipt})
        # A mech that is woken for its gift leaves again in the same tick, so no harm can come to it.
        return PlayerMessage(gift=own).encode(), PlayerMessage(gift=own, logs_out=True).encode()

    admin_log.record(connection, "grant", name=name, key=key, **details)
    advice = "run the same command again to find out, which never gives twice"
    stored_key = _digest("grant", terms) if key is None else _digest("key", key)
    while True:
        order = Ordering(connection, name, account, advice, stored_key, terms)
        try:
            receipt = GiftReceipt.model_validate_json(order.carry_out(bodies))
        except (CommandError, KeyboardInterrupt) as error:
            admin_log.record(connection, "grant-failed", name=name, reason=str(error) or "interrupted")
            raise
        if not receipt.refusal:
            break
        # An earlier command's refusal may no longer hold.
        if not (order.close() and order.is_repeat):
            admin_log.record(connection, "grant-refused", name=name, reason=receipt.refusal)
            raise CommandError(f"{name!r} was given nothing: {receipt.refusal}")
    yield Granted(receipt.given, order.is_repeat)
    order.close(keeps_key=key is not None)
    if order.is_repeat:
        admin_log.record(connection, "grant-was-a-repeat", name=name)


def mute(connection: BlockingConnection, name: str, duration_s: int | None) -> int:
    """Returns the Unix time at which it ends."""
    until_s = admin_actions.FOR_EVER_S if duration_s is None else int(time.time()) + duration_s
    _set_mute(connection, name, until_s)
    admin_log.record(connection, "mute", name=name, seconds=duration_s)
    return until_s


def unmute(connection: BlockingConnection, name: str) -> None:
    _set_mute(connection, name, 0)
    admin_log.record(connection, "unmute", name=name)


def announce(connection: BlockingConnection, text: str) -> Announced:
    text = text.strip()
    if fault := fault_in(text, LONGEST_ANNOUNCEMENT):
        raise CommandError(f"the announcement {fault}")
    connection.call(identity.read_game(NAME))
    bodies = {game: plugin.announcement(f"Announcement: {text}") for game, plugin in all_plugins().items()}
    own = secrets.token_hex(RECEIPT_BYTES)
    order = AdminAction(_digest("announce", text), "", own, own)
    with changing("run the same command again, which within 10 minutes never shows it twice"):
        receipt, players = connection.call(admin_actions.broadcast(order, bodies))
    ordering.close(connection, order._replace(receipt=receipt))
    admin_log.record(connection, "announce", text=text)
    return Announced(players, is_repeat=receipt != own)


def _digest(kind: str, text: str) -> str:
    return hashlib.sha256(f"{kind} {text}".encode()).hexdigest()[:32]


def _set_mute(connection: BlockingConnection, name: str, until_s: int) -> None:
    account = find(connection, name)
    with changing():
        number = connection.call(admin_actions.next_number())
        bodies = {game: plugin.mute(number, until_s) for game, plugin in all_plugins().items()}
        try:
            connection.call(admin_actions.mute(account, until_s, bodies))
        except Refused:
            raise CommandError(f"{name!r} is being deleted") from None
