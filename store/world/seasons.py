"""Seasons: what the claims of accounts and clans have scored, and a hall of fame.

A score here is a claim's points a day times the seconds held, since only the game knows how long its day is.
"""

from typing import Any, NamedTuple

from store.accounts.rankings import Row, read_row
from store.client.requests import Request, request


class Winners(NamedTuple):
    number: int
    ended_s: int
    account: Row | None
    """Its name is empty if it has been deleted."""
    clan: Row | None


class Standings(NamedTuple):
    number: int
    """Only the seasons in which somebody has scored are counted."""
    accounts: list[Row]
    clans: list[Row]
    own: Row | None
    hall_of_fame: list[Winners]
    """The latest first."""


def read_season(
    game: str, ends_s: int, now_s: int, *, rows: int, past_seasons: int, account: int = 0, lag_s: int = 1
) -> Request[Standings | None]:
    """None while it is adding up points or recording a season that has ended: send it again.

    Points of others than `account` may lag by less than `lag_s`. Those of the last season can still be read.
    """

    def convert(reply: list[Any] | None) -> Standings | None:
        if reply is None:
            return None
        number, accounts, clans, own, past = reply
        return Standings(
            int(number),
            [*map(read_row, accounts)],
            [*map(read_row, clans)],
            own and read_row(own),
            [
                Winners(int(its_number), int(ended_s), leader and read_row(leader), clan and read_row(clan))
                for its_number, ended_s, leader, clan in past
            ],
        )

    return request(
        "read_season",
        convert,
        game=game,
        season=str(ends_s),
        now_s=now_s,
        rows=rows,
        past_seasons=past_seasons,
        account=str(account),
        lag_s=lag_s,
    )
