"""GREED, as the command line, ops and the sweeper see it."""

from __future__ import annotations

from enum import IntEnum
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from shard.games.greed.settings import GreedSettings
from shard.plugins.base import GamePlugin, LandMap, Opener, StoredContent

if TYPE_CHECKING:
    from prometheus_client.registry import Collector

    from shard.plugins.audit import Findings
    from shard.plugins.fixes import Fix, RepairContext
    from store.accounts.deletion import DeletionPolicy
    from store.client.connections import BlockingConnection


class GreedPlugin(GamePlugin):
    name = "greed"
    title = "GREED"
    settings_model = GreedSettings
    world_settings = ("seed", "terrain", "world_size", "content")
    flags = MappingProxyType(
        {
            "up": ("shards", "seed", "content"),
            "shard": ("seed", "content"),
            "init": ("seed", "content"),
            "repair": ("content",),
        }
    )
    cli_module = "shard.games.greed.tools.cli"
    bots = "clients.python_bot.resident_bots:run_bots"
    web_folder = Path(__file__).parents[3] / "clients" / "web" / "greed"
    invitation = "GREED: open {web_url}/greed in a browser, or run {program} play {url}"
    has_land = True

    @property
    def outcomes(self) -> type[IntEnum]:
        from protocol.greed import Outcome

        return Outcome

    @property
    def deletion_policy(self) -> DeletionPolicy:
        from shard.games.greed.messages import PlayerMessage
        from store.accounts.deletion import DeletionPolicy

        return DeletionPolicy(
            self.name,
            has_ledger=True,
            logout_message=PlayerMessage(logs_out=True).encode(),
            deleted_message=PlayerMessage(party_changed=True, clan_changed=True).encode(),
        )

    def prepare(self, settings: Any, stored_content: StoredContent) -> Opener:
        from shard.games.greed.startup import prepare_shard

        return prepare_shard(settings, settings.tick_ms, stored_content)

    def shard_ids(self, settings: Any) -> list[str]:
        return [f"shard-{n + 1}" for n in range(settings.shards)]

    def check_new_world(self, settings: Any) -> None:
        if settings.content:
            from shard.games.greed.content import load_content

            load_content(settings.content)

    def check_stored_settings(self, stored: bytes) -> None:
        from shard.games.greed.worldgen.version import check_generator

        check_generator(stored)

    def audit(self, copy: BlockingConnection) -> Findings:
        from shard.games.greed.content.stored import read_stored_content
        from shard.games.greed.tools.audit import audit
        from shard.games.greed.worldgen.world_plan import read_plan
        from shard.plugins.audit import Findings
        from store.world import identity
        from store.world.reader import WorldReader

        if copy.call(identity.find_game(self.name)) is None:
            return Findings()
        return audit(WorldReader(copy.client, self.name), read_plan(copy), read_stored_content(copy))

    def repair(self, context: RepairContext) -> list[Fix]:
        from shard.games.greed.tools.repair import repair
        from store.world import identity

        return repair(context) if context.copy.call(identity.find_game(self.name)) else []

    def announcement(self, text: str) -> bytes:
        from shard.games.greed.messages import Announcement

        return Announcement(text=text).encode()

    def mute(self, number: int, until_s: int) -> bytes:
        from shard.games.greed.messages import Mute, PlayerMessage

        return PlayerMessage(mute=Mute(number=number, until_s=until_s)).encode()

    def metrics(self, connection: BlockingConnection) -> Collector:
        from shard.games.greed.tools.metrics import LedgerTotals

        return LedgerTotals(connection)

    def land_map(self, connection: BlockingConnection) -> LandMap:
        from shard.games.greed.tools.land_map import GreedLandMap

        return GreedLandMap(connection)


PLUGIN = GreedPlugin()
