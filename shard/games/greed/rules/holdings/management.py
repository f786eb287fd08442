"""The commands by which a holder, their party and their clan look after a holding that they stand in."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from core_ext.greed.holding_api import HoldingApi
from core_ext.greed.results import EntityInfo, GarrisonUnit, Relation
from core_ext.greed.script_api import ScriptApi
from protocol.greed import Outcome, Verb, unpack_place
from protocol.greed.limits import HOLDING_RADIUS, MAX_CARRIED, MAX_CREDITS
from shard.games.greed.rules.commands import command
from shard.games.greed.rules.holdings.economy import Economy
from shard.games.greed.rules.holdings.flags import Flags
from shard.games.greed.rules.holdings.holding import Holding
from shard.games.greed.rules.holdings.reports import Reports
from shard.games.greed.rules.holdings.tenure import Member
from shard.games.greed.rules.holdings.views import Views
from shard.games.greed.rules.quests import Quests
from shard.games.greed.rules.services import Outbox, Refusal
from shard.games.greed.rules.text import read_text


@dataclass
class Management:
    _api: ScriptApi
    _core: HoldingApi
    _outbox: Outbox
    _quests: Quests
    _economy: Economy
    _reports: Reports
    _flags: Flags
    _views: Views

    def _flag_near(self, mech: EntityInfo, flag_id: int) -> EntityInfo:
        if (flag := self._flags.get(flag_id)) is None:
            raise Refusal(Outcome.NO_SUCH_THING)
        if max(abs(flag.x - mech.x), abs(flag.y - mech.y)) > HOLDING_RADIUS:
            raise Refusal(Outcome.TOO_FAR)
        return flag

    @contextmanager
    def _managing(
        self, mech: EntityInfo, flag_id: int, relation: Relation, *, in_raid: bool = False
    ) -> Iterator[Holding]:
        """A raid is a puzzle that stays as the raider found it, so little is allowed during one."""
        if (holding := self._flags.open(self._flag_near(mech, flag_id))) is None:
            raise Refusal(Outcome.NOT_YOURS)
        try:
            if self._core.relation(flag_id, mech.account) < relation:
                raise Refusal(Outcome.NOT_YOURS)
            if holding.tenure.raid_until_s and not in_raid:
                raise Refusal(Outcome.UNDER_ATTACK)
            self._flags.look_after(holding)
            yield holding
        except Refusal:
            self._flags.save(holding)
            raise
        self._views.answer(mech.account, holding)

    @command(Verb.HOLDING)
    def show(self, mech: EntityInfo, flag_id: int) -> None:
        flag = self._flag_near(mech, flag_id)
        if (holding := self._flags.open(flag)) is None:
            self._outbox.notify(mech.account, self._views.of_wild(flag))
        else:
            self._views.answer(mech.account, holding)

    # The garrison

    @command(Verb.STATION)
    def station(self, mech: EntityInfo, flag_id: int, unit_id: int, post: int) -> None:
        with self._managing(mech, flag_id, Relation.PARTY) as holding:
            if (member := holding.tenure.member(unit_id)) is not None:
                self._check_control(mech, holding, member)
                self._check_post(holding, holding.units[unit_id], member, post)
            else:
                member = self._enlist(mech, holding, unit_id, post)
            member.post = post
            self._core.post(flag_id, unit_id, post)
            self._quests.credit(mech.account, "station", "flag")

    def _enlist(self, mech: EntityInfo, holding: Holding, unit_id: int, post: int) -> Member:
        if (recruit := self._core.recruit(holding.flag, mech.account, unit_id, holding.max_level)) is None:
            raise Refusal(Outcome.NO_SUCH_THING)
        unit, level = recruit
        member = Member(id=unit_id, lender=mech.account, level=level)
        self._check_post(holding, unit, member, post)
        if holding.worth + unit.price > holding.budget:
            raise Refusal(Outcome.OVER_BUDGET)
        self._core.take_in(holding.flag, mech.account, unit_id, holding.max_level)
        holding.tenure.garrison.append(member)
        return member

    def _check_control(self, mech: EntityInfo, holding: Holding, member: Member) -> None:
        if mech.account not in (member.lender, holding.tenure.account):
            raise Refusal(Outcome.NOT_YOURS)

    def _check_post(self, holding: Holding, unit: GarrisonUnit, member: Member, post: int) -> None:
        others = [each for each in holding.tenure.garrison if each is not member]
        limit = holding.max_posted if post else holding.max_reserve
        if sum(bool(each.post) == bool(post) for each in others) >= limit:
            raise Refusal(Outcome.GARRISON_FULL)
        x, y = unpack_place(post) if post else (holding.site.x, holding.site.y)
        if post and (x, y) not in self._core.tiles(holding.flag):
            raise Refusal(Outcome.OUTSIDE_HOLDING)
        if not (post or unit.is_defender):
            raise Refusal(Outcome.BAD_TARGET)
        is_taken = self._core.blocker_id(x, y) not in (0, member.id) or any(e.post == post for e in others)
        if (post and is_taken) or not self._core.can_stand(unit.thing["base"], x, y):
            raise Refusal(Outcome.NO_FOOTING)
        walls = [each.post for each in others if holding.units[each.id].is_wall]
        if unit.is_wall and not self._core.leaves_open(holding.flag, [*walls, post]):
            raise Refusal(Outcome.IN_THE_WAY)

    @command(Verb.RELIEVE)
    def relieve(self, mech: EntityInfo, flag_id: int, unit_id: int) -> None:
        with self._managing(mech, flag_id, Relation.PARTY) as holding:
            if (member := holding.tenure.member(unit_id)) is None:
                raise Refusal(Outcome.NO_SUCH_THING)
            self._check_control(mech, holding, member)
            if member.lender == mech.account:
                self._check_room(mech, 1, 0)
                self._core.hand_over(flag_id, mech.account, {unit_id: member.level}, 0)
            else:
                self._reports.send_back(holding, member.lender, unit_id, member.level)
            holding.tenure.garrison.remove(member)

    # The store and its costs

    @command(Verb.COLLECT_STORE)
    def collect(self, mech: EntityInfo, flag_id: int) -> None:
        with self._managing(mech, flag_id, Relation.CLAN) as holding:
            credits = self._economy.store_credits(holding)
            if not (credits or holding.store_units):
                raise Refusal(Outcome.NO_EFFECT)
            self._check_room(mech, len(holding.store_units), credits)
            taken = self._reports.empty_store(holding, mech.account, credits)
            self._outbox.inform(mech.account, f"From the store: {taken}.")

    def _check_room(self, mech: EntityInfo, things: int, credits: int) -> None:
        if things and self._core.count_carried(mech.account) + things > MAX_CARRIED:
            raise Refusal(Outcome.HOLD_FULL)
        if mech.credits + credits > MAX_CREDITS:
            raise Refusal(Outcome.PURSE_FULL)

    @command(Verb.IMPROVE)
    def improve(self, mech: EntityInfo, flag_id: int, raw: bytes) -> None:
        key = read_text(raw)
        with self._managing(mech, flag_id, Relation.PARTY) as holding:
            if key not in holding.settings.improvements:
                raise Refusal(Outcome.NO_SUCH_THING)
            if (price := holding.next_price(key)) is None:
                raise Refusal(Outcome.FULLY_IMPROVED)
            self._charge(mech, price)
            holding.tenure.tiers[key] = holding.tier_of(key) + 1

    @command(Verb.PAY_UPKEEP)
    def pay_upkeep(self, mech: EntityInfo, flag_id: int, days: int) -> None:
        """Nothing is taken for the time after it would have gone wild."""
        with self._managing(mech, flag_id, Relation.PARTY, in_raid=True) as holding:
            if not days:
                raise Refusal(Outcome.BAD_AMOUNT)
            unpaid_days = (holding.tenure.wild_s - holding.paid_until_s) / holding.settings.day_s
            if (price := round(min(days, unpaid_days) * holding.upkeep_per_day)) <= 0:
                raise Refusal(Outcome.NO_EFFECT)
            self._charge(mech, price)
            holding.tenure.upkeep_left += price

    def _charge(self, mech: EntityInfo, price: int) -> None:
        if not self._api.charge(mech.account, price):
            raise Refusal(Outcome.TOO_DEAR)
