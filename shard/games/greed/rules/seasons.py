"""Seasons: their standings, and who was last standing. The store adds up the scores of holdings."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from core_ext.greed.core import GreedCore
from core_ext.greed.results import EntityInfo
from protocol.greed import NAME, Verb
from protocol.greed.notices import Banner, Info, PastSeason, Score, Season, encode_notice
from shard.containment import Activity, Guard
from shard.games.greed.content import Content
from shard.games.greed.limits import (
    HALL_OF_FAME_ROWS,
    LEADERBOARD_ROWS,
    SCORINGS_PER_DAY,
    SEASON_RATE,
    SEASON_RETRY_S,
)
from shard.games.greed.rules.commands import command
from shard.games.greed.rules.services import Clock, Deferred, Outbox
from shard.undo import UndoLog
from store.accounts.rankings import Row
from store.errors import Refused
from store.world.seasons import Standings, Winners, read_season

FORGOTTEN = "a forgotten pilot"


@dataclass
class Seasons:
    _core: GreedCore
    _guard: Guard
    _undo: UndoLog
    _content: Content
    _outbox: Outbox
    _deferred: Deferred
    _clock: Clock
    _accounts_here: Callable[[], Iterable[int]]

    def __post_init__(self) -> None:
        self._latest: PastSeason | None = None
        # The hall of fame is read again as soon as the clock is outside this.
        self._known_s = range(0)
        self._started_s: int | None = None

    @command(Verb.SEASON, SEASON_RATE)
    def show(self, mech: EntityInfo) -> None:
        def on_read(ends_s: int, standings: Standings) -> None:
            notice = Season(
                standings.number,
                self._clock.unix_s,
                ends_s,
                [*map(self._score, standings.accounts)],
                [*map(self._score, standings.clans)],
                [*map(self._past_season, standings.hall_of_fame)],
                self._score(standings.own) if standings.own else None,
            )
            self._outbox.notify(mech.account, notice)

        self._read(mech.account, on_read)

    def inscribe(self, sign: EntityInfo, text: str) -> str:
        """A village's signs name who was last standing."""
        if self._latest and self._content.tiles[self._core.tile(sign.x, sign.y)[0]].safe:
            return f"{text} Last standing in season {self._latest.number}: {_names(self._latest)}."
        return text

    def watch_clock(self) -> None:
        if (now_s := self._clock.unix_s) not in self._known_s:
            self._known_s = range(now_s, now_s + SEASON_RETRY_S)
            if self._started_s is None:
                self._started_s = now_s
            self._guard.attempt(
                Activity("reading of the standings of", "the season"), self._refresh, self._undo
            )

    def _refresh(self) -> None:
        now_s = self._clock.unix_s

        def on_read(ends_s: int, standings: Standings) -> None:
            self._known_s = range(now_s, ends_s)
            known, self._latest = self._latest, next(map(self._past_season, standings.hall_of_fame), None)
            is_news = self._latest and self._latest.number != (known and known.number)
            if self._latest and is_news and self._latest.ended_s > (self._started_s or 0):
                self._announce(self._latest)

        self._read(0, on_read)

    def _announce(self, season: PastSeason) -> None:
        title, text = f"Season {season.number} is over", f"Last standing: {_names(season)}."
        notices = encode_notice(Banner("season", title, text)), encode_notice(Info(f"{title}. {text}"))
        for account in self._accounts_here():
            for notice in notices:
                self._outbox.notify(account, notice)

    def _read(self, account: int, on_read: Callable[[int, Standings], None]) -> None:
        if (holdings := self._content.holdings) is None:
            return
        ends_s = holdings.season_end_s(self._clock.unix_s)
        request = read_season(
            NAME,
            ends_s,
            self._clock.unix_s,
            rows=LEADERBOARD_ROWS,
            past_seasons=HALL_OF_FAME_ROWS,
            account=account,
            lag_s=max(1, holdings.day_s // SCORINGS_PER_DAY),
        )

        def on_reply(reply: Standings | Refused | None) -> None:
            if reply is None:
                send()
            elif not isinstance(reply, Refused):
                on_read(ends_s, reply)

        send = partial(self._deferred.request, request, on_reply, retry=True)
        send()

    def _score(self, row: Row) -> Score:
        assert self._content.holdings
        return Score(row.rank, row.name or FORGOTTEN, row.score // self._content.holdings.day_s)

    def _past_season(self, winners: Winners) -> PastSeason:
        mech, clan = (self._score(row) if row else None for row in (winners.account, winners.clan))
        return PastSeason(winners.number, winners.ended_s, mech, clan)


def _names(season: PastSeason) -> str:
    names = season.mech and season.mech.name, season.clan and f"the clan {season.clan.name}"
    return ", and ".join(name for name in names if isinstance(name, str))
