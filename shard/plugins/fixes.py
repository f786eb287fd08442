"""What `tessera repair` hands to a game, and what it gets back."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from store.accounts.logins import ENTRY_ZONE
from store.checksums import MESSAGE, correct
from store.client.connections import BlockingConnection
from store.client.requests import Request
from store.world.checks.repair import relocate_player
from store.world.commits import Changes
from store.world.quarantine import Quarantined


@dataclass(frozen=True)
class RepairContext:
    copy: BlockingConnection
    """A snapshot of the world, whose keys are sound but for the game's own records."""
    settings: Any
    """Has every setting as an attribute."""
    backup: BlockingConnection | None
    write_off: bool
    """Whether a player or a match that can be found nowhere may be given up."""
    put_back: frozenset[bytes]
    """What this run has cleared already, as it was stored. If it comes back, its rule still fails."""

    @property
    def may_settle(self) -> bool:
        """Whether the rest of what is lost may be given up, once the players are back."""
        return self.write_off or self.backup is not None


class Fix(NamedTuple):
    text: str
    changes: Changes | Request[Any]
    """Changes are one commit, which is dropped if a zone in it has changed since the snapshot."""


def correct_location(context: RepairContext, game: str, account: int, zone: str) -> Fix:
    request = relocate_player(context.copy.client, game, account, zone)
    return Fix(f"listed account {account} in zone {zone}, where it is", request)


def body_of(item: Quarantined) -> bytes | None:
    """A message that was quarantined, as it was written, if that can be known."""
    if item.kind != "message":
        return None
    is_newcomer = item.zone == ENTRY_ZONE and not item.data[0]
    return item.data[0] if item.is_intact or is_newcomer else correct(item.data[0], MESSAGE)
