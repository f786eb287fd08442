"""Invitation codes: each brings one player, who may have no account yet, into the party of its maker."""

from dataclasses import dataclass
from typing import NamedTuple

from store.checksums import seal_message
from store.client.requests import Request, request

# Hexadecimal, so 64 bits.
CODE_DIGITS = 16


class Host(NamedTuple):
    name: str
    is_online: bool


@dataclass(frozen=True)
class InvitationCodes:
    game: str
    max_size: int
    """Of a party."""
    lifetime_s: int
    most: int
    """A new code voids all but this many of the account's latest."""

    def make(self, account: int, now_s: int) -> Request[str]:
        return request(
            "make_invitation_code",
            bytes.decode,
            **vars(self),
            account=str(account),
            now_s=now_s,
            digits=CODE_DIGITS,
        )

    def accept(self, account: int, code: str, body: bytes, to_host: bytes) -> Request[Host]:
        """`body` is as for `Groups.join`. Refused as "bad_code", "oneself" or "group_full"."""
        return request(
            "accept_invitation_code",
            lambda reply: Host(reply[0].decode(), bool(reply[1])),
            **vars(self),
            account=str(account),
            code=code,
            body=seal_message(body),
            to_host=seal_message(to_host),
        )
