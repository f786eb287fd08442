"""Rankings: a game's accounts by score, the highest first."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from store.client.requests import Request, request


class SetScores(NamedTuple):
    """A `Write`."""

    by_account: Mapping[int, int]

    def pack(self) -> Sequence[object]:
        return "set_scores", [
            str(word) for account, score in self.by_account.items() for word in (score, account)
        ]


class Row(NamedTuple):
    rank: int
    name: str
    score: int


class Ranking(NamedTuple):
    top: list[Row]
    own: Row | None


def read_ranking(game: str, account: int, count: int) -> Request[Ranking]:
    def row(rank: int, name: bytes, score: bytes) -> Row:
        return Row(rank, name.decode(), int(float(score)))

    def convert(reply: list[Any]) -> Ranking:
        return Ranking([row(*each) for each in reply[0]], reply[1] and row(*reply[1]))

    return request("read_ranking", convert, game=game, account=str(account), count=count)
