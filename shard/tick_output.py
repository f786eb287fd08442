"""All that a tick produces besides frames. A game keeps one `TickOutput`, and shares it."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from store.client.requests import Request
from store.world.commits import Changes, Location, Message
from store.world.quarantine import Quarantined


class PostCommitRequest(NamedTuple):
    """A request to send once the tick is saved. Without `retry` it is tried once, and may be lost."""

    request: Request[Any]
    on_answer: Callable[[Any], None]
    retry: bool


@dataclass
class TickStats:
    """What a game counts in one tick, for the shard's metrics."""

    outcomes: Counter[int] = field(default_factory=Counter)
    """The commands that were confirmed, by outcome."""
    waits: Mapping[int, int] = field(default_factory=dict)
    """Those of them that came in an earlier tick, by how many ticks earlier."""
    crossings: int = 0
    owned_chunks: int = 0
    ghost_chunks: int = 0
    work: int = 0
    """What was charged to players' budgets."""


_Buffers = tuple[Changes, dict[int, bool], list[PostCommitRequest]]


class TickOutput:
    """Keep the object and not its fields: inside a savepoint they hold only what has happened since."""

    def __init__(self) -> None:
        self.changes = Changes()
        self.present: dict[int, bool] = {}
        """The accounts that came into this shard or left it, and which they did last."""
        self.requests: list[PostCommitRequest] = []
        self.stats = TickStats()
        self._other: _Buffers = Changes(), {}, []

    def take(self) -> "TickOutput":
        """What has happened since the last call."""
        taken = TickOutput()
        taken.__dict__, self.__dict__ = self.__dict__, taken.__dict__
        return taken

    def hand_off(self, account: int, zone: str, body: bytes) -> None:
        """Post a player, or with account 0 any other entity, to a zone. The caller has removed it here."""
        self.changes.messages.append((zone, Message(account, body)))
        if account:
            self.changes.locations[account] = Location(zone)
            self.present[account] = False

    def log_out(self, account: int, zone: str, body: bytes) -> None:
        """Their next login posts `body` to the zone."""
        self.changes.locations[account] = Location(zone, body)
        self.present[account] = False

    def quarantine_message(self, zone: str, message: Message, reason: str, *, is_intact: bool) -> None:
        """A newcomer has no body to keep, and loses nothing by waiting in the inbox until the rule works."""
        if message.newcomer:
            self.changes.messages.append((zone, message))
        else:
            item = Quarantined.of_message(zone, message.account, message.body, reason, is_intact=is_intact)
            self.changes.quarantined.append(item)

    # Every rule has a savepoint, so two sets of buffers take turns and nothing is allocated.

    def open_savepoint(self) -> None:
        self._swap()

    def release_savepoint(self) -> None:
        sources: tuple[Any, ...] = (self.present, self.requests, *vars(self.changes).values())
        self._swap()
        if any(sources):
            targets: tuple[Any, ...] = (self.present, self.requests, *vars(self.changes).values())
            for source, target in zip(sources, targets, strict=True):
                if source:
                    (target.extend if isinstance(target, list) else target.update)(source)
                    source.clear()

    def roll_back(self) -> None:
        (self.changes, self.present, self.requests), self._other = self._other, (Changes(), {}, [])

    def _swap(self) -> None:
        self._other, (self.changes, self.present, self.requests) = (
            (self.changes, self.present, self.requests),
            self._other,
        )
