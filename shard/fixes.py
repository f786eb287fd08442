"""What `tessera repair` hands to a game, and what it gets back."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from store.accounts import DOOR
from store.backup_keys import PREFIX
from store.checksums import MESSAGE, correct
from store.commits import Changes
from store.connections import BlockingConnection
from store.mending import Update, mend
from store.requests import Request
from store.set_aside import SetAside


@dataclass(frozen=True)
class Case:
    copy: BlockingConnection
    """A snapshot of the world, whose keys are sound but for the game's own records."""
    settings: Any
    """Has every setting as an attribute."""
    backup: BlockingConnection | None
    write_off: bool
    """Whether a player or a match that can be found nowhere may be given up."""
    put_back: frozenset[bytes]
    """What this run has cleared already, as it was stored. If it is set aside again, its rule still fails."""

    @property
    def may_settle(self) -> bool:
        """Whether the rest of what is lost may be given up, once the players are back."""
        return self.write_off or self.backup is not None


class Fix(NamedTuple):
    text: str
    changes: Changes | Request[Any]
    """Changes are one commit, which is dropped if a zone in it has changed since the snapshot."""


def relist(case: Case, game: str, account: int, zone: str) -> Fix:
    """It is dropped if the player has moved, or logged in or out, since the snapshot."""
    key = PREFIX + f"game:{game}:player:{account}".encode()
    request = mend(
        updates=[Update("player", key, {"zone": zone.encode()})],
        expects=[(("HGET", key, "sum"), case.copy.client.hget(key, "sum"))],
    )
    return Fix(f"listed account {account} in zone {zone}, where it is", request)


def body_of(item: SetAside) -> bytes | None:
    """A message that was set aside, as it was written, if that can be known."""
    if item.kind != "message":
        return None
    is_newcomer = item.zone == DOOR and not item.data[0]
    return item.data[0] if item.is_intact or is_newcomer else correct(item.data[0], MESSAGE)
