"""All that the tick knows of a game. `shard.grid` and `shard.rooms` implement it, and a game builds on one.

A zone's id, its head, parts and sections of the journal, a message's body and a client's frames are opaque to
the tick. A head, part or section may come as `store.checksums.Corrupt`. A game has no clock and does no I/O,
so the same calls always give the same bytes.
"""

from collections.abc import Mapping, Sequence, Set
from typing import Protocol

from protocol.link import Detached
from shard.containment import Guard
from shard.stopwatch import Stopwatch
from shard.tick_output import TickOutput
from store.world.commits import Checkpoint, Message
from store.world.content import ContentVersion
from store.world.feeds import Feed
from store.world.journals import SavedZone
from store.world.parts import Parts


class ZoneHost(Protocol):
    """The storage side, as `shard.zones` calls it."""

    def parts_to_recover(self, saved: SavedZone) -> Sequence[int]: ...

    def open_zone(self, zone: str, saved: SavedZone, parts: Parts) -> None:
        """If it raises `Failed`, the zone stays closed and untouched, and is tried again later."""

    def deliver(self, zone: str, messages: Sequence[Message]) -> int:
        """Apply messages in order until one must wait. Returns how many were applied."""

    def weight(self, zone: str) -> int:
        """What an open zone costs, in players."""

    def checkpoint(self, zone: str, is_whole: bool = False) -> Checkpoint | None:
        """What makes the zone's sections needless. None only if it has none. Called straight after `step`.

        A whole one has all that is in memory, changed or not, to replace what may be damaged in the store.
        """

    def close_zone(self, zone: str) -> Sequence[int]:
        """Forget a zone straight after its `checkpoint` or `evict`. Returns the accounts that were in it."""

    def evict(self, zone: str) -> bool:
        """Unload what is saved and has nobody near, and say whether that was all of the zone.

        Called straight after `step`, when every earlier checkpoint has been confirmed.
        """


class SessionHost(Protocol):
    """The players' side, as `shard.attachments` calls it."""

    def attach(self, account: int, link: int, route: int, attachment: int, strict: bool) -> bool:
        """Send this player's frames down a route, a snapshot first. False if they cannot play here yet."""

    def receive(self, link: int, commands: bytes) -> Sequence[tuple[int, Detached]]:
        """Queue a gateway's batch of commands. Returns the accounts detached for bad ones."""

    def take_frames(self, link: int) -> bytes: ...

    def detach(self, account: int) -> None: ...

    def log_out(self, account: int) -> None: ...


class Streaming(Protocol):
    """For a world whose zones border on each other, and are read a part at a time."""

    def neighbours(self, zone: str) -> Sequence[str]:
        """The zones that it is cheaper to keep on the same shard as this one."""

    def region_of(self, zone: str, regions: int) -> int | None:
        """Which of so many equal, compact regions of the world it lies in."""

    def take_wanted(self) -> Mapping[str, Sequence[int]]:
        """Parts of open zones to read. A part is asked for once. To get a zone opened, post to it."""

    def load_parts(self, zone: str, parts: Parts) -> None: ...

    def read_feed(self, feed: Feed, peers: Set[str]) -> None:
        """Take what other shards have sent, straight after `begin_tick`. `peers` are those still alive."""

    @property
    def has_background_work(self) -> bool:
        """Whether there is work, now or once the wanted parts are read, that need not delay a tick."""

    def do_background_work(self) -> bool:
        """Do a few milliseconds of it, between ticks. False if there was nothing to do."""


class Game(ZoneHost, SessionHost, Protocol):
    @property
    def guard(self) -> Guard:
        """The game runs its rules through it, so that a bug in one costs nothing else."""

    @property
    def stopwatch(self) -> Stopwatch:
        """All of `step` is charged to the rules, unless the game says otherwise."""

    @property
    def catalog(self) -> bytes:
        """The payload of the CATALOG frame, which a client gets before its first snapshot."""

    @property
    def streaming(self) -> Streaming | None: ...

    def begin_tick(self, unix_s: int) -> None:
        """The wall clock may jump either way."""

    def step(self) -> TickOutput:
        """Run one tick, and return all that has changed since the last."""


class ContentProvider(Protocol):
    """The content that games are made from, for a game that stores its content in the world."""

    @property
    def version(self) -> ContentVersion: ...

    def adopt(self, version: ContentVersion) -> None: ...
