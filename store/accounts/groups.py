"""Groups: players who have joined each other by invitation, on whichever shards they are.

An account is in at most one group of a game. A `body` is posted to each player concerned who is online.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from protocol.names import key_of_name
from store.checksums import seal_message
from store.client.requests import Request, ignore, request

T = TypeVar("T")


class Group(NamedTuple):
    id: int
    """0 for none."""
    names: list[str]


@dataclass(frozen=True)
class Groups:
    """The requests for one game's groups, under that game's limits."""

    game: str
    max_size: int
    invitation_ms: int

    def invite(self, account: int, name: str, body: bytes) -> Request[str]:
        """Like `mailboxes.send_by_name`, and also refused as "same_group" or "group_full"."""
        return self._request("invite", bytes.decode, account, body, name)

    def join(self, account: int, inviter: str, body: bytes) -> Request[None]:
        """Refused as "unknown_player", "same_group", "not_invited" or "group_full"."""
        return self._request("join", ignore, account, body, inviter)

    def leave(self, account: int, body: bytes) -> Request[None]:
        return self._request("leave", ignore, account, body)

    def send(self, account: int, body: bytes) -> Request[None]:
        return self._request("send", ignore, account, body)

    def read(self, accounts: Sequence[int]) -> Request[dict[int, Group]]:
        def convert(reply: list[Any]) -> dict[int, Group]:
            groups = (Group(int(number), [name.decode() for name in names]) for number, names in reply)
            return dict(zip(accounts, groups, strict=True))

        return request("read_groups", convert, game=self.game, accounts=[*map(str, accounts)])

    def _request(
        self, action: str, convert: Callable[[Any], T], account: int, body: bytes, name: str = ""
    ) -> Request[T]:
        return request(
            "use_group",
            convert,
            **vars(self),
            action=action,
            account=str(account),
            body=seal_message(body),
            name_key=key_of_name(name),
        )
