from collections.abc import Iterable
from typing import Any

from typing_extensions import disjoint_base

CHUNK_SIDE: int
ZONE_SIDE: int
MAX_ZONES_ACROSS: int

@disjoint_base
class Engine:
    """A zone is `zone_y * MAX_ZONES_ACROSS + zone_x`. A part is one of its 64 chunks, row by row."""

    def __init__(self, size: int, seed: int, tick_ms: int) -> None: ...
    def open_savepoint(self) -> None:
        """Start keeping what `roll_back` needs. Until then, do not play, step, attach, detach or unload."""

    def release_savepoint(self) -> None: ...
    def roll_back(self) -> None:
        """Undo all that has been changed, told or booked since the savepoint, and end it."""

    def suspend(self, activities: Iterable[tuple[str, int, int]]) -> None:
        """Replace the list of work to skip: each a kind, a subject and a detail, where 0 stands for any."""

    def open_zone(self, zone: int, ids_issued: int, unsaved: int, ghost: bool = False) -> None:
        """Make room for a zone. `unsaved` masks the parts that its journal has changed."""

    def replay(self, zone: int, records: bytes, parts: int = ...) -> None:
        """Load a saved chunk or a journal entry, for a mask of parts. Raises ValueError if it is corrupt."""

    def add_land(self, chunk_x: int, chunk_y: int, tiles: bytes, heights: bytes) -> None:
        """Add and record a chunk that has just been generated."""

    def want_land(self, x: int, y: int) -> None:
        """Keep the nine chunks around a tile, and ask for them if any is missing or another shard's."""

    def keep_land(self, x: int, y: int) -> None:
        """Put off the eviction of the nine chunks around a tile."""

    def has_land(self, x: int, y: int, radius: int) -> bool: ...
    def want_players_land(self, zone: int) -> None: ...
    def take_wanted_land(self) -> list[tuple[int, int]]:
        """The middle chunks of what `want_land` has asked for."""

    def is_in_world(self, chunk_x: int, chunk_y: int) -> bool: ...
    def has_chunk(self, chunk_x: int, chunk_y: int) -> bool: ...
    def mark_unsaved(self, zone: int, parts: int) -> None: ...
    def evict(self, zone: int) -> int:
        """Unload idle chunks, once the last checkpoint is confirmed. Returns how many remain."""

    def checkpoint(self, zone: int) -> tuple[int, int, dict[int, bytes]]:
        """The ids issued, the mask of parts that hold players, and the parts changed since the last."""

    def close_zone(self, zone: int) -> None:
        """Forget a zone and all that is in it, saved or not."""

    def players_in(self, zone: int) -> list[int]: ...
    def count_players(self, zone: int) -> int: ...
    def position_of(self, account: int) -> tuple[int, int] | None: ...
    def take_out(self, account: int) -> bytes:
        """Remove a player's entity from the land, and return it whole."""

    def attach(self, account: int, link: int, route: int, attachment: int, strict: bool) -> None: ...
    def detach(self, account: int) -> None: ...
    def hold_commands(self, account: int, is_held: bool) -> None:
        """Keep an attached player's commands waiting, in their order, or let them go on."""

    def receive(self, link: int, commands: bytes) -> list[tuple[int, int]]:
        """Queue a gateway's commands. Returns the accounts detached for bad ones, with the reasons."""

    def set_time(self, now_s: int) -> None:
        """Real time, in seconds since 1970. It may jump either way."""

    def step(self) -> tuple[list[tuple[int, int, int, bytes]], dict[int, int]]:
        """Run one tick.

        Returns (zone, ids issued, mask of changed parts, records) for each zone that changed, and the
        new zone of each account that entered one.
        """

    def take_departures(self) -> list[tuple[int, tuple[int, int], tuple[int, int], bytes]]:
        """What stepped onto other shards' land: the account or 0, from where, to where, and its record."""

    def take_frames(self, link: int) -> bytes: ...
    def take_ledger(self) -> dict[str, int]: ...
    def take_large_records(self) -> list[tuple[int, int]]:
        """The account and the size of each large record that a player or their unit has caused."""

    def take_tally(self) -> tuple[dict[int, int], dict[int, int], int, int, int]:
        """The fields of a `shard.stats.Tally`, counted since the last call."""

    def entities(self) -> dict[int, dict[str, Any]]:
        """Every loaded entity, with its fields by name. Slow: for checks, not for rules."""

    def describe_traveller(self, record: bytes) -> dict[str, Any]: ...
    def tile(self, x: int, y: int) -> tuple[str, int]:
        """A loaded tile's key and height."""
