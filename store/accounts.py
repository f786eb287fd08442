"""Accounts, logins, and the way from a player to the shard that has them."""

import hashlib
from dataclasses import dataclass
from typing import Any

from store.ownership import Fence
from store.requests import Request, ignore, request

# The zone of each game that newcomers are posted to. The game sends them on from there.
DOOR = "door"


@dataclass(frozen=True)
class Login:
    account: int
    name: str
    number: int


@dataclass(frozen=True)
class Destination:
    shard: Fence
    address: str
    link_secret: bytes
    attachment: int


def key_of_name(name: str) -> str:
    return name.casefold()


def log_in(
    game: str, token: str, holder: str, *, new_name: str | None = None, resume: int | None = None
) -> Request[Login]:
    """Make `holder` the one connection that may play. With `new_name`, create the account first.

    Refused as "unknown_game", "bad_token", "name_taken" or, if `resume` is not the newest login,
    "replaced". "not_started" means that no shard has opened any game yet.
    """
    return request(
        "log_in",
        lambda reply: Login(int(reply[0]), reply[1].decode(), int(reply[2])),
        game=game,
        # A token is 192 random bits, so a fast hash is as good as a slow one.
        token_hash=hashlib.sha256(token.encode()).hexdigest(),
        holder=holder,
        name=new_name,
        name_key=new_name and key_of_name(new_name),
        login=None if resume is None else str(resume),
        door=DOOR,
    )


def follow(game: str, login: Login, holder: str) -> Request[Destination | None]:
    """Bring a player into the world, and say where to attach. None while their zone has no owner.

    Refused as "replaced" after a newer login. "superseded" means that this login goes on, but not by this
    connection: it has been resumed on another, or a rollback has lost this one.
    """

    def convert(reply: list[Any] | None) -> Destination | None:
        if reply is None:
            return None
        address, secret, epoch, incarnation, attachment = reply
        return Destination(
            Fence(game, epoch.decode(), incarnation.decode()), address.decode(), secret, attachment
        )

    return request(
        "follow", convert, game=game, account=str(login.account), login=login.number, holder=holder
    )


def post_to_player(game: str, name: str, body: bytes) -> Request[None]:
    """Post to the zone that a player is in, waking them if need be. Refused as "unknown_player"."""
    return request("post_to_player", ignore, game=game, name_key=key_of_name(name), body=body)


def read_receipt(receipt: str) -> Request[bytes | None]:
    return request("read_receipt", lambda found: found, receipt=receipt)
