"""Groups: players who have joined each other by invitation, on whichever shards they are.

In each game an account is in at most one party, which lasts while it has two members, and one clan, which
lasts while it has one. Each has a leader. A `body` is posted to each player concerned who is online.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self, TypeVar

from protocol.names import key_of_name, lookalike_key
from store.checksums import seal_message
from store.client.requests import Request, ignore, request

T = TypeVar("T")

MEMBER, OFFICER, LEADER = range(3)


class Member(NamedTuple):
    account: int
    name: str
    rank: int
    is_online: bool


class Group(NamedTuple):
    id: int = 0
    """0 for none."""
    members: Sequence[Member] = ()
    name: str = ""
    """Only a clan has this, a tag and a colour."""
    tag: str = ""
    colour: int = 0


class Membership(NamedTuple):
    exists: bool
    """False once the account's deletion has begun."""
    party: int
    clan: int
    tag: str
    colour: int


@dataclass(frozen=True)
class Groups:
    """The requests for one kind of a game's groups, under that game's limits.

    Those that name a player are refused as "unknown_player", and return the name as its owner spells it.
    """

    game: str
    max_size: int
    invitation_ms: int
    kind: Literal["party", "clan"] = "party"
    now_s: int | None = None
    """Up to when the claims of one who joins or leaves a clan are scored first."""

    def at(self, now_s: int) -> Self:
        return replace(self, now_s=now_s)

    def found_clan(self, account: int, name: str, tag: str, colour: int, body: bytes) -> Request[None]:
        """Refused as "in_clan", or as "name_taken" or "tag_taken" if it is like either of another clan's."""
        fields = _name_fields(name, tag) | {"colour": str(colour)}
        return request(
            "found_clan", ignore, **vars(self), account=str(account), fields=fields, body=seal_message(body)
        )

    def invite(self, account: int, name: str, body: bytes) -> Request[str]:
        """Refused as "offline", "same_group", "group_full" or, below a clan's officer, "rank_too_low"."""
        return self._request("invite", bytes.decode, account, body, name)

    def join(self, account: int, inviter: str, body: bytes) -> Request[None]:
        """Refused as "same_group", "not_invited", "group_full" or "in_clan". Another party is simply left."""
        return self._request("join", ignore, account, body, inviter)

    def leave(self, account: int, body: bytes) -> Request[None]:
        return self._request("leave", ignore, account, body)

    def remove(self, account: int, name: str, body: bytes, farewell: bytes) -> Request[str]:
        """`farewell` goes to the one removed. Refused as "not_member", "oneself" or "rank_too_low"."""
        return self._request("remove", bytes.decode, account, body, name, farewell=seal_message(farewell))

    def set_rank(self, account: int, name: str, rank: int, body: bytes) -> Request[str]:
        """Refused as `remove` is. Only the leader may, who becomes an officer by naming another."""
        return self._request("set_rank", bytes.decode, account, body, name, rank=rank)

    def send(self, account: int, body: bytes) -> Request[None]:
        return self._request("send", ignore, account, body)

    def read(self, accounts: Sequence[int]) -> Request[dict[int, Group]]:
        def convert(reply: list[Any]) -> dict[int, Group]:
            numbers, groups = reply
            by_number = {number: _read_group(number, *rest) for number, *rest in groups} | {0: Group()}
            return {account: by_number[number] for account, number in zip(accounts, numbers, strict=True)}

        return request("read_groups", convert, game=self.game, kind=self.kind, accounts=[*map(str, accounts)])

    def _request(
        self,
        action: str,
        convert: Callable[[Any], T],
        account: int,
        body: bytes,
        name: str = "",
        **more: object,
    ) -> Request[T]:
        return request(
            "use_group",
            convert,
            **vars(self),
            **more,
            action=action,
            account=str(account),
            body=seal_message(body),
            name_key=key_of_name(name),
        )


def _read_group(number: bytes, rows: list[Any], clan: list[Any]) -> Group:
    name, tag, colour = clan
    members = [Member(int(account), name.decode(), rank, bool(is_on)) for account, name, rank, is_on in rows]
    return Group(int(number), members, name.decode(), tag.decode(), colour)


def read_memberships(game: str, accounts: Sequence[int]) -> Request[dict[int, Membership]]:
    def convert(reply: list[Any]) -> dict[int, Membership]:
        return {
            account: Membership(bool(exists), int(party), int(clan), tag.decode(), colour)
            for account, (exists, party, clan, tag, colour) in zip(accounts, reply, strict=True)
        }

    return request("read_memberships", convert, game=game, accounts=[*map(str, accounts)])


def rename_clan(game: str, member: str, name: str, tag: str, body: bytes) -> Request[str]:
    """Returns the old name. Refused as "unknown_player", "not_member", "name_taken" or "tag_taken"."""
    return request(
        "rename_clan",
        bytes.decode,
        game=game,
        member_key=key_of_name(member),
        fields=_name_fields(name, tag),
        body=seal_message(body),
    )


def _name_fields(name: str, tag: str) -> dict[str, str]:
    return {
        "name": name,
        "name_key": key_of_name(name),
        "look": lookalike_key(name),
        "tag": tag,
        "tag_key": key_of_name(tag),
        "tag_look": lookalike_key(tag),
    }
