"""Claims: places that accounts hold. They score by the time held, and the store wakes each when it is due."""

from collections.abc import Sequence
from typing import NamedTuple


class SaveClaim(NamedTuple):
    """A `Write`. What the claim has scored up to `at_s` stays with whoever held it until then."""

    id: int
    """Such as its packed place."""
    zone: str
    account: int
    points_per_day: int
    scores_from_s: int
    season_ends_s: int
    due_s: int
    """From then on `due_body` is posted to the zone now and again, until the claim is saved or dropped."""
    due_body: bytes
    at_s: int

    def pack(self) -> Sequence[object]:
        raise NotImplementedError


class DropClaim(NamedTuple):
    """A `Write`."""

    id: int
    at_s: int

    def pack(self) -> Sequence[object]:
        raise NotImplementedError
