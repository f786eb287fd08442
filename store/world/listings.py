"""Reads what a lobby shows. Commits write it."""

from typing import NamedTuple

from store.checksums import CARD, intact
from store.client.requests import Request, request


class Listings(NamedTuple):
    """Each list has the latest change first."""

    own: list[bytes]
    listed: list[bytes]


def read_listings(game: str, account: int, listed: int) -> Request[Listings]:
    return request(
        "read_cards",
        lambda reply: Listings(*(intact(each, CARD) for each in reply)),
        game=game,
        account=str(account),
        listed=listed,
    )
