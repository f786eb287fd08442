"""What real time does to a holding: it yields and mends for as long as its upkeep is paid."""

from dataclasses import dataclass

from core_ext.greed.holding_api import HoldingApi
from core_ext.greed.script_api import ScriptApi
from protocol.greed import Kind
from protocol.greed.limits import MAX_CREDITS
from shard.games.greed.content.blueprints import Blueprint
from shard.games.greed.limits import MAX_STORE_UNITS
from shard.games.greed.rules.holdings.holding import Holding
from shard.games.greed.rules.services import Entities

MENDED_PERCENT = 25


@dataclass
class Economy:
    _api: ScriptApi
    _core: HoldingApi
    _entities: Entities

    def store_credits(self, holding: Holding) -> int:
        flag = self._entities.get(holding.flag)
        return flag.credits if flag else 0

    def work_out(self, holding: Holding, now_s: int) -> None:
        """The result is the same however often this is called. A clock that is set back earns nothing."""
        tenure, day_s = holding.tenure, holding.settings.day_s
        now_s = max(now_s, tenure.worked_out_s)
        paid_s = min(now_s, holding.paid_until_s)
        self._fill_store(holding, max(0, paid_s - max(tenure.worked_out_s, tenure.safe_until_s)) / day_s)
        if tenure.mended_s is not None and not tenure.raid_until_s:
            mends = max(0, paid_s - tenure.mended_s) // holding.mending_s
            tenure.mended_s += mends * holding.mending_s + now_s - max(paid_s, min(now_s, tenure.mended_s))
            self._mend(holding, mends)
        days = (now_s - tenure.worked_out_s) / day_s
        tenure.upkeep_left = max(0, tenure.upkeep_left - days * holding.upkeep_per_day)
        tenure.worked_out_s = now_s

    def _fill_store(self, holding: Holding, days: float) -> None:
        tenure, designs = holding.tenure, holding.yields.units
        credits, tenure.credits_begun = divmod(tenure.credits_begun + days * holding.credits_per_day, 1)
        units, tenure.units_begun = divmod(tenure.units_begun + days * holding.units_per_day, 1)
        credit_room = min(holding.store_room(holding.credits_per_day), MAX_CREDITS)
        unit_room = min(holding.store_room(holding.units_per_day), MAX_STORE_UNITS)
        credits = max(0, min(int(credits), credit_room - self.store_credits(holding)))
        built = list[Blueprint]()
        for _ in range(min(int(units), unit_room - len(holding.store_units))):
            design = designs[tenure.units_built % len(designs)]
            built.append((0, {"kind": Kind.UNIT, "level": holding.site.level, **design.model_dump()}))
            tenure.units_built += 1
        tenure.earned_credits += credits
        self._api.grant(holding.flag, built, credits)

    def _mend(self, holding: Holding, mends: int) -> None:
        rebuilds = mends
        for member in holding.tenure.garrison if mends else ():
            if member.is_fallen and rebuilds:
                rebuilds, member.is_fallen = rebuilds - 1, False
                self._core.mend(holding.flag, member.id, 100)
            elif not holding.units[member.id].is_fallen:
                self._core.mend(holding.flag, member.id, min(100, mends * MENDED_PERCENT))
            self._core.post(holding.flag, member.id, member.post)
