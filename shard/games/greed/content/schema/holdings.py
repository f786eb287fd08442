"""The settings in holdings.toml."""

from typing import Annotated

from pydantic import Field

from shard.games.greed.content.schema import keys
from shard.games.greed.content.schema.fields import Key, Level, Model, Name, Percent, Seconds, Text
from shard.games.greed.limits import MAX_HOLDINGS

Amount = Annotated[int, Field(ge=0, le=10_000)]


class Design(Model):
    base: keys.Base
    turret: keys.Turret | None = None


class Yield(Model):
    credits_per_level: Amount
    units_per_day: int = Field(default=0, ge=0, le=12)
    units: list[Design] = Field(default=[], max_length=12)


class Improvement(Model):
    name: Name
    text: Text
    tiers: int = Field(ge=1, le=5)
    price_per_level: int = Field(ge=1, le=10_000)
    """Of the first tier."""
    yield_percent: Percent = 0
    store_percent: Percent = 0
    budget_percent: Percent = 0
    mending_percent: Percent = 0
    points_percent: Percent = 0
    posted: int = Field(default=0, ge=0, le=4)
    reserve: int = Field(default=0, ge=0, le=4)


class Holdings(Model):
    day_s: int = Field(ge=10, le=1_000_000)
    """Days and hours here are of this length, so one number speeds all of them up."""
    season_days: int = Field(ge=1, le=365)
    wild_days: int = Field(ge=1, le=365)
    safe_hours: int = Field(ge=0, le=48)
    holding_levels: list[Level] = Field(min_length=1, max_length=MAX_HOLDINGS)

    extra_levels: int = Field(ge=0, le=20)
    max_posted: int = Field(ge=1, le=24)
    max_reserve: int = Field(ge=0, le=12)
    budget: Amount
    budget_per_level: Amount
    raid_s: Seconds
    mends_per_day: int = Field(ge=1, le=10_000)
    returned_percent: Percent

    credits_per_level: Amount
    store_days: int = Field(ge=1, le=7)
    upkeep_per_level: int = Field(ge=1, le=10_000)
    upkeep_percent: Percent
    points: Amount
    points_per_level: Amount
    tier_price_percent: int = Field(ge=100, le=400)
    yields: dict[Key, Yield] = Field(default={}, max_length=64)
    """By site. A key that the sites lack is passed over."""
    improvements: dict[Key, Improvement] = Field(default={}, max_length=12)

    @property
    def safe_s(self) -> int:
        return self.safe_hours * self.day_s // 24

    def max_holdings(self, level: int) -> int:
        return sum(level >= each for each in self.holding_levels)

    def season_end_s(self, now_s: int) -> int:
        """Seasons follow each other from a Monday at 0:00 UTC."""
        monday_s, length_s = 4 * 86_400, self.season_days * self.day_s
        return now_s + length_s - (now_s - monday_s) % length_s
