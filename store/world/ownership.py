"""Shards' incarnations, and the zones that they own and read."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from store.client.requests import Request, ignore, request
from store.world.journals import SavedZone
from store.world.parts import unpack_parts


@dataclass(frozen=True)
class Fence:
    """Who a shard is. A request that carries a fence which has been revoked is refused as "fenced"."""

    game: str
    epoch: str
    incarnation: str


@dataclass(frozen=True)
class ShardAddress:
    """What a gateway needs to link to a shard."""

    shard: Fence
    shard_id: str
    address: str
    link_secret: bytes


@dataclass(frozen=True)
class Peer:
    id: str
    heartbeat: int
    draining: bool
    weights: dict[str, int]
    """Of each zone that it has open."""
    cordoned: bool
    """An operator has drained it: it runs on, but gives away any zone that it gets."""


@dataclass(frozen=True)
class Peers:
    shards: dict[str, Peer]
    """By incarnation."""
    moves_pending: int


class Transfer(NamedTuple):
    zone: str
    source: str
    target: str


def register(
    game: str, epoch: str, shard_id: str, address: str, nonce: str, *, restarted: bool
) -> Request[Fence]:
    """Start an incarnation. One that has just `restarted` revokes those of its id, which saves a lease."""

    def convert(incarnation: bytes) -> Fence:
        return Fence(game, epoch, incarnation.decode())

    return request(
        "register",
        convert,
        game=game,
        epoch=epoch,
        id=shard_id,
        address=address,
        nonce=nonce,
        restarted=restarted,
    )


def retire(fence: Fence) -> Request[None]:
    return request("retire", ignore, **vars(fence))


def check_fence(fence: Fence) -> Request[None]:
    return request("check_fence", ignore, **vars(fence))


def read_shards(games: Iterable[str]) -> Request[list[ShardAddress]]:
    def convert(reply: list[Any]) -> list[ShardAddress]:
        secret, epoch, shards = reply
        return [
            ShardAddress(Fence(game, epoch.decode(), incarnation), shard_id, address, secret)
            for game, incarnation, shard_id, address in (map(bytes.decode, each) for each in shards)
        ]

    return request("read_shards", convert, games=sorted(games))


def heartbeat(fence: Fence, weights: Mapping[str, int], *, draining: bool) -> Request[Peers]:
    def convert(reply: list[Any]) -> Peers:
        shards, moves_pending = reply
        return Peers(
            {
                incarnation.decode(): Peer(
                    id_.decode(), int(beats), leaving == b"1", json.loads(reported), bool(cordon)
                )
                for incarnation, id_, beats, leaving, reported, cordon in shards
            },
            moves_pending,
        )

    return request("heartbeat", convert, **vars(fence), weights=json.dumps(weights), draining=draining)


def revoke(fence: Fence, suspect: str, heartbeat: int) -> Request[None]:
    """End an incarnation. Refused as "alive" if its heartbeat has moved on."""
    return request("revoke", ignore, **vars(fence), suspect=suspect, heartbeat=str(heartbeat))


def replace_incarnation(fence: Fence, predecessor: Fence) -> Request[None]:
    """End a process's last incarnation, and give its zones to the new one, which must recover them."""
    return request("replace_incarnation", ignore, **vars(fence), predecessor=predecessor.incarnation)


def plan_transfers(fence: Fence, moves: Iterable[Transfer]) -> Request[None]:
    """Ask the owners of some zones to transfer them."""
    return request("plan_transfers", ignore, **vars(fence), moves=list(moves))


def request_full_checkpoint(game: str, zone: str) -> Request[bool]:
    """Have a zone's owner write all that it holds of it, over any damage. Returns whether it has an owner."""
    return request("request_full_checkpoint", bool, game=game, zone=zone)


def claim(fence: Fence, zone: str, as_of: int) -> Request[SavedZone]:
    """Take a zone that had no owner, or had been transferred to us, as of some commit.

    Refused as "taken" if it has another owner, or has been released since: this claim may be a stray copy.
    """
    return request("claim", partial(SavedZone.from_reply, zone), zone=zone, as_of=as_of, **vars(fence))


def read_journal(fence: Fence, journal: str, after: int) -> Request[tuple[list[Any], bytes]]:
    """A page of its entries, for `Journal.add`. The last page is empty."""
    return request("read_journal", tuple, **vars(fence), journal=journal, after=after)


def read_parts(game: str, zone: str, parts: Sequence[int]) -> Request[dict[int, bytes | None]]:
    """Parts of a zone as of its last checkpoint, with None for those never saved. Any may be `Corrupt`."""
    return request("read_parts", partial(unpack_parts, zone, parts), game=game, zone=zone, parts=parts)
