"""All that the command line, ops and the sweeper know of a game. The tick knows only `shard.game.Game`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:
    from enum import IntEnum
    from pathlib import Path

    from prometheus_client.registry import Collector

    from shard.game import ContentProvider, Game
    from shard.plugins.audit import Findings
    from shard.plugins.fixes import Fix, RepairContext
    from shard.plugins.setting_types import SettingsModel
    from store.accounts.deletion import DeletionPolicy
    from store.client.connections import BlockingConnection
    from store.world.content import ContentVersion


class GameFactory(NamedTuple):
    stored_settings: bytes
    """What `store.world.identity.open_game` returned."""
    make_game: Callable[[], Game]
    content_provider: ContentProvider | None = None
    has_progress: Callable[[bytes], bool] | None = None
    """In place of the plugin's, for a game that needs its content to tell."""


Opener = Callable[["BlockingConnection"], GameFactory]
StoredContent = Callable[[], "ContentVersion | None"]


class CliContext(Protocol):
    """What the command line hands to a `protocol.common.cli.subcommand`."""

    flags: Mapping[str, object]
    """The settings that were given on the command line itself."""

    @property
    def settings(self) -> Any: ...

    def connect(self) -> BlockingConnection:
        """To the running world that the settings name."""


class LandMap(Protocol):
    """What the ops page draws under a game's zones."""

    def zones_across(self) -> float: ...

    def backdrop(self, column: int, row: int) -> bytes | None:
        """A PNG of one zone, or None outside the world."""


class GamePlugin(ABC):
    """Every command imports every plugin, so import the rest of the game only inside methods.

    Wherever `settings` is passed, it has every setting as an attribute.
    """

    name: str
    """That of its entry point."""
    title = ""
    """What the ops page calls it, if not by its name."""
    settings_model: type[SettingsModel] | None = None
    """Its own settings, which stand flat beside Tessera's."""
    world_settings: tuple[str, ...] = ()
    """Those of them that make a new world. Given one, `tessera init` sets the game up at once."""
    flags: Mapping[str, tuple[str, ...]] = MappingProxyType({})
    """Those of them that have a flag, for each of `up`, `shard`, `init` and `repair`."""
    cli_module: str | None = None
    """The name of a module that has its subcommands and admin verbs."""
    web_folder: Path | None = None
    """Its browser client, served under the folder's name. Its `root/NAME.html` is its page, at `/NAME`, and
    its `card.html` leads there from the front page.
    """
    bots: str | None = None
    """For `up --bots`, as module:function. It is awaited with a URL, a count, a file to keep tokens in,
    and `tessera.servers.bot_enrolment.BotEnrolment.enrol`.
    """
    invitation = ""
    """How to play, for `tessera up` to print. It may use {program}, {url} and {web_url}."""
    has_land = False
    """Whether its zones are squares of land, named as in `shard.grid`."""
    niceness = 0
    """How far its shards lower their priority."""

    @property
    @abstractmethod
    def outcomes(self) -> type[IntEnum]:
        """Of its commands. The metrics name refusals by these."""

    @property
    @abstractmethod
    def deletion_policy(self) -> DeletionPolicy: ...

    @abstractmethod
    def prepare(self, settings: Any, stored_content: StoredContent) -> Opener:
        """Check what a shard was given, before anything is stored. Raises SetupError.

        `stored_content` gives None if no world has any.
        """

    def shard_ids(self, settings: Any) -> list[str]:
        """Of the shards that `tessera up` starts: one, unless it has a setting NAME_shards."""
        return [f"{self.name}-{n + 1}" for n in range(getattr(settings, f"{self.name}_shards", 1))]

    def check_new_world(self, settings: Any) -> None:
        """Raise SetupError for a mistake that should keep `tessera up` from making a world."""
        return

    def check_stored_settings(self, stored: bytes) -> None:
        """Raise StoreError if they are a later release's. Pass damaged ones."""
        return

    def audit(self, copy: BlockingConnection) -> Findings | None:
        """Check a Redis that nobody writes to, where this game may never have run. None if it cannot."""
        return None

    def repair(self, context: RepairContext) -> list[Fix]:
        """The next things to do, which must not depend on each other. It is asked until it has none."""
        return []

    def announcement(self, text: str) -> bytes | None:
        """A message's body, which shows a line to all who are in its zone."""
        return None

    def mute(self, number: int, until_s: int) -> bytes | None:
        """A message's body, for one player. The highest number counts, and a time of 0 unmutes."""
        return None

    def has_progress(self, record: bytes) -> bool | None:
        """Whether an offline player has really played. None leaves the guest to this game's own shards."""
        return None

    def expiry(self, before_s: int) -> bytes | None:
        """A message's body, for a zone whose listing has been idle since then."""
        return None

    def metrics(self, connection: BlockingConnection) -> Collector | None:
        """Its own metrics of a whole world, which ops serves. Collecting may raise StoreError."""
        return None

    def land_map(self, connection: BlockingConnection) -> LandMap | None:
        return None
