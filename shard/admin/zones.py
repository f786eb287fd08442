"""Draining a shard, and moving a zone."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from protocol.common.cli import CommandError
from protocol.text import has_controls
from shard.admin import admin_log
from shard.admin.retry import REPLY_TIMEOUT_S, SAFE_TO_REPEAT, attempts, changing
from shard.grid.zone_ids import corner_of, zone_at
from store.client.connections import BlockingConnection
from store.client.requests import Request
from store.errors import Refused
from store.world import placement

T = TypeVar("T")

REFUSALS = {
    "unknown_shard": "no {kind} is called {shard!r}; 'tessera status' lists them",
    "no_peer": "{shard!r} has no peer of its game that could take its zones; start another shard first",
    "draining": "{shard!r} is drained or stopping, so it takes no zones",
    "not_open": "no shard has that zone open, since nobody is near it",
}


def drain(connection: BlockingConnection, games: Sequence[str], shard: str) -> int:
    """Returns how many zones it had, once it has none."""
    _check_id(shard)
    request = placement.cordon(games, shard)
    with changing():
        zones = _call(connection, request, shard)
        admin_log.record(connection, "drain", shard=shard)
        outlook = "it may go on draining until it is undrained"
        _wait(lambda: _call(connection, request, shard) == 0, f"{shard!r} still has zones", outlook)
    return zones


def undrain(connection: BlockingConnection, games: Sequence[str], shard: str) -> None:
    _check_id(shard)
    with changing(f"{SAFE_TO_REPEAT}, which says so if the shard is not drained"):
        if not _call(connection, placement.uncordon(games, shard), shard):
            raise CommandError(f"{shard!r} is not drained")
    admin_log.record(connection, "undrain", shard=shard)


def move_zone(connection: BlockingConnection, game: str, x: int, y: int, shard: str) -> tuple[int, int]:
    """Give the zone of a tile to a shard. Returns the zone's corner, once the shard has it."""
    _check_id(shard)
    request = placement.move_zone(game, zone_at(x, y), shard)
    with changing():
        _call(connection, request, shard, f"shard of {game}")
        admin_log.record(connection, "move-zone", x=x, y=y, shard=shard)
        _wait(lambda: _call(connection, request, shard), "the zone has not moved", "it may move yet")
    return corner_of(zone_at(x, y))


def _wait(is_done: Callable[[], bool], otherwise: str, outlook: str) -> None:
    """The action is stored by now, so a refusal does not undo it."""
    try:
        if not any(is_done() for _ in attempts()):
            raise CommandError(f"{otherwise} after {REPLY_TIMEOUT_S:g} s")
    except CommandError as error:
        raise CommandError(f"{error}; {outlook}, and {SAFE_TO_REPEAT}") from None


def _check_id(shard: str) -> None:
    if has_controls(shard):
        raise CommandError(REFUSALS["unknown_shard"].format(kind="shard", shard=shard))


def _call(connection: BlockingConnection, request: Request[T], shard: str, kind: str = "shard") -> T:
    try:
        return connection.call(request)
    except Refused as refusal:
        raise CommandError(REFUSALS[refusal.reason].format(kind=kind, shard=shard)) from None
