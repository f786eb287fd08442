"""Isles of Drought, as the commands and the sweeper see it."""

import secrets
from typing import Any

from protocol.isles import NAME, Outcome
from shard.audit import Findings, Problem
from shard.fixes import Fix, RepairContext
from shard.games.isles.records import MATCH_PREFIX, Post
from shard.plugin import GameFactory, GamePlugin, Opener, StoredContent
from store.accounts.deletion import DeletionPolicy
from store.client.connections import BlockingConnection
from store.world import identity
from store.world.reader import WorldReader

# Enough to look round and try a turn. Whoever did more keeps their name after their matches have expired.
MOST_IDLE_REQUESTS = 20


class IslesPlugin(GamePlugin):
    outcomes = Outcome
    farewell = DeletionPolicy(
        NAME,
        has_ledger=False,
        logout_message=Post(type="log_out").encode(),
        deleted_message=Post(type="vacate").encode(),
        listing_zone_prefix=MATCH_PREFIX,
    )
    # Its turns take minutes, so where it shares a core it can wait for GREED's ticks.
    niceness = 10

    def prepare(self, settings: Any, stored_content: StoredContent) -> Opener:
        from shard.games.isles.content import load_content
        from shard.games.isles.game import Isles

        content = load_content()

        def make_game() -> Isles:
            return Isles(content, settings.tick_ms, secrets.token_bytes, settings.hosted_matches_per_account)

        return lambda connection: GameFactory(connection.call(identity.open_game(NAME, b"{}")), make_game)

    def audit(self, copy: BlockingConnection) -> Findings:
        from shard.games.isles.audit import audit
        from shard.games.isles.content import load_content

        problems, counts = audit(WorldReader(copy.client, NAME), load_content())
        return Findings([Problem(kind, f"in Isles, {text}") for kind, text in problems], counts)

    def repair(self, case: RepairContext) -> list[Fix]:
        from shard.games.isles.content import load_content
        from shard.games.isles.repair import repair

        return repair(case, load_content())

    def announcement(self, text: str) -> bytes:
        return Post(type="info", text=text).encode()

    def mute(self, number: int, until_s: int) -> bytes:
        return Post(type="mute", number=number, time_s=until_s).encode()

    def has_progress(self, record: bytes) -> bool:
        guest = Post.decode(record).guest
        return guest is None or guest.last_command > MOST_IDLE_REQUESTS

    def expiry(self, before_s: int) -> bytes:
        return Post(type="expire", time_s=before_s).encode()


PLUGIN = IslesPlugin()
