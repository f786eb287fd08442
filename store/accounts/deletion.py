"""Deleting accounts, and finding what has expired. Each request is bounded, and safe to repeat.

Once an account is in `deleting`, anyone who calls `finish` carries its deletion on.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from store.accounts.logins import ENTRY_ZONE
from store.checksums import MESSAGE, seal_message, unseal
from store.client.requests import Request, ignore, request

# Accounts in one script, and records that wait at a door. It is below what a tick reads of an inbox.
BATCH = 200
# Of the records that one sweep reads, since it does so between two ticks.
BATCH_BYTES = 32 * 1024
# Each match that a batch touches has to be opened by a shard.
CARD_BATCH = 25
# A gap between sweeps that counts as a stop, and how seldom an idle world writes the time down.
STOP_S = 86_400
SWEPT_PRECISION_S = 3600
# How often a shard says again what its terms of expiry are.
RELIST_S = 600


class DeletionPolicy(NamedTuple):
    """How an account leaves one game."""

    game: str
    has_ledger: bool
    """If so, the player's record is posted to the door, whose owner must destroy it."""
    dismissal: bytes
    """Posted to a player who is online, to log them out."""
    news: bytes
    """Posted to the player's party, and to the zones of their cards."""
    card_prefix: str = ""
    """A card's zone is its id after this."""


def _packed(farewells: Sequence[DeletionPolicy]) -> list[dict[str, object]]:
    return [
        each._asdict() | {"dismissal": seal_message(each.dismissal), "news": seal_message(each.news)}
        for each in farewells
    ]


def _numbers(reply: list[bytes]) -> list[int]:
    return sorted(map(int, reply))


def start(accounts: Sequence[int], farewells: Sequence[DeletionPolicy]) -> Request[None]:
    """Close accounts, and queue them for `finish`."""
    return request("start_deletions", ignore, accounts=[*map(str, accounts)], farewells=_packed(farewells))


def finish(farewells: Sequence[DeletionPolicy]) -> Request[bool]:
    """Returns whether it got anywhere."""
    return request(
        "finish_deletions",
        bool,
        farewells=_packed(farewells),
        door=ENTRY_ZONE,
        batch=BATCH,
        seat_cost=BATCH // CARD_BATCH,
    )


def still_deleting(accounts: Sequence[int]) -> Request[list[int]]:
    return request("read_deleting", _numbers, accounts=[*map(str, accounts)])


def read_tagged(tag: str) -> Request[list[int]]:
    return request("read_tagged", _numbers, tag=tag)


class Stop(NamedTuple):
    """The latest long gap between sweeps, with what was still owed for earlier ones."""

    resumed_s: int
    length_s: int


class Expiry(NamedTuple):
    """0 is never."""

    guest_days: int
    match_days: int
    played_guest_days: int = 0


def note_sweep(
    now_s: int, shard_id: str, terms: Expiry, lapsed_s: int | None = None
) -> Request[tuple[Stop, list[Expiry]]]:
    """Also gives the other shards' terms, but removes those that were last listed before `lapsed_s`."""

    def convert(reply: list[Any]) -> tuple[Stop, list[Expiry]]:
        return Stop(*reply[:2]), [Expiry(*map(int, each.split())) for each in reply[2]]

    return request(
        "note_sweep",
        convert,
        now_s=now_s,
        shard_id=shard_id,
        terms=" ".join(map(str, terms)),
        lapsed_s=lapsed_s,
        relist_s=RELIST_S,
        gap_s=STOP_S,
        precision_s=SWEPT_PRECISION_S,
    )


class DueGuest(NamedTuple):
    account: int
    digest: bytes
    records: dict[str, bytes]
    """By game, for those that they have left. One that fails its checksum is a `Corrupt`."""


def read_due_guests(before_s: int, farewells: Sequence[DeletionPolicy]) -> Request[list[DueGuest]]:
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
        farewells=_packed(farewells),
        batch=BATCH,
        batch_bytes=BATCH_BYTES,
    )


def expire_guests(
    verdicts: Sequence[tuple[DueGuest, bool]],
    before_s: int,
    played_before_s: int | None,
    now_s: int,
    farewells: Sequence[DeletionPolicy],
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
        farewells=_packed(farewells),
    )


def expire_listings(farewell: DeletionPolicy, before_s: int, body: bytes) -> Request[int]:
    """Post to the zones of cards that have been idle since `before_s`. Returns how many."""
    return request(
        "expire_cards",
        int,
        game=farewell.game,
        card_prefix=farewell.card_prefix,
        before_s=before_s,
        body=seal_message(body),
        batch=CARD_BATCH,
    )
