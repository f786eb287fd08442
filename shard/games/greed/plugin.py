"""GREED, as the commands and the sweeper see it."""

from typing import Any

from protocol.greed import NAME, Outcome
from shard.audit import Findings
from shard.fixes import Fix, RepairContext
from shard.games.greed.messages import Announcement, Mute, PlayerMessage
from shard.plugin import GamePlugin, Opener, StoredContent
from store.accounts.deletion import DeletionPolicy
from store.client.connections import BlockingConnection
from store.world import identity
from store.world.reader import WorldReader


class GreedPlugin(GamePlugin):
    outcomes = Outcome
    farewell = DeletionPolicy(
        NAME,
        has_ledger=True,
        logout_message=PlayerMessage(logs_out=True).encode(),
        deleted_message=PlayerMessage(party_changed=True).encode(),
    )

    def prepare(self, settings: Any, stored_content: StoredContent) -> Opener:
        from shard.games.greed.startup import prepare_shard

        return prepare_shard(settings, stored_content)

    def audit(self, copy: BlockingConnection) -> Findings:
        from shard.games.greed.content.stored import read_stored_content
        from shard.games.greed.startup import read_plan
        from shard.games.greed.tools.audit import audit

        if copy.call(identity.find_game(NAME)) is None:
            return Findings()
        return audit(WorldReader(copy.client, NAME), read_plan(copy), read_stored_content(copy))

    def repair(self, case: RepairContext) -> list[Fix]:
        from shard.games.greed.tools.repair import repair

        return repair(case) if case.copy.call(identity.find_game(NAME)) else []

    def announcement(self, text: str) -> bytes:
        return Announcement(text=text).encode()

    def mute(self, number: int, until_s: int) -> bytes:
        return PlayerMessage(mute=Mute(number=number, until_s=until_s)).encode()


PLUGIN = GreedPlugin()
