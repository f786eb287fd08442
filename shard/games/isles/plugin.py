"""Isles of Drought, as the command line, ops and the sweeper see it."""

from __future__ import annotations

import secrets
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from shard.games.isles.settings import IslesSettings
from shard.plugin import GameFactory, GamePlugin, Opener, StoredContent

if TYPE_CHECKING:
    from prometheus_client.registry import Collector

    from shard.audit import Findings
    from shard.fixes import Fix, RepairContext
    from store.accounts.deletion import DeletionPolicy
    from store.client.connections import BlockingConnection


# Enough to look round and try a turn. Whoever did more keeps their name after their matches have expired.
MOST_IDLE_REQUESTS = 20


class IslesPlugin(GamePlugin):
    name = "isles"
    settings_model = IslesSettings
    web_folder = Path(__file__).parents[3] / "clients" / "web" / "static"
    invitation = "Isles of Drought: open {web_url} in a browser"
    # Its turns take minutes, so where it shares a core it can wait for GREED's ticks.
    niceness = 10

    @property
    def outcomes(self) -> type[IntEnum]:
        from protocol.isles import Outcome

        return Outcome

    @property
    def deletion_policy(self) -> DeletionPolicy:
        from shard.games.isles.records import MATCH_PREFIX, Post
        from store.accounts.deletion import DeletionPolicy

        return DeletionPolicy(
            self.name,
            has_ledger=False,
            logout_message=Post(type="log_out").encode(),
            deleted_message=Post(type="vacate").encode(),
            listing_zone_prefix=MATCH_PREFIX,
        )

    def prepare(self, settings: Any, stored_content: StoredContent) -> Opener:
        from shard.games.isles.content import load_content
        from shard.games.isles.game import Isles
        from store.world import identity

        content = load_content()

        def make_game() -> Isles:
            return Isles(content, settings.tick_ms, secrets.token_bytes, settings.hosted_matches_per_account)

        return lambda connection: GameFactory(
            connection.call(identity.open_game(self.name, b"{}")), make_game
        )

    def audit(self, copy: BlockingConnection) -> Findings:
        from shard.audit import Findings, Problem
        from shard.games.isles.audit import audit
        from shard.games.isles.content import load_content
        from store.world.reader import WorldReader

        problems, counts = audit(WorldReader(copy.client, self.name), load_content())
        return Findings([Problem(kind, f"in Isles, {text}") for kind, text in problems], counts)

    def repair(self, context: RepairContext) -> list[Fix]:
        from shard.games.isles.content import load_content
        from shard.games.isles.repair import repair

        return repair(context, load_content())

    def announcement(self, text: str) -> bytes:
        from shard.games.isles.records import Post

        return Post(type="info", text=text).encode()

    def mute(self, number: int, until_s: int) -> bytes:
        from shard.games.isles.records import Post

        return Post(type="mute", number=number, time_s=until_s).encode()

    def has_progress(self, record: bytes) -> bool:
        from shard.games.isles.records import Post

        guest = Post.decode(record).guest
        return guest is None or guest.last_command > MOST_IDLE_REQUESTS

    def expiry(self, before_s: int) -> bytes:
        from shard.games.isles.records import Post

        return Post(type="expire", time_s=before_s).encode()

    def metrics(self, connection: BlockingConnection) -> Collector:
        from shard.games.isles.tools.metrics import MatchCount

        return MatchCount(connection)


PLUGIN = IslesPlugin()
