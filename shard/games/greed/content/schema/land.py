"""The settings of the world generator."""

from typing import Annotated, Literal

from pydantic import Field

from shard.games.greed.content.schema import keys
from shard.games.greed.content.schema.fields import Distance, Model, NoiseLevel, Percent, Seconds, Table
from shard.games.greed.limits import MAX_DISTANCE

NameParts = Annotated[
    list[Annotated[str, Field(min_length=1, max_length=20, pattern=r"^[^\p{Cc}]*$")]],
    Field(min_length=1, max_length=255),
]


class Danger(Model):
    enemies_per_view: int = Field(ge=0, le=9)  # The generator places at most one in 8x8 tiles.
    tiles_per_level: int = Field(ge=1, le=MAX_DISTANCE)
    empty_radius: int = Field(ge=0, le=32)
    thin_radius: int = Field(ge=0, le=48)
    thin_percent: Percent
    road_radius: int = Field(ge=0, le=16)
    road_percent: Percent
    rebuild_s: Seconds
    rebuild_s_per_level: int = Field(ge=0, le=10_000)
    sites_per_zone: int = Field(ge=0, le=8)


class Resident(Model):
    trigger: keys.Trigger
    placed: Literal["everywhere", "start", "highway", "scattered"] = "everywhere"
    distance: Distance = 0
    """Along the highway, or for a scattered one the least from the starting villages."""


class Villages(Model):
    radius: int = Field(ge=13, le=20)
    starting_radius: int = Field(ge=13, le=20)
    starting_per_side: int = Field(ge=1, le=8)
    newcomers_together: int = Field(ge=1, le=10_000)
    house_percent: Percent
    extra_road_percent: Percent
    name_starts: NameParts
    name_ends: NameParts
    scattered_residents: int = Field(ge=0, le=4)
    residents: list[Resident] = Field(max_length=255)


class Wastes(Model):
    width_percent: int = Field(ge=0, le=25)
    ground: keys.Tile
    rough: keys.Tile
    water: keys.Tile
    swaps: dict[keys.Tile, keys.Tile]


class Water(Model):
    lakes_below: NoiseLevel
    river_width: int = Field(ge=0, le=12)
    fords_below: NoiseLevel


class TileRoles(Model):
    """The tiles that the generator uses in every region."""

    open_ground: keys.Tile
    world_edge: keys.Tile
    deep_water: keys.Tile
    road: keys.Tile
    track: keys.Tile
    bridge: keys.Tile
    ford: keys.Tile
    crops: keys.Tile
    village_ground: keys.Tile
    village_street: keys.Tile
    house: keys.Tile


class Patch(Model):
    tile: keys.Tile
    above: NoiseLevel


class Region(Model):
    warmth: NoiseLevel
    moisture: NoiseLevel
    elevation: NoiseLevel
    ground: keys.Tile
    shore: keys.Tile
    water: keys.Tile
    patches: list[Patch] = Field(max_length=8)
    cliffs_above: NoiseLevel


class LandSettings(Model):
    danger: Danger
    villages: Villages
    water: Water
    wastes: Wastes
    tiles: TileRoles
    regions: Table[Region]
