"""A held site as a rule sees it, with all that follows from its level, garrison and improvements."""

from collections.abc import Callable
from dataclasses import dataclass

from core_ext.greed.results import GarrisonUnit
from shard.games.greed.content.schema.holdings import Holdings, Improvement, Yield
from shard.games.greed.rules.holdings.tenure import Tenure
from shard.games.greed.worldgen.land import HoldingSite


@dataclass
class Holding:
    settings: Holdings
    flag: int
    site: HoldingSite
    tenure: Tenure
    units: dict[int, GarrisonUnit]
    """The garrison and the store."""

    def _added(self, effect: Callable[[Improvement], int]) -> int:
        improvements = self.settings.improvements
        return sum(effect(row) * self.tier_of(key) for key, row in improvements.items())

    def _improved(self, amount: int, percent: Callable[[Improvement], int]) -> int:
        return amount * (100 + self._added(percent)) // 100

    # Improvements

    def tier_of(self, key: str) -> int:
        return min(self.tenure.tiers.get(key, 0), self.settings.improvements[key].tiers)

    def _price_of_tier(self, key: str, tier: int) -> int:
        first = self.settings.improvements[key].price_per_level * self.site.level
        return round(first * (self.settings.tier_price_percent / 100) ** tier)

    def next_price(self, key: str) -> int | None:
        tier = self.tier_of(key)
        return self._price_of_tier(key, tier) if tier < self.settings.improvements[key].tiers else None

    # The garrison

    @property
    def max_level(self) -> int:
        return self.site.level + self.settings.extra_levels

    @property
    def max_posted(self) -> int:
        return self.settings.max_posted + self._added(lambda row: row.posted)

    @property
    def max_reserve(self) -> int:
        return self.settings.max_reserve + self._added(lambda row: row.reserve)

    @property
    def budget(self) -> int:
        budget = self.settings.budget + self.settings.budget_per_level * self.site.level
        return self._improved(budget, lambda row: row.budget_percent)

    @property
    def worth(self) -> int:
        return sum(self.units[member.id].price for member in self.tenure.garrison)

    @property
    def in_reserve(self) -> int:
        """Those that are ready to come out."""
        return sum(bool(unit.thing.get("slot")) for unit in self.units.values())

    @property
    def mending_s(self) -> int:
        per_day = self._improved(self.settings.mends_per_day, lambda row: row.mending_percent)
        return max(1, self.settings.day_s // per_day)

    # The store, upkeep and points

    @property
    def store_units(self) -> list[int]:
        members = {member.id for member in self.tenure.garrison}
        return [unit_id for unit_id in self.units if unit_id not in members]

    @property
    def yields(self) -> Yield:
        usual = self.settings.credits_per_level
        return self.settings.yields.get(self.site.key) or Yield(credits_per_level=usual)

    @property
    def credits_per_day(self) -> int:
        return self._improved(self.yields.credits_per_level * self.site.level, lambda row: row.yield_percent)

    @property
    def units_per_day(self) -> int:
        per_day = self.yields.units_per_day if self.yields.units else 0
        return self._improved(per_day, lambda row: row.yield_percent)

    def store_room(self, per_day: int) -> int:
        return self._improved(per_day * self.settings.store_days, lambda row: row.store_percent)

    def upkeep_with(self, worth: int) -> int:
        """A day's, with a garrison of this price."""
        for key in self.settings.improvements:
            worth += sum(self._price_of_tier(key, tier) for tier in range(self.tier_of(key)))
        return self.settings.upkeep_per_level * self.site.level + worth * self.settings.upkeep_percent // 100

    @property
    def upkeep_per_day(self) -> int:
        return self.upkeep_with(self.worth)

    @property
    def paid_until_s(self) -> int:
        days = self.tenure.upkeep_left / self.upkeep_per_day
        return self.tenure.worked_out_s + round(days * self.settings.day_s)

    @property
    def points_per_day(self) -> int:
        points = self.settings.points + self.settings.points_per_level * self.site.level
        return self._improved(points, lambda row: row.points_percent)
