"""The leaderboard, which ranks players by their mech's XP."""

from bisect import bisect_right
from dataclasses import dataclass

from core_ext.greed.results import EntityInfo
from protocol.greed import NAME, Verb
from protocol.greed.notices import Leaderboard, Standing
from shard.games.greed.content import Content
from shard.games.greed.limits import LEADERBOARD_ROWS, SOCIAL_RATE
from shard.games.greed.rules.commands import command
from shard.games.greed.rules.services import Deferred, Entities, Outbox
from shard.tick_output import TickOutput
from shard.undo import UndoDict, UndoLog
from store.accounts.rankings import Ranking, Row, SetScores, read_ranking
from store.errors import Refused


@dataclass
class Rankings:
    _content: Content
    _undo: UndoLog
    _output: TickOutput
    _entities: Entities
    _outbox: Outbox
    _deferred: Deferred

    def __post_init__(self) -> None:
        self._scores: UndoDict[int, int] = UndoDict(self._undo)

    def update(self, account: int) -> None:
        if (mech := self._entities.mech(account)) and mech.xp:
            self._scores[account] = mech.xp

    def end_tick(self) -> None:
        if self._scores:
            self._output.changes.writes.append(SetScores(dict(self._scores)))
            self._scores.clear()

    @command(Verb.LEADERBOARD, SOCIAL_RATE)
    def show(self, mech: EntityInfo) -> None:
        def standing(row: Row) -> Standing:
            level = bisect_right(self._content.rules.level_xp, row.score)
            return Standing(row.rank, row.name, level, row.score)

        def on_reply(reply: Ranking | Refused) -> None:
            if not isinstance(reply, Refused):
                mine = standing(reply.own) if reply.own else None
                self._outbox.notify(mech.account, Leaderboard([*map(standing, reply.top)], mine))

        self.update(mech.account)
        self._deferred.request(read_ranking(NAME, mech.account, LEADERBOARD_ROWS), on_reply)
