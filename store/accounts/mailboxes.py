"""Player messages: addressed to an account wherever it is, and kept in its mailbox while it is offline."""

from collections.abc import Sequence
from typing import NamedTuple

from protocol.names import key_of_name
from store.checksums import seal_message
from store.client.requests import Request, ignore, request


class SendToPlayer(NamedTuple):
    """A `Write`."""

    account: int
    body: bytes
    is_kept: bool
    """Whether it waits for a player who is offline, or is dropped.

    If their account has been deleted, one that is kept is posted to the entry zone, with account 0.
    """

    def pack(self) -> Sequence[object]:
        return "send_to_player", str(self.account), seal_message(self.body), self.is_kept


def send_by_name(game: str, name: str, body: bytes) -> Request[str]:
    """Returns the name as its owner spells it. Refused as "unknown_player" or "offline"."""
    return request(
        "send_by_name", bytes.decode, game=game, name_key=key_of_name(name), body=seal_message(body)
    )


def post_to_player(game: str, name: str, body: bytes) -> Request[None]:
    """Brings them online first, if need be. Refused as "unknown_player"."""
    return request("post_to_player", ignore, game=game, name_key=key_of_name(name), body=seal_message(body))
