"""The shape of numbers.toml, which explains each key."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from protocol.isles.limits import MAX_SEATS, MIN_SEATS
from shard.content_files import key_of
from shard.games.isles.limits import MAX_HEIGHT, MAX_LEVEL

Key = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,30}$")]
EffectKey = Annotated[Key, key_of("effects")]
Text = Annotated[str, Field(min_length=1, max_length=1000, pattern=r"^[^\x00-\x1f]*$")]
Amount = Annotated[int, Field(ge=0, le=10_000)]
Positive = Annotated[int, Field(ge=1, le=10_000)]
Percent = Annotated[int, Field(ge=0, le=100)]
Height = Annotated[int, Field(ge=1, le=MAX_HEIGHT)]


class TomlTable(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", defer_build=True)

    def fill_in(self, text: str) -> str:
        """A text names its numbers in braces, so that tuning one cannot leave the words behind."""
        return text.format_map(vars(self))


class Layout(TomlTable):
    home: int = Field(ge=3, le=5)
    between: int = Field(ge=0, le=5)
    centre: int = Field(ge=0, le=4)


Layouts = Annotated[
    list[Layout], Field(min_length=MAX_SEATS - MIN_SEATS + 1, max_length=MAX_SEATS - MIN_SEATS + 1)
]
Heights = Annotated[list[Height], Field(min_length=1)]


class Sizes(TomlTable):
    small: Layouts
    medium: Layouts
    large: Layouts


class StartingHeights(TomlTable):
    low: Heights
    medium: Heights
    high: Heights
    random: Heights


class Resources(TomlTable):
    low: Percent
    medium: Percent
    high: Percent


class Map(TomlTable):
    sizes: Sizes
    heights: StartingHeights
    home_height: Height
    feature_percent: Resources
    tiles: list[Annotated[int, Field(ge=8, le=14)]] = Field(min_length=1)
    land_bridge: Positive
    sky_bridge: Positive
    home_guard: Positive
    wild_guard: Positive
    name_starts: list[Text]
    name_ends: list[Text]


class Economy(TomlTable):
    castle_gold: Amount
    castle_mana: Amount
    tile_gold: Amount
    land_mana: Amount
    mine_gold: Amount
    rift_mana: Amount
    level_percent: Amount
    conversion: Positive
    upgrade_gold: list[Positive] = Field(min_length=MAX_LEVEL - 1, max_length=MAX_LEVEL - 1)
    upgrade_turns: Positive
    heal_percent: Percent
    heal_cap_percent: int = Field(ge=1, le=99)


class Winter(TomlTable):
    yield_percent: Percent
    speed_percent: int = Field(ge=1, le=100)


class Combat(TomlTable):
    castle_defence: Percent
    level_defence: Percent
    works_defence: Percent
    max_works: Amount
    max_defence: Percent
    level_xp: list[Positive]
    level_attack: Amount
    level_health: Amount
    root_effect: EffectKey


class Ruins(TomlTable):
    gold_odds: Amount
    mana_odds: Amount
    artifact_odds: Amount
    enemy_odds: Amount
    nothing_odds: Positive
    gold: Amount
    mana: Amount
    enemy: Positive


class Undead(TomlTable):
    rise_deaths: Positive
    rise_percent: Percent
    risen_percent: Percent
    wander_percent: Percent
    leave_tomb_percent: Percent
    breed_turns: Positive
    breed_percent: Percent
    reinforce_toll: Positive
    regions_per_horde: Positive
    max_health: Positive
