"""Parties and the leaderboard. The store has the rosters, and a mech's `party` is the core's copy."""

from bisect import bisect_right

from protocol.greed import NAME, Outcome
from protocol.greed.notices import Invitation, Leaderboard, Party, Standing, encode_notice
from shard.games.greed.messages import PlayerMessage
from shard.games.greed.rules.chat import PARTIES, apologise, read_name
from shard.games.greed.rules.context import EntitySnapshot, Refusal, RuleContext
from store.accounts import rankings
from store.accounts.groups import Group
from store.errors import Refused

LEADERS = 20
CHANGED = PlayerMessage(party_changed=True)


class Parties:
    def __init__(self, table: RuleContext) -> None:
        self._table = table

    def invite(self, mech: EntitySnapshot, raw: bytes) -> None:
        name = read_name(raw)

        def report(answer: str | Refused) -> None:
            if isinstance(answer, Refused):
                apologise(self._table, mech.account, answer, name)
            else:
                self._table.inform(mech.account, f"You have invited {answer}.")

        letter = PlayerMessage(notice=encode_notice(Invitation(mech.name)))
        self._table.ask(PARTIES.invite(mech.account, name, letter.encode()), report)

    def join(self, mech: EntitySnapshot, raw: bytes) -> None:
        name = read_name(raw)

        def report(answer: Refused | None) -> None:
            if answer is not None:
                apologise(self._table, mech.account, answer, name)

        self._table.ask(PARTIES.join(mech.account, name, CHANGED.encode()), report)

    def leave(self, mech: EntitySnapshot) -> None:
        if not mech.party:
            raise Refusal(Outcome.NO_PARTY)
        self._table.ask(PARTIES.leave(mech.account, CHANGED.encode()), lambda _: None, repeat=True)

    def greet(self, mech: EntitySnapshot) -> None:
        """The roster may have changed while the player was away, or as their shard died."""
        if not mech.party:
            self._table.tell(mech.account, Party([]))
        self.refresh(mech.account)

    def refresh(self, account: int) -> None:
        def adopt(roster: Group | Refused) -> None:
            if isinstance(roster, Refused):
                return
            if (mech := self._table.mech(account)) is None:
                self._table.mail(account, CHANGED)
            elif roster.id or mech.party:
                self._table.dealings.set_party(account, roster.id)
                self._table.tell(account, Party(roster.names))

        self._table.ask(PARTIES.read(account), adopt, repeat=True)

    def show_leaders(self, mech: EntitySnapshot) -> None:
        def standing(place: rankings.Row) -> Standing:
            level = bisect_right(self._table.content.rules.level_xp, place.score)
            return Standing(place.rank, place.name, level, place.score)

        def show(answer: rankings.Ranking | Refused) -> None:
            if not isinstance(answer, Refused):
                mine = standing(answer.own) if answer.own else None
                self._table.tell(mech.account, Leaderboard([*map(standing, answer.top)], mine))

        self._table.score(mech.account)
        self._table.ask(rankings.read_ranking(NAME, mech.account, LEADERS), show)
