"""All that the tick loop knows of a game.

A zone's id, its head, parts and journal entries, a message's body and a client's frames are opaque to
the loop. A head, part or entry may come as `store.checksums.Corrupt`. A game has no clock and does no I/O,
so the same calls always give the same bytes.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from protocol.link import Detached
from shard.containment import Guard
from shard.stats import TickStats
from store.client.requests import Request
from store.world.commits import Changes, Checkpoint, Message
from store.world.content import ContentVersion
from store.world.journals import Parts as Parts
from store.world.journals import SavedZone
from store.world.tick_input import Subscription, ZoneUpdate


class PostCommitRequest(NamedTuple):
    """A request to send once the tick is saved. Without `repeat` it is tried once, and may be lost."""

    request: Request[Any]
    on_answer: Callable[[Any], None]
    repeat: bool


@dataclass
class TickOutput:
    changes: Changes = field(default_factory=Changes)
    present: dict[int, bool] = field(default_factory=dict)
    """The accounts that came into this shard or left it, and which they did last."""
    errands: list[PostCommitRequest] = field(default_factory=list)
    tally: TickStats = field(default_factory=TickStats)

    def move_into(self, other: "TickOutput") -> None:
        """Add one rule's output to the tick's, and leave this empty. Rules have no tally or zones."""
        sources: tuple[Any, ...] = (self.present, self.errands, *vars(self.changes).values())
        if any(sources):
            targets: tuple[Any, ...] = (other.present, other.errands, *vars(other.changes).values())
            for source, target in zip(sources, targets, strict=True):
                if source:
                    (target.extend if isinstance(target, list) else target.update)(source)
                    source.clear()


class ContentProvider(Protocol):
    """The content that games are made from, for a game that stores its content in the world."""

    @property
    def edition(self) -> ContentVersion: ...

    def adopt(self, edition: ContentVersion) -> None: ...


class Game(Protocol):
    @property
    def guard(self) -> Guard:
        """The game runs its rules through it, so that a bug in one costs nothing else."""

    @property
    def catalog(self) -> bytes:
        """The payload of the CATALOG frame, which a client gets before its first snapshot."""

    def neighbours(self, zone: str) -> Sequence[str]:
        """The zones that it is cheaper to keep on the same shard as this one."""

    def load(self, zone: str) -> int:
        """What an open zone costs, in players."""

    def take_wanted(self) -> Mapping[str, Sequence[int]]:
        """Parts of open zones to read. A part is asked for once. To get a zone opened, post to it."""

    def watches(self) -> Mapping[str, Subscription]:
        """What to read of other zones before the next tick."""

    def parts_to_recover(self, saved: SavedZone) -> Sequence[int]: ...

    def open_zone(self, zone: str, saved: SavedZone, parts: Parts) -> None:
        """If it raises `Failed`, the zone stays shut and untouched, and is tried again later."""

    def load_parts(self, zone: str, parts: Parts) -> None: ...

    @property
    def has_chores(self) -> bool:
        """Whether there is work, now or once the wanted parts are read, that need not delay a tick."""

    def do_chore(self) -> bool:
        """Do a few milliseconds of it, between ticks. False if there was nothing to do."""

    def begin_tick(self, news: Mapping[str, ZoneUpdate], unix_s: int) -> None:
        """Take the answer to `watches`, and the wall clock, which may jump either way."""

    def deliver(self, zone: str, messages: Sequence[Message]) -> int:
        """Apply messages in order until one must wait. Returns how many were applied."""

    def attach(self, account: int, link: int, route: int, attachment: int, strict: bool) -> bool:
        """Send this player's frames down a route, a snapshot first. False if they cannot play here yet."""

    def detach(self, account: int) -> None: ...

    def log_out(self, account: int) -> None: ...

    def receive(self, link: int, commands: bytes) -> Sequence[tuple[int, Detached]]:
        """Queue a gateway's batch of commands. Returns the accounts detached for bad ones."""

    def step(self) -> TickOutput:
        """Run one tick, and return all that has changed since the last."""

    def take_frames(self, link: int) -> bytes: ...

    def checkpoint(self, zone: str, is_whole: bool = False) -> Checkpoint | None:
        """What makes the zone's journal needless, if it has changed. Called straight after `step`.

        A whole one has all that is in memory, changed or not, to replace what may be damaged in the store.
        """

    def close_zone(self, zone: str) -> Sequence[int]:
        """Forget a zone straight after its `checkpoint`. Returns the accounts that were in it."""

    def close_if_idle(self, zone: str) -> bool:
        """Unload what is saved and has nobody near, and say whether that was all of the zone.

        Called straight after `step`, when every earlier checkpoint has been confirmed.
        """
