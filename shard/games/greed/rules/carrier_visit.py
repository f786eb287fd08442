"""The record of the great carrier's latest visit. It is the game's one listing, which every shard reads."""

from dataclasses import replace
from typing import Any

import msgpack

from protocol.greed import NAME
from shard.grid.messages import StoredModel
from store.client.requests import Request
from store.world.listings import ListingChange, read_listings

LISTING_ID = "great-carrier"


class Visit(StoredModel):
    next_s: int = 0
    """Once it has gone, when the next is due. That is also the number of that one's route."""
    unit: int = 0
    """The carrier's id, or 0 once it has gone."""
    has_fallen: bool = False
    route: int = 0
    heading: int = 1
    """Along its route: 1 or -1."""
    waves: int = 0
    leaves_s: int = 0
    seen_s: int = 0
    x: int = 0
    y: int = 0
    level: int = 0
    hp: int = 0
    max_hp: int = 0

    def as_write(self) -> ListingChange:
        return ListingChange(LISTING_ID, self.encode(), [], [], is_listed=True, is_finished=False)


def read_visit() -> Request[Visit | None]:
    """None before the first visit."""
    request: Request[Any] = read_listings(NAME, 0, 1)

    def convert(reply: object) -> Visit | None:
        found = request.convert(reply).listed
        return Visit.model_validate(msgpack.unpackb(found[0])) if found else None

    return replace(request, convert=convert)
