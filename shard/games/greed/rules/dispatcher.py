"""Plays a tick together with the core: whenever the core calls, the right rule answers, and play goes on."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, assert_never

from core_ext.greed.core import COMMAND_ACTIVITY
from protocol.greed import REASONS, SHAPES, Kind, Outcome, Verb
from protocol.greed.notices import Forecast, Ignored, Inspection
from shard.containment import Activity, Failed, detail_of
from shard.games.greed.messages import PlayerMessage
from shard.games.greed.rules import locks, moderation
from shard.games.greed.rules.chat import Chats
from shard.games.greed.rules.context import EntitySnapshot, Refusal, RuleContext
from shard.games.greed.rules.conversations import Conversations
from shard.games.greed.rules.parties import Parties
from shard.games.greed.rules.quests import Quests
from shard.games.greed.rules.rates import rate_of
from shard.games.greed.rules.shops import Shops
from shard.games.greed.rules.things import thing_of
from shard.games.greed.rules.trades import Trades
from shard.games.greed.work import RULE_WORK
from shard.grid.zone_ids import zone_at
from shard.rate_limits import RateLimiter
from store.world.commits import Message

if TYPE_CHECKING:
    from core_ext.greed.core import _CallKind as CallKind

# A letter queues behind its player's own arrival, so only a mech that is lost could outrun it this often.
MAX_HOPS = 100
COMMAND_KINDS = {verb.value: COMMAND_ACTIVITY.format(verb.name) for verb in Verb}
APOLOGY = f"That did not work: {REASONS[Outcome.FAILED]}."


class RuleDispatcher:
    def __init__(self, table: RuleContext) -> None:
        self.table = table
        self._quests = quests = Quests(table)
        self._talk = Conversations(table, quests)
        self._shops = Shops(table, quests)
        self._trades = Trades(table)
        self._parties = Parties(table)
        self.chat = Chats(table)
        self._allowances = RateLimiter()
        # Until their first attachment they know nobody, which spares the store a question for each.
        self._newcomers: set[int] = set()
        self.rules: dict[int, Callable[..., None]] = {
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
        if self.table.dealings.mech_id(account):
            self.table.attempt(Activity("waking of account", account), self.table.core.wake, account)
            if is_new:
                self._newcomers.add(account)

    def greet(self, account: int) -> None:
        """Tell a new attachment what its snapshot does not. The last word of any of it may have been lost."""
        table = self.table
        table.work = RULE_WORK
        table.attempt(Activity("catching up of account", account), table.catch_up, account)
        table.attempt(Activity("greeting of account", account), self._greet, account)
        table.throttle.charge(account, table.work)
        self._newcomers.discard(account)

    def _greet(self, account: int) -> None:
        if mech := self.table.mech(account):
            progress = self.table.progress(mech)
            self._quests.greet(mech, progress)
            if account not in self._newcomers:
                self.table.tell(account, Ignored(progress.ignored))
                self._parties.greet(mech)

    def part_with(self, account: int) -> None:
        self.table.attempt(Activity("end of the dialogue of account", account), self._talk.end, account)
        if not self.table.attempt(
            Activity("end of the trade of account", account), self._trades.end, account
        ):
            self.table.attempt(
                Activity("dropping the trade of account", account), self._trades.forget, account
            )

    def log_out(self, account: int) -> bool:
        """False if the mech must stay for now."""
        table = self.table
        return table.attempt(Activity("logout of account", account), self._log_out, account) or table.attempt(
            Activity("plain logout of account", account),
            table.travel.log_out,
            account,
        )

    def _log_out(self, account: int) -> None:
        self._newcomers.discard(account)
        self.table.score(account)
        if self.table.core.position_of(account) is not None:
            self.table.core.park_army(account)
        self.table.travel.log_out(account)

    def revive(self, account: int) -> bool:
        """False if it must stay a wreck for now."""
        table, revive = self.table, self._revive
        return table.attempt(Activity("revival of account", account), revive, account) or table.attempt(
            Activity("plain revival of account", account), partial(revive, at_start=True), account
        )

    def _revive(self, account: int, *, at_start: bool = False) -> None:
        table = self.table
        if (position := table.core.position_of(account)) is not None:
            x, y = table.land.start_for(account) if at_start else table.land.nearest_village(*position)
            table.core.repair(account)
            table.travel.respawn(account, x, y)

    # The tick

    def play(self) -> None:
        table = self.table
        self._tidy_up()
        while calls := table.core.play():
            for call in calls:
                kind, account = call[:2]
                # A kill is the fight's doing, and must not slow the fight.
                is_charged = kind not in ("earned", "lost_unit")
                table.work = RULE_WORK
                activity = Activity("call for account", account or "none")
                is_taken = table.guard.attempt(activity, partial(self._take_call, *call))
                # Each rule has a savepoint of its own, so this is only for a fault between them.
                if not is_taken and kind == "asked" and table.dealings.question(account):
                    table.dealings.answer(account, Outcome.FAILED)
                self._tidy_up()
                if is_charged:
                    table.throttle.charge(account, table.work)

    def read_letter(self, account: int, letter: PlayerMessage) -> None:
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
        if letter.returned_item:
            name = table.content.items[letter.returned_item].name
            table.dealings.grant(mech.id, [(0, {"kind": Kind.ITEM, "item": letter.returned_item})])
            table.inform(account, f"Your {name} missed its target, and you have it back.")
        if letter.logs_out:
            self._log_out(account)

    def _reward(self, mech: EntitySnapshot, xp: int, unit: int, unit_xp: int, enemy: str | None) -> None:
        if xp or unit_xp:
            self.table.dealings.award(mech.account, xp, unit, unit_xp)
            self.table.score(mech.account)
        if enemy:
            self._quests.note(mech, "defeat", enemy)

    def _tidy_up(self) -> None:
        while self.table.afterwards:
            self._attempt_or_apologise(*self.table.afterwards.popleft())

    def _attempt_or_apologise(self, activity: Activity, rule: Callable[[], None]) -> None:
        table, account = self.table, activity.subject
        if not table.attempt(activity, rule) and isinstance(account, int):
            table.attempt(Activity("apology to account", account), table.inform, account, APOLOGY)

    def _take_call(
        self, kind: "CallKind", account: int, subject: int, amount: int, unit_xp: int, enemy: str | None
    ) -> None:
        if not account:
            return
        match kind:
            case "asked":
                self._answer(account)
            case "earned":
                self._credit(account, amount, subject, unit_xp, enemy, 0)
            case "lost_unit":
                self._credit(account, 0, 0, 0, None, subject)
            case "bumped":
                activity = Activity("trigger bumped by account", account, subject)
                self._play_for(account, activity, lambda mech: self._bump(mech, subject, amount))
            case "homing":
                self._play_for(account, Activity("homing of account", account), self._send_home)
            case "did" | "collected":
                deed = "collect" if kind == "collected" else Verb(subject).name.lower()
                activity = Activity(f"quest credit to {deed} for account", account)
                self._play_for(account, activity, lambda mech: self._quests.note(mech, deed))
            case _:
                assert_never(kind)

    def _play_for(self, account: int, activity: Activity, rule: Callable[[EntitySnapshot], None]) -> None:
        def play() -> None:
            if mech := self.table.mech(account):
                rule(mech)

        self._attempt_or_apologise(activity, play)

    def _send_home(self, mech: EntitySnapshot) -> None:
        self.table.travel.send_to(mech.account, *self.table.land.nearest_village(mech.x, mech.y))

    def _credit(self, account: int, xp: int, unit: int, unit_xp: int, enemy: str | None, lost: int) -> None:
        """The fight has happened whatever the rules make of it, so what fails is set aside as a letter."""
        table = self.table

        def letter() -> PlayerMessage:
            return PlayerMessage(xp=xp, unit=unit, unit_xp=unit_xp, enemy=enemy, lost_unit=lost)

        def credit() -> None:
            if not lost and (mech := table.mech(account)):
                self._reward(mech, xp, unit, unit_xp, enemy)
            else:
                self.read_letter(account, letter())

        detail = detail_of(enemy.encode()) if enemy else 0
        try:
            table.guard.run(Activity("kill credit for account", account, detail), credit, table.undo)
        except Failed as failure:
            zone = zone_at(*table.core.position_of(account) or (0, 0))
            table.output.quarantine_message(
                zone, Message(account, letter().encode()), str(failure), is_intact=True
            )

    def _answer(self, account: int) -> None:
        table = self.table
        if (question := table.dealings.question(account)) is None:
            return
        verb, arguments, text = question
        activity = Activity(COMMAND_KINDS[verb], account, detail_of(bytes(str(arguments), "ascii") + text))
        try:
            outcome = table.guard.run(activity, partial(self._obey, account, *question), table.undo)
        except Failed:
            outcome = Outcome.FAILED
        table.dealings.answer(account, outcome)

    def _obey(self, account: int, verb: int, arguments: list[int], text: bytes) -> int:
        try:
            if not self._allowances.take(account, rate_of(verb), self.table.elapsed_ms):
                raise Refusal(Outcome.TOO_OFTEN)
            self.rules[verb](self.table.mech(account), *arguments, *[text] * SHAPES[Verb(verb)][1])
        except Refusal as refusal:
            return refusal.outcome
        return Outcome.DONE

    def _bump(self, mech: EntitySnapshot, trigger_id: int, direction: int) -> None:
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
            case "sign":
                self._talk.say(mech, trigger, kind.text or kind.name)
            case "repair" | "switch":
                raise LookupError(f"the core plays the effect {kind.effect}")
            case _:
                assert_never(kind.effect)

    def _inspect(self, mech: EntitySnapshot, unit_id: int) -> None:
        if (stats := self.table.dealings.inspect(mech.account, unit_id)) is None:
            raise Refusal(Outcome.NO_SUCH_THING)
        stats["thing"] = thing_of(stats["thing"])
        stats["forecasts"] = [Forecast(*each) for each in stats["forecasts"]]
        self.table.tell(mech.account, Inspection(**stats))
