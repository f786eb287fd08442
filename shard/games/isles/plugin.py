"""Isles of Drought, as the command line, ops and the sweeper see it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field

from shard.plugins.setting_types import Integer, SettingsModel
from shard.rooms.plugin import RoomPlugin

if TYPE_CHECKING:
    from prometheus_client.registry import Collector

    from shard.rooms.game import AnyRoomGame
    from store.client.connections import BlockingConnection


class IslesSettings(SettingsModel):
    isles_shards: Integer = Field(1, ge=0, le=64, description="Number of Isles of Drought's shard processes")
    hosted_matches_per_account: Integer = Field(
        10, ge=1, le=1000, description="Most unfinished matches that one account may host"
    )


class IslesPlugin(RoomPlugin):
    name = "isles"
    title = "Isles"
    settings_model = IslesSettings
    web_folder = Path(__file__).parents[3] / "clients" / "web" / "isles"
    invitation = "Isles of Drought: open {web_url}/isles in a browser"
    # Its turns take minutes, so where it shares a core it can wait for GREED's ticks.
    niceness = 10

    def load_game(self) -> AnyRoomGame:
        from shard.games.isles.content import load_content
        from shard.games.isles.game import Isles

        return Isles(load_content())

    def max_hosted(self, settings: Any) -> int:
        return int(settings.hosted_matches_per_account)

    def metrics(self, connection: BlockingConnection) -> Collector:
        from shard.games.isles.metrics import MatchCount

        return MatchCount(connection)


PLUGIN = IslesPlugin()
