"""Those who are online: the list of them, their statuses, and a channel to them all.

It is all best effort, and made anew as they play.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from store.accounts.logins import ENTRY_ZONE
from store.checksums import Corrupt, seal, seal_message, unseal
from store.client.requests import Request, ignore, request


class Listed(NamedTuple):
    name: str
    score: int
    """In the game's ranking."""
    tag: str
    """Of their clan."""
    is_bot: bool


class Listing(NamedTuple):
    players: list[Listed]
    total: int


class Exchange(NamedTuple):
    own: Mapping[int, bytes]
    """The statuses to store, by account. That is skipped if none of the others is online."""
    others: Sequence[int]


def update_online(game: str, accounts: Sequence[int], now_s: int) -> Request[None]:
    """For accounts that have logged in or out. The script sees which, so their order does not matter."""
    return request("update_online", ignore, game=game, accounts=[*map(str, accounts)], now_s=now_s)


def list_online(game: str, count: int) -> Request[Listing]:
    """Those who logged in last."""

    def convert(reply: list[Any]) -> Listing:
        rows, total = reply
        players = [
            Listed(name.decode(), int(float(score)), tag.decode(), bool(is_bot))
            for name, score, tag, is_bot in rows
        ]
        return Listing(players, total)

    return request("list_online", convert, game=game, count=count)


def exchange_statuses(
    game: str, exchanges: Mapping[int, Exchange], now_s: int, max_age_s: int
) -> Request[dict[int, dict[int, bytes | None]]]:
    """Under each of the caller's keys: those of the others who are online, with any recent status."""

    def read(account: int, stored: bytes | None) -> bytes | None:
        if not stored or isinstance(record := unseal(stored, _place_of(account)), Corrupt):
            return None
        at_s, _, status = record.partition(b" ")
        return status if now_s - int(at_s) <= max_age_s else None

    def pack(account: int, status: bytes) -> tuple[str, bytes]:
        return str(account), seal(b"%d %s" % (now_s, status), _place_of(account))

    def convert(reply: list[Any]) -> dict[int, dict[int, bytes | None]]:
        found = ({int(account): read(int(account), stored) for account, stored in rows} for rows in reply)
        return dict(zip(exchanges, found, strict=True))

    packed = [
        ([pack(*each) for each in own.items()], [*map(str, others)]) for own, others in exchanges.values()
    ]
    return request("exchange_statuses", convert, game=game, exchanges=packed)


def _place_of(account: int) -> str:
    return f"status {account}"


def send_to_shards(game: str, body: bytes, now_s: int, burst: int) -> Request[None]:
    """Posts it to one zone of each shard. The game gets one a second, and more are refused as "busy"."""
    return request(
        "send_to_shards",
        ignore,
        game=game,
        body=seal_message(body),
        now_s=now_s,
        burst=burst,
        entry_zone=ENTRY_ZONE,
    )
