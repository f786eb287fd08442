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


def read_row(reply: list[Any]) -> Row:
    rank, name, score = reply
    return Row(rank, name.decode(), int(float(score)))


def read_ranking(game: str, account: int, count: int) -> Request[Ranking]:
    def convert(reply: list[Any]) -> Ranking:
        return Ranking([*map(read_row, reply[0])], reply[1] and read_row(reply[1]))

    return request("read_ranking", convert, game=game, account=str(account), count=count)
