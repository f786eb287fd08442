"""What an operator can learn about accounts, and do to them, and the reports that players file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, Self

import redis

from protocol.names import key_of_name
from store.checksums import ACTION, REPORT, intact, seal
from store.client.requests import Request, ignore, request
from store.client.world_client import prefix_of
from store.dates import describe_term
from store.errors import Unavailable

SCAN_STEP = 1000


@dataclass(frozen=True)
class Ban:
    ends_s: int | None
    reason: str

    @classmethod
    def decode(cls, ends: bytes, reason: bytes) -> Self:
        return cls(int(ends) or None, reason.decode())

    def describe(self) -> str:
        term = describe_term(self.ends_s)
        return f"banned {term}: {self.reason}" if self.reason else f"banned {term}"

    def tell_player(self) -> str:
        return f"this account is {self.describe()}"


@dataclass(frozen=True)
class PlayerStatus:
    zone: str
    online: bool


@dataclass(frozen=True)
class Profile:
    account: int
    name: str
    online: bool
    games: dict[str, PlayerStatus]
    has_password: bool
    tokens: int
    tag: str | None
    ban: Ban | None
    muted_until_s: int | None
    closed: bool


class AddReport(NamedTuple):
    """A `Write`."""

    data: bytes

    def pack(self) -> Sequence[object]:
        return "add_report", seal(self.data, REPORT)


def read_reports(game: str, count: int) -> Request[list[bytes]]:
    """The latest, oldest first."""
    return request("read_reports", lambda stored: intact(stored, REPORT), game=game, count=count)


def search(client: redis.Redis, part: str, most: int) -> list[int]:
    """Accounts with `part` in their name. It scans, so that a long list of names holds up no commit."""
    pattern = "*" + re.sub(r"[^\w ]", r"\\\g<0>", key_of_name(part)) + "*"
    try:
        found = client.hscan_iter(f"{prefix_of(client)}names", match=pattern, count=SCAN_STEP)
        # An account has up to two keys.
        return sorted({int(account) for _, account in islice(found, 2 * most)})[:most]
    except redis.RedisError as error:
        raise Unavailable(f"Redis is not available: {error}") from error


def read_profile(account: int, now_s: int) -> Request[Profile]:
    """Refused as "unknown_player", as are the requests below."""

    def convert(reply: list[Any]) -> Profile:
        (name, tag, ban_ends, ban_reason, muted_until, closed), has_password, tokens, places = reply
        games = {
            game.decode(): PlayerStatus(zone.decode(), bool(is_in)) for game, zone, is_in in sorted(places)
        }
        ban = Ban.decode(ban_ends, ban_reason) if ban_ends else None
        return Profile(
            account=account,
            name=name.decode(),
            online=any(place.online for place in games.values()),
            games=games,
            has_password=bool(has_password),
            tokens=tokens,
            tag=tag and tag.decode(),
            ban=ban if ban and (ban.ends_s is None or ban.ends_s > now_s) else None,
            muted_until_s=int(muted_until) if int(muted_until or 0) > now_s else None,
            closed=bool(closed),
        )

    return request("read_profile", convert, account=str(account))


def ban(account: int, ban: Ban) -> Request[None]:
    return request(
        "moderate",
        ignore,
        action="ban",
        account=str(account),
        ends=str(ban.ends_s or 0),
        reason=ban.reason,
        code="banned",
        message=ban.tell_player(),
    )


def unban(account: int) -> Request[None]:
    return request("moderate", ignore, action="unban", account=str(account))


def reset_password(account: int, password_hash: str) -> Request[None]:
    """Also revokes every token, and forgets the wrong passwords."""
    return request(
        "moderate",
        ignore,
        action="reset_password",
        account=str(account),
        password=password_hash,
        code="revoked",
        message="an operator has reset this account's password; log in with the new one",
    )


def log_action(entry: str, kept: int) -> Request[None]:
    return request("log_action", ignore, entry=seal(entry.encode(), ACTION), kept=kept)


def read_actions(count: int) -> Request[list[bytes]]:
    """The latest, oldest first."""
    return request("read_actions", lambda stored: intact(stored, ACTION), count=count)
