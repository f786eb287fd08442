"""A room game as the command line, ops and the sweeper see it."""

from __future__ import annotations

import secrets
from abc import abstractmethod
from enum import IntEnum
from functools import partial
from typing import TYPE_CHECKING, Any

from shard.plugins.base import GameFactory, GamePlugin, Opener, StoredContent

if TYPE_CHECKING:
    from shard.plugins.audit import Findings
    from shard.plugins.fixes import Fix, RepairContext
    from shard.rooms.game import AnyRoomGame
    from store.accounts.deletion import DeletionPolicy
    from store.client.connections import BlockingConnection


def _message(**fields: Any) -> bytes:
    from shard.rooms.records import RoomMessage

    return RoomMessage(**fields).encode()


class RoomPlugin(GamePlugin):
    @abstractmethod
    def load_game(self) -> AnyRoomGame: ...

    @abstractmethod
    def max_hosted(self, settings: Any) -> int:
        """Unfinished matches that one account may have created."""

    @property
    def outcomes(self) -> type[IntEnum]:
        from protocol.rooms import Outcome

        return Outcome

    @property
    def deletion_policy(self) -> DeletionPolicy:
        from shard.rooms.records import MATCH_PREFIX
        from store.accounts.deletion import DeletionPolicy

        return DeletionPolicy(
            self.name,
            has_ledger=False,
            logout_message=_message(type="log_out"),
            deleted_message=_message(type="vacate"),
            listing_zone_prefix=MATCH_PREFIX,
        )

    def prepare(self, settings: Any, stored_content: StoredContent) -> Opener:
        from shard.rooms.server import RoomServer
        from store.world.identity import open_game

        game, max_hosted = self.load_game(), self.max_hosted(settings)
        make_game = partial(RoomServer, game, settings.tick_ms, secrets.token_bytes, max_hosted)
        return lambda connection: GameFactory(connection.call(open_game(self.name, b"{}")), make_game)

    def audit(self, copy: BlockingConnection) -> Findings:
        from shard.plugins.audit import Findings, Problem
        from shard.rooms.audit import audit
        from store.world.reader import WorldReader

        problems, counts = audit(WorldReader(copy.client, self.name), self.load_game())
        return Findings([Problem(kind, f"in {self.name.title()}, {text}") for kind, text in problems], counts)

    def repair(self, context: RepairContext) -> list[Fix]:
        from shard.rooms.repair import repair

        return repair(context, self.load_game())

    def announcement(self, text: str) -> bytes:
        return _message(type="info", text=text)

    def mute(self, number: int, until_s: int) -> bytes:
        return _message(type="mute", number=number, time_s=until_s)

    def expiry(self, before_s: int) -> bytes:
        return _message(type="expire", time_s=before_s)

    def has_progress(self, record: bytes) -> bool:
        from shard.rooms.limits import MAX_IDLE_COMMANDS
        from shard.rooms.records import RoomMessage

        member = RoomMessage.decode(record).member
        return member is None or member.last_command > MAX_IDLE_COMMANDS
