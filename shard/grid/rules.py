"""What a game gives a grid world, besides its subclass of the Cython `Engine`."""

from collections.abc import Collection
from typing import Protocol, TypeVar

from shard.grid.messages import Arrive, GridBody, Join

B = TypeVar("B")


class Terrain(Protocol):
    @property
    def solid_tile(self) -> int:
        """Fills a chunk whose generation has failed."""

    def generate(self, chunk_x: int, chunk_y: int) -> None:
        """Add a new chunk to the engine, with its first entities."""

    def is_outdated(self, chunk_x: int, chunk_y: int) -> bool:
        """Whether a chunk that has been loaded needs `revise`. This must be quick."""

    def revise(self, chunk_x: int, chunk_y: int) -> None:
        """Give a stored chunk what the game has added to the land since it was made."""

    def start_for(self, seed: int) -> tuple[int, int]:
        """A safe tile for a newcomer."""

    def place(self, account: int, body: Join | Arrive) -> tuple[int, int] | None:
        """Put an entity on the nearest tile that suits it. None if there is no room."""


class MessageRules(Protocol[B]):
    """`B` is the union of the game's own messages."""

    def decode(self, body: bytes) -> GridBody | B: ...

    def is_ready(self, body: B) -> bool:
        """Whether the land that it needs is loaded. If not, ask for it."""

    def is_best_effort(self, body: B) -> bool:
        """Whether it is dropped, and not quarantined, if its rule fails: a player could fill the store."""

    def apply(self, zone: str, account: int, body: B) -> None: ...

    def on_delete(self, account: int, record: bytes) -> None:
        """Book a deleted account's entity as destroyed."""


class PlayerRules(Protocol):
    """These run outside a savepoint, so each runs its own work through the guard."""

    def on_spawn(self, account: int, *, is_new: bool) -> None:
        """A player has been placed after joining, logging in or dying."""

    def on_handoff(self, account: int) -> None:
        """A player has been placed who was in the world all along. Their messages have followed them."""

    def can_attach(self, account: int) -> bool: ...

    def on_attach(self, account: int) -> None: ...

    def on_detach(self, account: int) -> None: ...

    def logout_delay_ticks(self, account: int) -> int | None:
        """None if the player may go at once."""

    def log_out(self, account: int) -> bool:
        """False if it has failed, and must be tried again."""

    def on_leave(self, accounts: Collection[int]) -> None:
        """These have left the shard, and get no frame of this tick. Called in every tick."""
