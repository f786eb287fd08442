"""Accounts, logins, and the way from a player to the shard that has them."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from protocol.names import key_of_name, lookalike_key
from store import keys
from store.accounts.door import Door
from store.client.requests import Request, ignore, request
from store.errors import Refused
from store.world.ownership import Fence, ShardAddress

ENTRY_ZONE = keys.ENTRY_ZONE


@dataclass(frozen=True, slots=True)
class Login:
    account: int
    name: str
    number: int
    token_hash: str
    is_guest: bool
    door: Door = field(default_factory=Door, compare=False)
    """As the login found it."""


@dataclass(frozen=True)
class Quota:
    """What one address may use of the whole world: logins in a minute, and sign-ups in an hour."""

    address: str
    logins: int
    signups: int


@dataclass(frozen=True)
class StoredPassword:
    """An account's password as it is stored. A guest's hash is empty."""

    account: int
    password_hash: str


@dataclass(frozen=True)
class Destination(ShardAddress):
    attachment: int


class LocationQuery(NamedTuple):
    login: Login
    holder: str
    misses: int = 0
    only_check: bool = False


Located = Destination | Refused | None


@dataclass(frozen=True)
class EndedLogins:
    """The accounts whose logins may have ended. After a gap, any account's may have."""

    epoch: str = ""
    position: int = 0
    has_gap: bool = False
    accounts: frozenset[int] = frozenset()
    door: Door = field(default_factory=Door)


def log_in(
    game: str,
    token: str,
    holder: str,
    *,
    now_s: int = 0,
    new_name: str | None = None,
    tag: str | None = None,
    proven: StoredPassword | None = None,
    resume: int | None = None,
    quota: Quota | None = None,
) -> Request[Login]:
    """Make `holder` the one connection that may play.

    With `new_name`, create the account first. With `proven`, whose password the client knows, add the token.
    `gateway.errors.for_refusal` lists the refusals. "not_started" means that no game has been opened yet.
    """
    token_hash = hash_of_token(token)
    return request(
        "log_in",
        lambda reply: Login(
            int(reply[0]), reply[1].decode(), int(reply[2]), token_hash, bool(reply[3]), Door.decode(reply[4])
        ),
        game=game,
        token_hash=token_hash,
        holder=holder,
        now=now_s,
        name=new_name,
        name_key=new_name and key_of_name(new_name),
        look=new_name and lookalike_key(new_name),
        tag=tag,
        proven_account=proven and str(proven.account),
        proven_hash=proven and proven.password_hash,
        login=None if resume is None else str(resume),
        entry_zone=ENTRY_ZONE,
        **(asdict(quota) if quota else {}),
    )


def sign_out(token: str, now_s: int) -> Request[None]:
    """Revoke a token, and end the connections that use it. Refused as "bad_token"."""
    return request("sign_out", ignore, token_hash=hash_of_token(token), now=now_s)


def hash_of_token(token: str) -> str:
    # A token is 192 random bits, so a fast hash is as good as a slow one.
    return hashlib.sha256(token.encode()).hexdigest()


def locate(game: str, queries: Sequence[LocationQuery], now_s: int = 0) -> Request[list[Located]]:
    """Bring players into the world, and say where each is to attach. None while their zone has no owner.

    One is refused as "evicted", "revoked", "door_closed", or "replaced" after a newer login. "superseded"
    means that this login goes on, but not by this connection: it has been resumed on another, or a rollback
    has lost this one. "damaged" means that their records are, or that they have `misses` and something is
    quarantined.
    """

    def convert(reply: list[Any]) -> list[Located]:
        secret, epoch, found = reply

        def destination(shard_id: bytes, address: bytes, incarnation: bytes, attachment: int) -> Destination:
            fence = Fence(game, epoch.decode(), incarnation.decode())
            return Destination(fence, shard_id.decode(), address.decode(), secret, attachment)

        return [
            (value and destination(*value)) if status == b"ok" else Refused(status.decode(), value)
            for status, value in found
        ]

    packed = [
        {
            "account": str(login.account),
            "login": login.number,
            "token_hash": login.token_hash,
            "holder": holder,
            "misses": misses,
            "only_check": only_check,
        }
        for login, holder, misses, only_check in queries
    ]
    return request("locate_players", convert, game=game, queries=packed, now=now_s)


def find(name: str) -> Request[int]:
    """Refused as "unknown_player"."""
    return request("find_account", int, name_key=key_of_name(name))


def evict(account: int, code: str, message: str) -> Request[None]:
    """End the account's logins in every game with this error. They cannot be resumed; a new one works."""
    return request("moderate", ignore, action="evict", account=str(account), code=str(code), message=message)


def read_evictions(after: EndedLogins) -> Request[EndedLogins]:
    def convert(reply: list[Any]) -> EndedLogins:
        epoch, position, has_gap, accounts, door = reply
        return EndedLogins(
            epoch.decode(), position, bool(has_gap), frozenset(map(int, accounts)), Door.decode(door)
        )

    return request("read_evictions", convert, epoch=after.epoch, position=after.position)
