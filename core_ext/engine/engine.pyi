from collections.abc import Iterable
from typing import Any

from typing_extensions import disjoint_base

from core_ext.engine.results import Checkpoint, Departure, EngineStats, StepResult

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
        """Undo all that has been changed, sent or counted in the ledger since the savepoint, and end it."""

    def suspend(self, activities: Iterable[tuple[str, int, int]]) -> None:
        """Replace the list of work to skip: each a kind, a subject and a detail, where 0 stands for any."""

    def open_zone(self, zone: int, ids_issued: int, unsaved: int, ghost: bool = False) -> None:
        """Make room for a zone. `unsaved` masks the parts that its journal has changed."""

    def replay(self, zone: int, records: bytes, parts: int = ...) -> None:
        """Load a saved chunk or a journal entry, for a mask of parts. Raises ValueError if it is corrupt.

        In a ghost zone, a chunk that comes whole replaces the one that is there.
        """

    def add_chunk(self, chunk_x: int, chunk_y: int, tiles: bytes, heights: bytes) -> None:
        """Add and record a chunk that has just been generated."""

    def request_chunks(self, x: int, y: int) -> None:
        """Keep the nine chunks around a tile, and request them if any is missing or another shard's."""

    def keep_chunks(self, x: int, y: int) -> None:
        """Put off the eviction of the nine chunks around a tile."""

    def is_loaded(self, x: int, y: int, radius: int) -> bool: ...
    def request_player_chunks(self, zone: int) -> None: ...
    def take_chunk_requests(self) -> list[tuple[int, int]]:
        """The middle chunks of what `request_chunks` has requested."""

    def defer_chunk(self, chunk_x: int, chunk_y: int) -> None:
        """It has never been made. It is due once a player is close, or it is requested or subscribed to."""

    def take_due_chunks(self) -> list[tuple[int, int]]:
        """Each as its zone and part."""

    @property
    def size(self) -> int: ...
    def is_in_world(self, chunk_x: int, chunk_y: int) -> bool: ...
    def has_chunk(self, chunk_x: int, chunk_y: int) -> bool: ...
    def loaded_parts(self, zone: int) -> int: ...
    def mark_unsaved(self, zone: int, parts: int) -> None: ...
    def evict(self, zone: int) -> int:
        """Unload idle chunks, once the last checkpoint is confirmed. Returns how many remain."""

    def checkpoint(self, zone: int) -> Checkpoint: ...
    def close_zone(self, zone: int) -> None:
        """Forget a zone and all that is in it, saved or not."""

    def subscribe(self, zone: int, subscriber: int, parts: int, missing: int) -> None:
        """Replace the mask of parts that a shard is sent. New ones, and those `missing`, are sent whole."""

    def take_ghost_updates(self) -> list[tuple[int, int, int, bytes]]:
        """After a step: each subscriber and zone, the mask of parts that come whole, and the records."""

    def players_in(self, zone: int) -> list[int]: ...
    def count_players(self, zone: int) -> int: ...
    def position_of(self, account: int) -> tuple[int, int] | None: ...
    def extract_player(self, account: int) -> bytes:
        """Remove a player's entity from the land, and return it whole."""

    def attach(self, account: int, link: int, route: int, attachment: int, strict: bool) -> None: ...
    def detach(self, account: int) -> None: ...
    def resend_terrain(self) -> None:
        """Forget what terrain the clients have, so that each one's next frame has it again."""

    def throttle_commands(self, account: int, is_throttled: bool) -> None:
        """Keep an attached player's commands waiting, in their order, or let them go on."""

    def receive(self, link: int, commands: bytes) -> list[tuple[int, int]]:
        """Queue a gateway's commands. Returns the accounts detached for bad ones, with the reasons."""

    def set_time(self, now_s: int) -> None:
        """Real time, in seconds since 1970. It may jump either way."""

    def step(self) -> StepResult:
        """Run one tick."""

    def take_departures(self) -> list[Departure]: ...
    def take_frames(self, link: int) -> bytes: ...
    def take_ledger(self) -> dict[str, int]: ...
    def take_large_records(self) -> list[tuple[int, int]]:
        """The account and the size of each large record that a player or an entity of theirs has caused."""

    def take_stats(self) -> EngineStats:
        """All but the chunks are counted since the last call."""

    def entities(self) -> dict[int, dict[str, Any]]:
        """Every loaded entity, with its fields by name. Slow: for checks, not for rules."""

    def describe_record(self, record: bytes) -> dict[str, Any]: ...
    def tile(self, x: int, y: int) -> tuple[str, int]:
        """A loaded tile's key and height."""
