"""Trades between players. Nothing leaves a hold until both agree, so one that is cut off costs nothing."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

from core_ext.greed.results import EntityInfo
from core_ext.greed.script_api import ScriptApi
from protocol.greed import Outcome, Verb
from protocol.greed.limits import MAX_OFFERED
from protocol.greed.notices import Offer, Trade, encode_notice
from shard.games.greed.limits import MAX_TRADE_DISTANCE, SOCIAL_RATE
from shard.games.greed.rules.commands import command
from shard.games.greed.rules.services import Entities, Outbox, ProgressStore, Refusal, WorkMeter
from shard.games.greed.rules.things import Tree, size_of, trees_of
from shard.undo import UndoDict, UndoLog

State = Literal["asking", "asked", "open", "done", "cancelled"]
_NO_OFFER = Offer([], 0, False)


@dataclass
class Side:
    mech: EntityInfo
    things: dict[int, Tree] = field(default_factory=dict)
    """As the partner was last shown them."""
    credits: int = 0
    confirmed: bool = False

    def offer(self) -> dict[str, object]:
        """An `Offer` as it is sent."""
        return {"things": list(self.things.values()), "credits": self.credits, "confirmed": self.confirmed}


@dataclass
class Deal:
    asker: Side
    asked: Side
    is_open: bool = False
    revision: int = 0

    def sides(self, account: int) -> tuple[Side, Side]:
        """This player's, and then the other's."""
        return (self.asker, self.asked) if self.asker.mech.account == account else (self.asked, self.asker)


def _in_one_village(first: EntityInfo, second: EntityInfo | None) -> bool:
    if second is None or not (first.is_safe and second.is_safe):
        return False
    return max(abs(first.x - second.x), abs(first.y - second.y)) <= MAX_TRADE_DISTANCE


@dataclass
class Trades:
    _api: ScriptApi
    _undo: UndoLog
    _entities: Entities
    _progress: ProgressStore
    _outbox: Outbox
    _work: WorkMeter

    def __post_init__(self) -> None:
        # Until it is open, a deal is listed under its asker alone.
        self._deals: UndoDict[int, Deal] = UndoDict(self._undo)

    @command(Verb.TRADE, SOCIAL_RATE)
    def request(self, mech: EntityInfo, partner_id: int) -> None:
        partner = self._entities.get(partner_id)
        if partner is not None and partner.account in (0, mech.account):
            raise Refusal(Outcome.BAD_TARGET)
        if partner is None or not _in_one_village(mech, partner):
            raise Refusal(Outcome.NOT_IN_VILLAGE)
        theirs = self._deals.get(partner.account)
        if (theirs and theirs.is_open) or self._progress.ignores(partner.account, mech.name):
            raise Refusal(Outcome.BUSY)
        self.end(mech.account)
        is_accepting = theirs is not None and theirs.asked.mech.id == mech.id
        deal = theirs if theirs and is_accepting else Deal(Side(mech), Side(partner))
        self._undo.keep(deal)
        deal.is_open = is_accepting
        self._deals[mech.account] = deal
        self._show(deal)

    @command(Verb.OFFER)
    def offer(self, mech: EntityInfo, thing_id: int, is_offered: int) -> None:
        deal, mine, _ = self._open_deal(mech)
        thing = self._carried(mine, [thing_id]).get(thing_id)
        if is_offered > 1:
            raise Refusal(Outcome.BAD_AMOUNT)
        if not is_offered and thing_id in mine.things:
            del mine.things[thing_id]
        elif not is_offered or thing is None or thing_id in mine.things:
            raise Refusal(Outcome.NO_SUCH_THING)
        elif len(mine.things) >= MAX_OFFERED:
            raise Refusal(Outcome.LIST_FULL)
        else:
            mine.things[thing_id] = thing
        self._revise(deal)

    @command(Verb.OFFER_CREDITS)
    def offer_credits(self, mech: EntityInfo, credits: int) -> None:
        deal, mine, _ = self._open_deal(mech)
        if credits > mech.credits or not (credits or mine.credits):
            raise Refusal(Outcome.BAD_AMOUNT)
        mine.credits = credits
        self._revise(deal)

    @command(Verb.CONFIRM_TRADE)
    def confirm(self, mech: EntityInfo, revision: int) -> None:
        deal, mine, theirs = self._open_deal(mech)
        # Both are looked at, so that nobody can take a turret off a unit after showing it.
        if any([self._has_changed(side) for side in (mine, theirs)]):  # noqa: C419
            self._revise(deal)
        if revision != deal.revision:
            raise Refusal(Outcome.OFFER_CHANGED)
        if not theirs.confirmed:
            if not mine.confirmed:
                mine.confirmed = True
                self._show(deal)
            return
        gives, gets = ((list(side.things), side.credits) for side in (mine, theirs))
        if (outcome := self._api.exchange(mech.account, theirs.mech.account, gives, gets)) != Outcome.DONE:
            raise Refusal(outcome)
        mine.confirmed = True
        self.end(mech.account, "done")

    @command(Verb.CANCEL_TRADE)
    def cancel(self, mech: EntityInfo) -> None:
        askers = [account for account, deal in self._deals.items() if deal.asked.mech.id == mech.id]
        if not askers and mech.account not in self._deals:
            raise Refusal(Outcome.NOT_OPEN)
        for account in (mech.account, *askers):
            self.end(account)

    def end(self, account: int, state: State = "cancelled") -> None:
        if deal := self._deals.get(account):
            self.drop(account)
            self._show(deal, state)

    def drop(self, account: int) -> None:
        """End a deal without a notice."""
        if (deal := self._deals.pop(account, None)) and deal.is_open:
            del self._deals[deal.sides(account)[1].mech.account]

    def _open_deal(self, mech: EntityInfo) -> tuple[Deal, Side, Side]:
        deal = self._deals.get(mech.account)
        if deal is None or not deal.is_open:
            raise Refusal(Outcome.NOT_OPEN)
        mine, theirs = deal.sides(mech.account)
        self._undo.keep(deal, mine, theirs)
        if not _in_one_village(mech, self._entities.mech(theirs.mech.account)):
            self.end(mech.account)
            raise Refusal(Outcome.NOT_IN_VILLAGE)
        return deal, mine, theirs

    def _carried(self, side: Side, ids: Collection[int]) -> dict[int, Tree]:
        trees = trees_of(self._api, side.mech.id, ids)
        self._work.units += size_of(trees.values())
        return trees

    def _has_changed(self, side: Side) -> bool:
        """Bring an offer up to date with its player's hold and purse."""
        carried, shown = self._carried(side, side.things), side.offer()
        side.things = {thing_id: carried[thing_id] for thing_id in side.things if thing_id in carried}
        if mech := self._entities.get(side.mech.id):
            side.credits = min(side.credits, mech.credits)
        return side.offer() != shown

    def _revise(self, deal: Deal) -> None:
        deal.revision += 1
        deal.asker.confirmed = deal.asked.confirmed = False
        self._show(deal)

    def _show(self, deal: Deal, state: State | None = None) -> None:
        views: list[tuple[Side, Side, State]] = [
            (deal.asker, deal.asked, "asking"),
            (deal.asked, deal.asker, "asked"),
        ]
        for mine, theirs, waiting in views:
            other = self._deals.get(mine.mech.account, deal)
            if other is deal or not other.is_open:
                shown = state or ("open" if deal.is_open else waiting)
                notice = Trade(shown, theirs.mech.id, theirs.mech.name, deal.revision, _NO_OFFER, _NO_OFFER)
                encoded = encode_notice(notice, mine=mine.offer(), theirs=theirs.offer())
                self._outbox.notify(mine.mech.account, encoded)
