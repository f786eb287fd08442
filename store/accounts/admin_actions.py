"""An operator's orders for players, which travel through the inboxes. `bodies` has one for each game."""

from collections.abc import Mapping
from typing import NamedTuple

from store.accounts.logins import ENTRY_ZONE
from store.checksums import seal_message
from store.client.requests import Request, ignore, request
from store.dates import describe_term

FOR_EVER_S = 2**37  # Every earlier time can be written as a date.
# Far longer than a command goes on repeating an order whose reply was lost.
CLOSED_MS = 600_000
# For how long a command that failed can be repeated safely, and an idempotency key is remembered.
ORDER_MS = 30 * 86_400_000
# A command that has not asked after its order for this long has died.
WAITER_MS = 4000
# The newest messages of an inbox, in which a withdrawal looks for its order.
MOST_SEARCHED = 1000


class AdminAction(NamedTuple):
    key: str
    """While it has an order, no other is posted under it."""
    terms: str
    receipt: str
    waiter: str
    """Names the command that asks."""


class Standing(NamedTuple):
    receipt: str
    """Of the order that the key has, which may be an earlier command's."""
    answer: bytes | None
    owner: str
    """The shard that should carry it out, with its heartbeat."""


def describe_mute(until_s: int) -> str:
    return describe_term(None if until_s >= FOR_EVER_S else until_s)


def tell_of_mute(until_s: int, now_s: int) -> str:
    """What the player is told, in either game."""
    if until_s > now_s:
        return f"An operator has muted you {describe_mute(until_s)}."
    return "You can chat again."


def _sealed(bodies: Mapping[str, bytes]) -> dict[str, bytes]:
    return {game: seal_message(body) for game, body in bodies.items()}


def next_number() -> Request[int]:
    """Letters can overtake each other, so orders that undo each other are numbered."""
    return request("number_order", int)


def mute(account: int, until_s: int, bodies: Mapping[str, bytes]) -> Request[None]:
    """A body waits in the mailbox of a player who is not in its game. Refused as "unknown_player"."""
    return request("mute", ignore, account=str(account), until_s=str(until_s), bodies=_sealed(bodies))


def post_once(
    game: str, account: int, order: AdminAction, body: bytes, body_if_woken: bytes
) -> Request[Standing]:
    """Post to a player, waking them if need be. A repeat posts nothing.

    Refused as "unknown_player", "other_terms", or "awaited" while another command waits under that key.
    """
    return request(
        "post_once",
        lambda reply: Standing(reply[0].decode(), reply[1], reply[2].decode()),
        game=game,
        account=str(account),
        **order._asdict(),
        body=seal_message(body),
        body_if_woken=seal_message(body_if_woken),
        order_ms=ORDER_MS,
        waiter_ms=WAITER_MS,
    )


def withdraw(
    game: str,
    account: int,
    order: AdminAction,
    stalled_owner: str,
    substitute: bytes,
    substitute_if_woken: bytes,
) -> Request[bool]:
    """Returns whether the order will never be carried out. A substitute is posted in its place.

    That needs a zone with no owner, or with the `stalled_owner` of a `Standing`, who is then revoked.
    """
    return request(
        "withdraw_order",
        bool,
        game=game,
        account=str(account),
        **order._asdict(),
        stalled_owner=stalled_owner,
        substitute=seal_message(substitute),
        substitute_if_woken=seal_message(substitute_if_woken),
        most_searched=MOST_SEARCHED,
        closed_ms=CLOSED_MS,
    )


def close(order: AdminAction, *, keeps_key: bool = False) -> Request[None]:
    """Stop waiting for an order that is done, and free its key."""
    return request("close_order", ignore, **order._asdict(), keeps_key=keeps_key, closed_ms=CLOSED_MS)


def broadcast(order: AdminAction, bodies: Mapping[str, bytes]) -> Request[tuple[str, int]]:
    """Post to every zone that may hold players, unless the key has an order that is not closed.

    Returns that order's receipt, and how many were online.
    """
    return request(
        "broadcast",
        lambda reply: (reply[0].decode(), int(reply[1])),
        **order._asdict(),
        bodies=_sealed(bodies),
        door=ENTRY_ZONE,
        closed_ms=CLOSED_MS,
    )
