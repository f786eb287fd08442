"""Deleting accounts, and finding what has expired. Each request is bounded, and idempotent.

Once an account is in `deleting`, anyone who calls `finish` carries its deletion on.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from store import limits
from store.checksums import MESSAGE, seal_message, unseal
from store.client.requests import Request, ignore, request


class DeletionPolicy(NamedTuple):
    """How an account leaves one game."""

    game: str
    has_ledger: bool
    """If so, the player's mailbox and record are posted to the entry zone, whose owner must destroy them."""
    logout_message: bytes
    """Posted to a player who is online."""
    deleted_message: bytes
    """Posted to the player's group, and to the zones of their listings."""
    listing_zone_prefix: str = ""
    """A listing's zone is its id after this."""


def _packed(policies: Sequence[DeletionPolicy]) -> list[dict[str, object]]:
    return [
        each._asdict()
        | {
            "logout_message": seal_message(each.logout_message),
            "deleted_message": seal_message(each.deleted_message),
        }
        for each in policies
    ]


def _numbers(reply: list[bytes]) -> list[int]:
    return sorted(map(int, reply))


def start(accounts: Sequence[int], policies: Sequence[DeletionPolicy]) -> Request[None]:
    """Close accounts, and queue them for `finish`."""
    return request("start_deletions", ignore, accounts=[*map(str, accounts)], policies=_packed(policies))


def finish(policies: Sequence[DeletionPolicy]) -> Request[bool]:
    """Returns whether it made progress."""
    return request(
        "finish_deletions",
        bool,
        policies=_packed(policies),
        batch=limits.DELETION_BATCH,
        listing_cost=limits.DELETION_BATCH // limits.LISTING_BATCH,
    )


def still_deleting(accounts: Sequence[int]) -> Request[list[int]]:
    return request("read_deleting", _numbers, accounts=[*map(str, accounts)])


def read_tagged(tag: str) -> Request[list[int]]:
    return request("read_tagged", _numbers, tag=tag)


class Downtime(NamedTuple):
    """The latest long gap between sweeps, with what was still owed for earlier ones."""

    resumed_s: int
    length_s: int
    is_door_closed: bool = False
    """If so, another gap has begun."""


class Expiry(NamedTuple):
    """0 is never."""

    guest_days: int
    listing_days: int
    played_guest_days: int = 0


def record_sweep(
    now_s: int, shard_id: str, terms: Expiry, lapsed_s: int | None = None
) -> Request[tuple[Downtime, list[Expiry]]]:
    """Also gives the other shards' terms, but removes those that were last listed before `lapsed_s`."""

    def convert(reply: list[Any]) -> tuple[Downtime, list[Expiry]]:
        return Downtime(reply[0], reply[1], bool(reply[3])), [
            Expiry(*map(int, each.split())) for each in reply[2]
        ]

    return request(
        "record_sweep",
        convert,
        now_s=now_s,
        shard_id=shard_id,
        terms=" ".join(map(str, terms)),
        lapsed_s=lapsed_s,
    )


class DueGuest(NamedTuple):
    account: int
    digest: bytes
    records: dict[str, bytes]
    """By game, for those that they have left. One that fails its checksum is a `Corrupt`."""


def read_due_guests(before_s: int, policies: Sequence[DeletionPolicy]) -> Request[list[DueGuest]]:
    """Those whom the index lists by that time. They may have been seen since."""

    def convert(reply: list[Any]) -> list[DueGuest]:
        return [
            DueGuest(
                int(account), digest, {game.decode(): unseal(record, MESSAGE) for game, record in records}
            )
            for account, digest, records in reply
        ]

    return request(
        "read_due_guests",
        convert,
        before_s=before_s,
        policies=_packed(policies),
        batch=limits.DELETION_BATCH,
    )


def expire_guests(
    verdicts: Sequence[tuple[DueGuest, bool]],
    before_s: int,
    played_before_s: int | None,
    now_s: int,
    policies: Sequence[DeletionPolicy],
) -> Request[int]:
    """`start` for those last seen by `before_s`, or by `played_before_s` if they have played.

    A verdict says whether a guest's records hold any progress. One who is online counts as seen now.
    """
    return request(
        "expire_guests",
        int,
        verdicts=[(str(guest.account), guest.digest, has_progress) for guest, has_progress in verdicts],
        before_s=before_s,
        played_before_s=played_before_s,
        now_s=now_s,
        policies=_packed(policies),
    )
