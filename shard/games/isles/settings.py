"""Isles of Drought's own settings."""

from pydantic import Field

from shard.plugins.setting_types import Integer, SettingsModel


class IslesSettings(SettingsModel):
    isles_shards: Integer = Field(1, ge=0, le=64, description="Number of Isles of Drought's shard processes")
    hosted_matches_per_account: Integer = Field(
        10, ge=1, le=1000, description="Most unfinished matches that one account may host"
    )
