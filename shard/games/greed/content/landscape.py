"""The settings of the world generator."""

from pydantic import Field

from shard.games.greed.content.basics import MAX_DISTANCE, Key, Model, NoiseLevel, Percent, Table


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
