"""All that the commands and the sweeper know of a game. The tick knows only `shard.game.Game`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

from shard.audit import Findings
from shard.fixes import Fix, RepairContext
from shard.game import ContentProvider, Game
from store.accounts.deletion import DeletionPolicy
from store.client.connections import BlockingConnection
from store.world.content import ContentVersion


class GameFactory(NamedTuple):
    stored_settings: bytes
    """What `store.world.identity.open_game` returned."""
    make_game: Callable[[], Game]
    rulebook: ContentProvider | None = None
    has_progress: Callable[[bytes], bool] | None = None
    """In place of the plugin's, for a game that needs its content to tell."""


Opener = Callable[[BlockingConnection], GameFactory]
StoredContent = Callable[[], ContentVersion | None]


class GamePlugin(ABC):
    """Every shard and most commands import every plugin, so import the game's rules only where needed."""

    outcomes: type[IntEnum]
    """Of its commands. The metrics name refusals by these."""
    farewell: DeletionPolicy
    niceness = 0
    """How far its shards lower their priority."""

    @abstractmethod
    def prepare(self, settings: Any, stored_content: StoredContent) -> Opener:
        """Check what a shard was given, before anything is stored. Raises SetupError.

        `settings` has every setting as an attribute. `stored_content` gives None if no world has any.
        """

    @abstractmethod
    def audit(self, copy: BlockingConnection) -> Findings:
        """Check a Redis that nobody writes to, and in which this game may never have run."""

    @abstractmethod
    def repair(self, case: RepairContext) -> list[Fix]:
        """The next things to do, which must not depend on each other. It is asked until it has none."""

    @abstractmethod
    def announcement(self, text: str) -> bytes:
        """A message's body, which shows a line to all who are in its zone."""

    @abstractmethod
    def mute(self, number: int, until_s: int) -> bytes:
        """A message's body, for one player. The highest number counts, and a time of 0 unmutes."""

    def has_progress(self, record: bytes) -> bool | None:
        """Whether an offline player has really played. None leaves the guest to this game's own shards."""
        return None

    def expiry(self, before_s: int) -> bytes | None:
        """A message's body, for a zone whose card has been idle since then. None if there are no cards."""
        return None
