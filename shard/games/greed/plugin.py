"""GREED, as the commands and the sweeper see it."""

from typing import Any

from protocol.greed import NAME, Outcome
from shard.audit import Findings
from shard.fixes import Case, Fix
from shard.games.greed.messages import Announcement, Letter, Mute
from shard.plugin import Opener, Plugin, StoredContent
from store import world
from store.connections import BlockingConnection
from store.deletion import Farewell
from store.inventory import Inventory


class GreedPlugin(Plugin):
    outcomes = Outcome
    farewell = Farewell(
        NAME,
        has_ledger=True,
        dismissal=Letter(logs_out=True).encode(),
        news=Letter(party_changed=True).encode(),
    )

    def prepare(self, settings: Any, stored_content: StoredContent) -> Opener:
        from shard.games.greed.opening import prepare_shard

        return prepare_shard(settings, stored_content)

    def audit(self, copy: BlockingConnection) -> Findings:
        from shard.games.greed.audit import audit
        from shard.games.greed.opening import read_plan, read_stored_content

        if copy.call(world.find_game(NAME)) is None:
            return Findings()
        return audit(Inventory(copy.client, NAME), read_plan(copy), read_stored_content(copy))

    def repair(self, case: Case) -> list[Fix]:
        from shard.games.greed.repair import repair

        return repair(case) if case.copy.call(world.find_game(NAME)) else []

    def announcement(self, text: str) -> bytes:
        return Announcement(text=text).encode()

    def mute(self, number: int, until_s: int) -> bytes:
        return Letter(mute=Mute(number=number, until_s=until_s)).encode()


PLUGIN = GreedPlugin()
