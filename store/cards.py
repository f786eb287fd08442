"""Reads what a lobby shows. Commits write it."""

from typing import NamedTuple

from store.checksums import CARD, intact
from store.requests import Request, request


class Cards(NamedTuple):
    """Each list has the latest change first."""

    own: list[bytes]
    listed: list[bytes]


def read_cards(game: str, account: int, listed: int) -> Request[Cards]:
    return request(
        "read_cards",
        lambda reply: Cards(*(intact(each, CARD) for each in reply)),
        game=game,
        account=str(account),
        listed=listed,
    )
