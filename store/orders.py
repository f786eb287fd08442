"""An operator's orders for players, which travel through the inboxes. `bodies` has one for each game."""

from collections.abc import Mapping

from store.accounts import DOOR
from store.checksums import seal_message
from store.dates import describe_term
from store.requests import Request, ignore, request

FOR_EVER_S = 2**37  # Every earlier time can be written as a date.
# Far longer than a command goes on repeating an order whose reply was lost.
POSTED_MS = 600_000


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


def post_once(game: str, account: int, receipt: str, body: bytes, body_if_woken: bytes) -> Request[None]:
    """Post to a player, waking them if need be. A repeat posts nothing. Refused as "unknown_player"."""
    return request(
        "post_once",
        ignore,
        game=game,
        account=str(account),
        receipt=receipt,
        body=seal_message(body),
        body_if_woken=seal_message(body_if_woken),
        posted_ms=POSTED_MS,
    )


def broadcast(bodies: Mapping[str, bytes]) -> Request[int]:
    """Post to every zone that may hold players, again if repeated. Returns how many are online."""
    return request("broadcast", int, bodies=_sealed(bodies), door=DOOR)
