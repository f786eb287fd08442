"""Shards' incarnations, and the zones that they own and load."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from store.errors import StoreError
from store.requests import Request, ignore, request


@dataclass(frozen=True)
class Fence:
    """Who a shard is. A request that carries a fence which has been voided is refused as "fenced"."""

    game: str
    epoch: str
    incarnation: str


@dataclass(frozen=True)
class SavedZone:
    head: bytes | None
    journal: list[bytes]
    """The entries after the last checkpoint."""


def register(game: str, epoch: str, shard_id: str, address: str, nonce: str) -> Request[Fence]:
    """Start a new incarnation, and void the game's earlier ones."""

    def convert(incarnation: bytes) -> Fence:
        return Fence(game, epoch, incarnation.decode())

    return request("register", convert, game=game, id=shard_id, address=address, nonce=nonce)


def retire(fence: Fence) -> Request[None]:
    return request("retire", ignore, **vars(fence))


def claim(fence: Fence, zone: str) -> Request[SavedZone]:
    """Take a zone that has no owner. Refused as "taken" if it has another."""

    def convert(reply: list[Any]) -> SavedZone:
        head, journal, expected = reply
        if len(journal) != expected:
            raise StoreError(f"the journal of zone {zone} has {len(journal)} of its {expected} entries")
        return SavedZone(head, journal)

    return request("claim", convert, zone=zone, **vars(fence))


def read_parts(game: str, zone: str, parts: Sequence[int]) -> Request[dict[int, bytes | None]]:
    """Parts of a zone as of its last checkpoint, with None for those that were never saved."""
    return request(
        "read_parts", lambda found: dict(zip(parts, found, strict=True)), game=game, zone=zone, parts=parts
    )
