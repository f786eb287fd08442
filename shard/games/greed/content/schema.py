"""The shape of the content. Every number is bounded, because the core's int64 arithmetic trusts it."""

from typing import Annotated, Literal, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field

Surface = Literal["ground", "rough", "water", "solid"]
SURFACES: tuple[Surface, ...] = get_args(Surface)

MAX_ROWS = 255  # A table position travels as one byte.
MAX_DISTANCE = 100_000  # Longer than the diagonal of the largest world.

Key = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,30}$")]
Name = Annotated[str, Field(min_length=1, max_length=40, pattern=r"^[^\p{Cc}]*$")]
Reach = Annotated[int, Field(ge=1, le=8)]
Percent = Annotated[int, Field(ge=0, le=100)]
Modifier = Annotated[int, Field(ge=-90, le=200)]
Distance = Annotated[int, Field(ge=0, le=MAX_DISTANCE)]
NoiseLevel = Annotated[int, Field(ge=-100, le=100)]

Row = TypeVar("Row")
Table = Annotated[dict[Key, Row], Field(min_length=1, max_length=MAX_ROWS)]


class Model(BaseModel):
    model_config = ConfigDict(
        frozen=True, strict=True, extra="forbid", validate_by_name=True, serialize_by_alias=True
    )


class Rules(Model):
    turn_ms: int = Field(ge=10, le=10_000)
    queued_commands: int = Field(ge=1, le=6)
    ally_wake_radius: int = Field(ge=1, le=24)
    pursuit_ms: int = Field(ge=0, le=60_000)
    height_percent: int = Field(ge=0, le=14)  # Seven levels below must stay above -100%.
    flank_percent: Percent
    support_percent: int = Field(ge=0, le=24)  # Four teammates must stay below 100%.
    speed_percent_per_level: int = Field(ge=0, le=10)
    hp_percent_per_level: Percent
    strength_percent_per_level: Percent
    max_level: int = Field(ge=1, le=99)
    death_loss_min_percent: Percent
    death_loss_max_percent: Percent
    starter_base: Key
    starter_turret: Key
    starter_credits: int = Field(ge=0, le=1_000_000)


class Tile(Model):
    name: Name
    surface: Surface
    attack_percent: int = Field(default=0, ge=-50, le=50)
    defence_percent: int = Field(default=0, ge=-50, le=50)
    safe: bool = False


class Base(Model):
    name: Name
    base_class: Key = Field(alias="class")
    speed: int = Field(ge=10, le=400)
    max_hp: int = Field(ge=1, le=10_000)
    moves_at_once: int = Field(ge=1, le=10)
    vision: Reach
    crosses: list[Literal["ground", "rough", "water"]] = Field(min_length=1, max_length=3)
    climb: int = Field(ge=0, le=7)


class Turret(Model):
    name: Name
    turret_class: Key = Field(alias="class")
    strength: int = Field(ge=1, le=1_000)
    min_range: Reach
    max_range: Reach


class Trigger(Model):
    name: Name
    effect: Literal["repair"]


class Enemy(Model):
    base: Key
    turret: Key
    min_distance: Distance
    max_distance: Distance = MAX_DISTANCE
    weight: int = Field(ge=1, le=1_000)
    credits_per_level: int = Field(ge=0, le=10_000)


class Danger(Model):
    enemies_per_view: int = Field(ge=0, le=9)  # The generator places at most one in 8x8 tiles.
    tiles_per_level: int = Field(ge=1, le=MAX_DISTANCE)
    empty_radius: int = Field(ge=0, le=32)
    thin_radius: int = Field(ge=0, le=48)
    thin_percent: Percent


class Villages(Model):
    radius: int = Field(ge=8, le=20)
    starting_radius: int = Field(ge=8, le=20)
    starting_per_side: int = Field(ge=1, le=8)
    newcomers_together: int = Field(ge=1, le=10_000)
    house_percent: Percent
    extra_road_percent: Percent
    repair_trigger: Key


class Water(Model):
    lakes_below: NoiseLevel
    river_width: int = Field(ge=0, le=12)


class TileRoles(Model):
    """The tiles that the generator uses in every region."""

    open_ground: Key
    world_edge: Key
    deep_water: Key
    road: Key
    bridge: Key
    village_ground: Key
    village_street: Key
    house: Key


class Patch(Model):
    tile: Key
    above: NoiseLevel


class Region(Model):
    warmth: NoiseLevel
    moisture: NoiseLevel
    elevation: NoiseLevel
    ground: Key
    shore: Key
    water: Key
    patches: list[Patch] = Field(max_length=8)
    cliffs_above: NoiseLevel


class LandSettings(Model):
    danger: Danger
    villages: Villages
    water: Water
    tiles: TileRoles
    regions: Table[Region]


class Content(Model):
    rules: Rules
    tiles: Table[Tile]
    bases: Table[Base]
    turrets: Table[Turret]
    matrix: Table[Table[Modifier]]
    triggers: Table[Trigger]
    enemies: Table[Enemy]
    land: LandSettings
