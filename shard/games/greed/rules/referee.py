"""Plays a tick together with the core: whenever the core calls, the right rule answers, and play goes on."""

from collections.abc import Callable

from protocol.greed import SHAPES, Outcome, Verb
from protocol.notices import Forecast, Ignored, Inspection
from shard.games.allowances import Allowances
from shard.games.greed.messages import Letter
from shard.games.greed.rules import locks, moderation
from shard.games.greed.rules.chat import Chats
from shard.games.greed.rules.conversations import Conversations
from shard.games.greed.rules.parties import Parties
from shard.games.greed.rules.quests import Quests
from shard.games.greed.rules.rates import rate_of
from shard.games.greed.rules.shops import Shops
from shard.games.greed.rules.table import Figure, Refusal, Table
from shard.games.greed.rules.things import thing_of
from shard.games.greed.rules.trades import Trades

# A letter queues behind its player's own arrival, so only a mech that is lost could outrun it this often.
MAX_HOPS = 100


class Referee:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._quests = quests = Quests(table)
        self._talk = Conversations(table, quests)
        self._shops = Shops(table, quests)
        self._trades = Trades(table)
        self._parties = Parties(table)
        self.chat = Chats(table)
        self._allowances = Allowances()
        # Until their first attachment they know nobody, which spares the store a question for each.
        self._newcomers: set[int] = set()
        self._rules: dict[int, Callable[..., None]] = {
            Verb.INSPECT: self._inspect,
            Verb.ANSWER: self._talk.answer,
            Verb.BUY: self._shops.buy,
            Verb.SELL: self._shops.sell,
            Verb.TRADE: self._trades.ask,
            Verb.OFFER: self._trades.offer,
            Verb.OFFER_CREDITS: self._trades.offer_credits,
            Verb.CONFIRM_TRADE: self._trades.confirm,
            Verb.CANCEL_TRADE: self._trades.cancel,
            Verb.SAY: self.chat.say,
            Verb.TELL_PARTY: self.chat.tell_party,
            Verb.WHISPER: self.chat.whisper,
            Verb.IGNORE: self.chat.ignore,
            Verb.REPORT: self.chat.report,
            Verb.INVITE: self._parties.invite,
            Verb.JOIN_PARTY: self._parties.join,
            Verb.LEAVE_PARTY: self._parties.leave,
            Verb.LEADERBOARD: self._parties.show_leaders,
        }

    # Coming and going

    def wake(self, account: int, *, is_new: bool) -> None:
        if self.table.mech(account):
            self.table.core.wake(account)
            if is_new:
                self._newcomers.add(account)

    def greet(self, account: int) -> None:
        """Tell a new attachment what its snapshot does not. The last word of any of it may have been lost."""
        if mech := self.table.mech(account):
            progress = self.table.progress(mech)
            self.table.catch_up(account)
            self._quests.greet(mech, progress)
            if account not in self._newcomers:
                self.table.tell(account, Ignored(progress.ignored))
                self._parties.greet(mech)
        self._newcomers.discard(account)

    def part_with(self, account: int) -> None:
        self._talk.end(account)
        self._trades.end(account)

    def log_out(self, account: int) -> None:
        self._newcomers.discard(account)
        self.table.score(account)
        self.table.travel.log_out(account)

    # The tick

    def play(self) -> None:
        self._tidy_up()
        while calls := self.table.core.play():
            for call in calls:
                self._take_call(*call)
                self._tidy_up()

    def read_letter(self, account: int, letter: Letter) -> None:
        table = self.table
        if (mech := table.mech(account)) is None:
            if account and letter.hops < MAX_HOPS:
                table.mail(account, letter)
            elif letter.is_kept:
                raise ValueError("the letter's player is nowhere to be found")
            return
        self._reward(mech, letter.xp, letter.unit, letter.unit_xp, letter.enemy)
        if letter.lost_unit:
            table.dealings.forget_unit(account, letter.lost_unit)
        if letter.notice:
            self.chat.deliver(mech, letter.notice)
        if letter.party_changed:
            self._parties.refresh(account)
        if letter.mute:
            moderation.set_mute(table, mech, letter.mute)
        if letter.gift:
            moderation.give(table, mech, letter.gift)
        if letter.logs_out:
            self.log_out(account)

    def _reward(self, mech: Figure, xp: int, unit: int, unit_xp: int, enemy: str | None) -> None:
        if xp or unit_xp:
            self.table.dealings.award(mech.account, xp, unit, unit_xp)
            self.table.score(mech.account)
        if enemy:
            self._quests.note(mech, "defeat", enemy)

    def _tidy_up(self) -> None:
        while self.table.afterwards:
            self.table.afterwards.popleft()()

    def _take_call(
        self, kind: str, account: int, subject: int, amount: int, unit_xp: int, enemy: str | None
    ) -> None:
        if not account:
            return
        mech = self.table.mech(account)
        if kind == "earned" and mech:
            self._reward(mech, amount, subject, unit_xp, enemy)
        elif kind == "earned":
            self.read_letter(account, Letter(xp=amount, unit=subject, unit_xp=unit_xp, enemy=enemy))
        elif kind == "lost_unit":
            self.read_letter(account, Letter(lost_unit=subject))
        elif mech is None:
            return
        elif kind == "asked":
            self._answer(mech)
        elif kind == "bumped":
            self._bump(mech, subject, amount)
        elif kind == "homing":
            self.table.travel.send_to(account, *self.table.land.nearest_village(mech.x, mech.y))
        else:
            self._quests.note(mech, "collect" if kind == "collected" else Verb(subject).name.lower())

    def _answer(self, mech: Figure) -> None:
        if (question := self.table.dealings.question(mech.account)) is None:
            return
        verb, arguments, text = question
        outcome: int = Outcome.DONE
        try:
            if not self._allowances.take(mech.account, rate_of(verb), self.table.elapsed_ms):
                raise Refusal(Outcome.TOO_OFTEN)
            self._rules[verb](mech, *arguments, *[text] * SHAPES[Verb(verb)][1])
        except Refusal as refusal:
            outcome = refusal.outcome
        self.table.dealings.answer(mech.account, outcome)

    def _bump(self, mech: Figure, trigger_id: int, direction: int) -> None:
        table = self.table
        if (trigger := table.figure(trigger_id)) is None or trigger.trigger is None:
            return
        kind = table.content.triggers[trigger.trigger]
        match kind.effect:
            case "person":
                self._talk.talk(mech, trigger)
            case "shop":
                self._shops.enter(mech, trigger)
            case "teleporter":
                self._talk.touch_teleporter(mech, trigger)
            case "chest":
                locks.open_chest(table, self._quests, mech, trigger, kind)
            case "gate":
                locks.try_gate(table, mech, trigger, kind, direction)
            case "door":
                table.inform(mech.account, table.fill_in(kind.text or f"The {kind.name} is shut.", mech))
            case _:
                self._talk.say(mech, trigger, kind.text or kind.name)

    def _inspect(self, mech: Figure, unit_id: int) -> None:
        if (stats := self.table.dealings.inspect(mech.account, unit_id)) is None:
            raise Refusal(Outcome.NO_SUCH_THING)
        stats["thing"] = thing_of(stats["thing"])
        stats["forecasts"] = [Forecast(*each) for each in stats["forecasts"]]
        self.table.tell(mech.account, Inspection(**stats))
