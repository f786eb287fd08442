"""Listings: a summary of a zone, such as a room, that players can browse without opening it.

Each account has its own, current or finished, and some are listed for everyone.
"""

from collections.abc import Sequence
from typing import NamedTuple

from store.checksums import LISTING, intact, seal, seal_message
from store.client.requests import Request, request


class ListingChange(NamedTuple):
    """A `Write`. No `data` removes the listing."""

    id: str
    data: bytes | None
    members: list[int]
    former_members: list[int]
    is_listed: bool
    is_finished: bool
    idle_since_s: int = 0
    """The Unix time from which its expiry counts. 0 while it cannot expire."""

    def pack(self) -> Sequence[object]:
        return "save_listing", self._asdict() | {
            "data": self.data and seal(self.data, LISTING),
            "members": [*map(str, self.members)],
            "former_members": [*map(str, self.former_members)],
        }


class Listings(NamedTuple):
    """Each list has the latest change first."""

    own: list[bytes]
    listed: list[bytes]


def read_listings(game: str, account: int, listed: int) -> Request[Listings]:
    return request(
        "read_listings",
        lambda reply: Listings(*(intact(each, LISTING) for each in reply)),
        game=game,
        account=str(account),
        listed=listed,
    )


def scan(game: str, cursor: str) -> Request[tuple[str, list[bytes]]]:
    """The next cursor, and a page of the game's listings."""
    return request(
        "scan_listings",
        lambda reply: (reply[0].decode(), intact(reply[1][1::2], LISTING)),
        game=game,
        cursor=cursor,
    )


def expire(game: str, zone_prefix: str, before_s: int, body: bytes) -> Request[int]:
    """Post to the zones of listings that have been idle since `before_s`. Returns how many."""
    return request(
        "expire_listings", int, game=game, zone_prefix=zone_prefix, before_s=before_s, body=seal_message(body)
    )
