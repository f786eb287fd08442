"""What `tessera repair` hands to a game, and what it gets back."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from store.accounts import DOOR
from store.checksums import MESSAGE, correct
from store.commits import Changes, SetAside
from store.connections import BlockingConnection
from store.requests import Request


@dataclass(frozen=True)
class Case:
    copy: BlockingConnection
    """A snapshot of the world, whose keys are sound but for the game's own records."""
    settings: Any
    """Has every setting as an attribute."""
    backup: BlockingConnection | None
    write_off: bool
    """Whether a player or a match that can be found nowhere may be given up."""
    put_back: set[bytes] = field(default_factory=set)
    """What this run has put back already. If it is set aside again, its rule still fails."""

    @property
    def may_settle(self) -> bool:
        """Whether the rest of what is lost may be given up, once the players are back."""
        return self.write_off or self.backup is not None


class Fix(NamedTuple):
    text: str
    changes: Changes | Request[Any]
    """Changes are one commit, which is dropped if a zone in it has changed since the snapshot."""


def body_of(item: SetAside) -> bytes | None:
    """A message that was set aside, as it was written, if that can be known."""
    if item.kind != "message":
        return None
    is_newcomer = item.zone == DOOR and not item.data[0]
    return item.data[0] if item.is_intact or is_newcomer else correct(item.data[0], MESSAGE)
