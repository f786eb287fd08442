"""A third party's package, which adds a game to Tessera."""

from pathlib import Path

from pydantic import Field

from shard.plugins.setting_types import Integer, SettingsModel
from shard.rooms.plugin import RoomPlugin


class AuctionSettings(SettingsModel):
    auction_lots: Integer = Field(3, ge=1, le=9, description="Most lots that one seller has open")


class AuctionPlugin(RoomPlugin):
    name = "auction"
    settings_model = AuctionSettings
    flags = {"up": ("auction_lots",)}  # noqa: RUF012
    cli_module = f"{__name__}.cli"
    web_folder = Path(__file__).with_name("web")
    invitation = "Auctions: bid at {url}"

    def load_game(self):
        from tests.shard.rooms.auction import Auction

        return Auction()

    def max_hosted(self, settings):
        return settings.auction_lots

    def metrics(self, connection):
        from prometheus_client import Gauge

        gauge = Gauge("auction_open", "1 while bids are taken", registry=None)
        gauge.set(1)
        return gauge


PLUGIN = AuctionPlugin()
