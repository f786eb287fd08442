"""Isles of Drought, as the command line, ops and the sweeper see it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from shard.games.isles.settings import IslesSettings
from shard.rooms.plugin import RoomPlugin

if TYPE_CHECKING:
    from prometheus_client.registry import Collector

    from shard.rooms.game import AnyRoomGame
    from store.client.connections import BlockingConnection


class IslesPlugin(RoomPlugin):
    name = "isles"
    title = "Isles"
    settings_model = IslesSettings
    web_folder = Path(__file__).parents[3] / "clients" / "web" / "isles"
    invitation = "Isles of Drought: open {web_url} in a browser"
    # Its turns take minutes, so where it shares a core it can wait for GREED's ticks.
    niceness = 10

    def load_game(self) -> AnyRoomGame:
        from shard.games.isles.content import load_content
        from shard.games.isles.game import Isles

        return Isles(load_content())

    def max_hosted(self, settings: Any) -> int:
        return int(settings.hosted_matches_per_account)

    def metrics(self, connection: BlockingConnection) -> Collector:
        from shard.games.isles.tools.metrics import MatchCount

        return MatchCount(connection)


PLUGIN = IslesPlugin()
