"""Admin actions on players, which are posted to the zones' inboxes. `bodies` has one for each game."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from store.accounts.logins import ENTRY_ZONE
from store.checksums import seal_message
from store.client.requests import Request, ignore, request
from store.dates import describe_term

FOR_EVER_S = 2**37  # Every earlier time can be written as a date.


class AdminAction(NamedTuple):
    key: str
    """An idempotency key: while it has an action, no other is posted under it."""
    arguments: str
    """What is to be done. A repeat under the key must have the same."""
    receipt: str
    waiter: str
    """Names the command that asks."""


class ActionStatus(NamedTuple):
    receipt: str
    """Of the action that the key has, which may be an earlier command's."""
    result: bytes | None
    owner: str
    """The shard that should carry it out, with its heartbeat."""


class SaveReceipt(NamedTuple):
    """A `Write`, by the shard that has carried an action out."""

    receipt: str
    result: bytes

    def pack(self) -> Sequence[object]:
        return "save_receipt", *self


def describe_mute(until_s: int) -> str:
    return describe_term(None if until_s >= FOR_EVER_S else until_s)


def tell_of_mute(until_s: int, now_s: int) -> str:
    """What the player is told, in any game."""
    if until_s > now_s:
        return f"An operator has muted you {describe_mute(until_s)}."
    return "You can chat again."


def _sealed(bodies: Mapping[str, bytes]) -> dict[str, bytes]:
    return {game: seal_message(body) for game, body in bodies.items()}


def next_number() -> Request[int]:
    """Player messages can overtake each other, so actions that undo each other are numbered."""
    return request("next_action_sequence", int)


def mute(account: int, until_s: int, bodies: Mapping[str, bytes]) -> Request[None]:
    """A body waits in the mailbox of a player who is not in its game. Refused as "unknown_player"."""
    return request("mute", ignore, account=str(account), until_s=str(until_s), bodies=_sealed(bodies))


def post_once(
    game: str, account: int, action: AdminAction, body: bytes, body_if_offline: bytes
) -> Request[ActionStatus]:
    """Post to a player, bringing them online if need be. It is idempotent.

    Refused as "unknown_player", "other_arguments", or "awaited" while another command waits under that key.
    """
    return request(
        "post_once",
        lambda reply: ActionStatus(reply[0].decode(), reply[1], reply[2].decode()),
        game=game,
        account=str(account),
        **action._asdict(),
        body=seal_message(body),
        body_if_offline=seal_message(body_if_offline),
    )


def withdraw(
    game: str,
    account: int,
    action: AdminAction,
    stalled_owner: str,
    substitute: bytes,
    substitute_if_offline: bytes,
) -> Request[bool]:
    """Returns whether the action will never be carried out. A substitute is posted in its place.

    That needs a zone with no owner, or with the `stalled_owner` of an `ActionStatus`, who is then revoked.
    """
    return request(
        "withdraw_action",
        bool,
        game=game,
        account=str(account),
        **action._asdict(),
        stalled_owner=stalled_owner,
        substitute=seal_message(substitute),
        substitute_if_offline=seal_message(substitute_if_offline),
    )


def close(action: AdminAction, *, keeps_key: bool = False) -> Request[None]:
    """Stop waiting for an action that is done, and free its key."""
    return request("close_action", ignore, **action._asdict(), keeps_key=keeps_key)


def broadcast(action: AdminAction, bodies: Mapping[str, bytes]) -> Request[tuple[str, int]]:
    """Post to every zone that may hold players, unless the key has an action that is not closed.

    Returns that action's receipt, and how many were online.
    """
    return request(
        "broadcast",
        lambda reply: (reply[0].decode(), int(reply[1])),
        **action._asdict(),
        bodies=_sealed(bodies),
        entry_zone=ENTRY_ZONE,
    )
