"""The content that the core plays by: rules, tiles, bases, turrets and items."""

from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from shard.games.greed.content.schema import keys
from shard.games.greed.content.schema.fields import Key, Level, Model, Name, Percent, Seconds, Text
from shard.games.greed.content.schema.rares import RareBase, RareTurret

Surface = Literal["ground", "rough", "water", "solid"]
Price = Annotated[int, Field(ge=0, le=1_000_000)]
Reach = Annotated[int, Field(ge=1, le=8)]
Milliseconds = Annotated[int, Field(ge=0, le=600_000)]


class Rules(Model):
    turn_ms: int = Field(ge=10, le=10_000)
    queued_commands: int = Field(ge=1, le=6)
    ally_wake_radius: int = Field(ge=1, le=24)
    pursuit_ms: int = Field(ge=0, le=60_000)
    alert_steps: int = Field(default=8, ge=1, le=24)
    height_percent: int = Field(ge=0, le=14)  # Seven levels below must stay above -100%.
    flank_percent: Percent
    support_percent: int = Field(ge=0, le=24)  # Four teammates must stay below 100%.
    ram_strength: int = Field(ge=1, le=1_000)
    heal_ms: int = Field(ge=100, le=600_000)
    heal_percent: Percent
    short_ms: Milliseconds
    long_ms: Milliseconds

    speed_percent_per_level: int = Field(ge=0, le=10)
    hp_percent_per_level: Percent
    strength_percent_per_level: Percent
    late_level: Level = 1
    late_strength_percent: Percent = 0
    """Added as well, for each level above `late_level`."""
    max_level: Level
    first_level_xp: int = Field(ge=1, le=10_000)
    xp_growth_percent: int = Field(ge=1, le=25)  # Level 99 must stay below 2**53 XP.
    kill_xp_percent: int = Field(ge=0, le=1_000)
    unit_xp_percent: Percent
    find_xp: int = Field(ge=0, le=10_000)
    use_xp: int = Field(ge=0, le=10_000)

    slot_levels: list[Level] = Field(min_length=1, max_length=9)
    deployment_levels: list[Level] = Field(min_length=1, max_length=6)
    reach_levels: list[Level] = Field(min_length=1, max_length=6)
    army_levels: list[Level] = Field(min_length=1, max_length=32)

    reserved_s: Seconds
    duel_turn_ms: int = Field(ge=10, le=10_000)
    duel_s: Seconds
    shield_s: Seconds
    idle_s: Seconds

    last_stand_turns: int = Field(ge=0, le=50)
    death_loss_min_percent: Percent
    death_loss_max_percent: Percent
    price_per_level: Price
    starter_base: keys.Base
    starter_turret: keys.Turret
    starter_credits: Price

    @cached_property
    def level_xp(self) -> list[int]:
        """The XP at which each level begins. Each takes a fixed share more than the last."""
        thresholds, hundredths = [0], 100 * self.first_level_xp
        for _ in range(self.max_level - 1):
            thresholds.append(thresholds[-1] + hundredths // 100)
            hundredths += hundredths * self.xp_growth_percent // 100
        return thresholds

    @property
    def level_strength(self) -> list[int]:
        """A unit's strength at each level, as a percentage of its turret's."""
        return [
            100
            + self.strength_percent_per_level * (level - 1)
            + self.late_strength_percent * max(0, level - self.late_level)
            for level in range(1, self.max_level + 1)
        ]


class Tile(Model):
    name: Name
    surface: Surface
    attack_percent: int = Field(default=0, ge=-50, le=50)
    defence_percent: int = Field(default=0, ge=-50, le=50)
    speed_percent: int = Field(default=0, ge=0, le=100)
    safe: bool = False
    wild: bool = False
    colour: str = Field(default="#808080", pattern=r"^#[0-9a-fA-F]{6}$")


class Base(Model):
    name: Name
    base_class: Key = Field(alias="class")
    speed: int = Field(ge=10, le=400)
    max_hp: int = Field(ge=1, le=10_000)
    moves_at_once: int = Field(ge=1, le=10)
    vision: Reach
    crosses: list[Literal["ground", "rough", "water"]] = Field(min_length=1, max_length=3)
    climb: int = Field(ge=0, le=7)
    fixed: bool = False
    price: Price
    rare: RareBase | None = None


class Turret(Model):
    name: Name
    turret_class: Key = Field(alias="class")
    strength: int = Field(ge=1, le=1_000)
    min_range: Reach
    max_range: Reach
    shots: int = Field(ge=1, le=1_000_000)
    repairs: bool = False
    explodes: bool = False
    price: Price
    rare: RareTurret | None = None


class Item(Model):
    name: Name
    text: Text
    effects: dict[str, int] = Field(min_length=1)
    lasts: Literal["once", "short", "long", "permanent"] = "once"
    harmful: bool = False
    radius: int = Field(default=0, ge=0, le=8)
    price: Price
