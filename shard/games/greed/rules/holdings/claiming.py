"""A move into a flag: it claims a wild site, loots and takes a beaten holding, or opens a friend's."""

from dataclasses import dataclass, replace

from core_ext.greed.holding_api import HoldingApi
from core_ext.greed.results import EntityInfo, Relation
from protocol.greed.limits import MAX_CREDITS
from protocol.greed.notices import Banner
from shard.games.greed.rules.holdings.economy import Economy
from shard.games.greed.rules.holdings.estates import Estates
from shard.games.greed.rules.holdings.flags import Flags
from shard.games.greed.rules.holdings.holding import Holding
from shard.games.greed.rules.holdings.reports import Reports
from shard.games.greed.rules.holdings.views import Views
from shard.games.greed.rules.holdings.visitors import Visitors
from shard.games.greed.rules.quests import Quests
from shard.games.greed.rules.services import Clock, Outbox


def _still(count: int, noun: str) -> str:
    return f"1 {noun} still stands" if count == 1 else f"{count} {noun}s still stand"


@dataclass
class Claiming:
    _core: HoldingApi
    _outbox: Outbox
    _clock: Clock
    _quests: Quests
    _economy: Economy
    _reports: Reports
    _flags: Flags
    _views: Views
    _visitors: Visitors
    _estates: Estates

    def bump(self, mech: EntityInfo, flag_id: int) -> None:
        if (flag := self._flags.get(flag_id)) is None:
            return
        if (holding := self._flags.open(flag)) is None:
            self._bump_wild(mech, flag)
            return
        relation = self._core.relation(flag_id, mech.account)
        if relation >= Relation.PARTY:
            self._flags.look_after(holding)
            self._quests.credit(mech.account, "claim", "flag")
        elif relation == Relation.STRANGER:
            minutes = -((self._clock.unix_s - holding.tenure.safe_until_s) // 60)
            text = f"{holding.tenure.name} has only just taken this. It can be raided in {minutes} min."
            self._outbox.inform(mech.account, text)
        elif self._is_beaten(mech, holding):
            self._loot(mech, holding)
            if self._estates.has_room(mech):
                self._capture(mech, flag, holding)
                return
        self._views.answer(mech.account, holding, is_bumped=True)

    def _bump_wild(self, mech: EntityInfo, flag: EntityInfo) -> None:
        notice = self._views.of_wild(flag)
        if notice.defenders:
            self._outbox.inform(
                mech.account, f"You cannot claim it yet: {_still(notice.defenders, 'guard')}."
            )
        elif self._estates.has_room(mech):
            self._claim(mech, flag, {})
            return
        self._outbox.notify(mech.account, replace(notice, is_bumped=True))

    def _is_beaten(self, mech: EntityInfo, holding: Holding) -> bool:
        if defenders := self._core.count_defenders(holding.flag):
            text = f"You cannot take it yet: {_still(defenders + holding.in_reserve, 'defender')}."
        elif holding.in_reserve and self._core.challenge(holding.flag, mech.account):
            text = "Its reserve comes out against you!"
        else:
            return True
        self._outbox.inform(mech.account, text)
        return False

    def _loot(self, mech: EntityInfo, holding: Holding) -> None:
        credits = min(self._economy.store_credits(holding), MAX_CREDITS - mech.credits)
        if credits or holding.store_units:
            log = self._flags.log_raider(holding, mech.name)
            log.lost_credits += credits
            log.lost_units += len(holding.store_units)
            loot = self._reports.empty_store(holding, mech.account, credits)
            self._outbox.inform(mech.account, f"You loot the store: {loot}.")

    def _capture(self, mech: EntityInfo, flag: EntityInfo, holding: Holding) -> None:
        self._flags.log_raider(holding, mech.name)
        self._flags.end(holding, "captured", _lost_at_capture(holding))
        self._claim(mech, flag, {key: tier - 1 for key, tier in holding.tenure.tiers.items() if tier > 1})

    def _claim(self, mech: EntityInfo, flag: EntityInfo, tiers: dict[str, int]) -> None:
        holding = self._flags.begin(flag, mech, tiers)
        self._estates.add(mech, holding)
        self._visitors.review_soon(flag.id)
        text = f"You hold {self._reports.title_of(holding.site)}. Leave a garrison, or anyone can take it."
        self._outbox.notify(mech.account, Banner("holding", f"{holding.site.name} taken", text))
        self._outbox.inform(mech.account, text)
        self._quests.credit(mech.account, "claim", "flag")
        self._views.answer(mech.account, holding, is_bumped=True)


def _lost_at_capture(holding: Holding) -> list[int]:
    """Each lender gets their share of the fallen back, spread evenly from the dearest down."""
    fallen: dict[int, list[int]] = {}
    for member in sorted(holding.tenure.garrison, key=lambda member: -holding.units[member.id].price):
        if member.is_fallen:
            fallen.setdefault(member.lender, []).append(member.id)
    percent = holding.settings.returned_percent
    return [
        unit_id
        for units in fallen.values()
        for rank, unit_id in enumerate(units)
        if rank * percent % 100 >= percent
    ]
