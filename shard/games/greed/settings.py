"""GREED's own settings."""

from typing import Annotated, Literal

from pydantic import Field

from shard.games.greed.limits import MAX_WORLD_SIZE, MIN_WORLD_SIZE
from shard.plugins.setting_types import AnyCase, AnyPath, Integer, OptionalInteger, SettingsModel


class GreedSettings(SettingsModel):
    shards: Integer = Field(1, ge=1, le=64, description="Number of GREED's shard processes")
    seed: OptionalInteger = Field(None, ge=0, le=2**63 - 1, description="Seed of a new world")
    terrain: Annotated[Literal["wild", "open"] | None, AnyCase] = Field(
        None, description="Terrain of a new world"
    )
    world_size: OptionalInteger = Field(
        None, ge=MIN_WORLD_SIZE, le=MAX_WORLD_SIZE, description="Side of a new world, in tiles"
    )
    content: AnyPath | None = Field(
        None, title="DIR", description="Folder of content files for a new world or a reload"
    )
