"""All that a room game supplies. Its rules have no clock and do no I/O, and one that raises is undone."""

# ruff: noqa: B027 (the empty methods are optional hooks)

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

from pydantic import BaseModel

from protocol.rooms import FromServer, Outcome
from shard.rate_limits import Rate
from shard.rooms.records import Member, Options


class Refusal(Exception):
    """Turns a request down. Raise it before changing anything."""

    def __init__(self, reason: str, outcome: Outcome = Outcome.ILLEGAL) -> None:
        super().__init__(reason)
        self.outcome = outcome


class Create(NamedTuple):
    """Moves a member to a new match."""

    options: BaseModel


class Join(NamedTuple):
    """Moves a member to a match, or with None to the lobby."""

    match_id: str | None


class Part(NamedTuple):
    """One stored piece of a match: an attribute that is None or has `encode()`. It is saved whole."""

    attribute: str
    decode: Callable[[bytes], object]
    """Raises ValueError if it is damaged."""
    is_essential: bool = True
    """Otherwise the match plays on without a part that is damaged."""
    objects: Callable[[Any], Iterable[object]] | None = None
    """Its mutable objects, for a savepoint to copy. Without this it is encoded after each change."""


class Timer(NamedTuple):
    at_s: int = 0
    """The Unix time, or 0 for never. A match with no members is loaded for it."""
    is_due: bool = False
    longest_s: int = 2**62
    """While it is further off than this, as when the clock is set back, `update` runs each second."""


class Summary(Protocol):
    """What a lobby shows of a match, without loading it."""

    @property
    def match_id(self) -> str: ...

    @property
    def finished_s(self) -> int | None: ...

    def is_hosted_by(self, member: Member) -> bool: ...

    def view(self, account: int, now_s: int) -> FromServer: ...

    def encode(self) -> bytes: ...

    @classmethod
    def decode(cls, data: bytes) -> Self: ...


class Listing(NamedTuple):
    summary: Summary
    """It is kept, to compare with the next, so it must not change afterwards."""
    accounts: set[int]
    """Those who have it among their own matches."""
    is_public: bool
    idle_since_s: int = 0
    """The Unix time from which its expiry counts. 0 while it cannot expire."""


class Match(ABC):
    def __init__(self) -> None:
        self.dirty: set[int] = set()
        """The parts that have changed in this tick. A rule adds those that it changes or creates."""
        self.events: list[Any] = []
        """What else a rule wants `view` to know of this tick. It is not stored."""
        self.is_closed = False
        """Set it to delete the match, and send its members to the lobby."""
        self.work = 0
        """Done, and not yet charged to anyone's budget."""

    @abstractmethod
    def view(self, account: int, is_snapshot: bool, sent: dict[str, Any], now_s: int) -> Iterable[FromServer]:
        """What a member sees, or what of it has changed. `sent` is for notes on what this client has."""

    @abstractmethod
    def listing(self) -> Listing: ...

    def has_player(self, account: int) -> bool:
        """A player gets in even when the room is full."""
        return account in self.listing().accounts

    def timer(self, now_s: int) -> Timer:
        return Timer()

    def timer_payers(self) -> Sequence[int]:
        """Whose budgets pay for `on_timer`. It waits while all of them must."""
        return sorted(self.listing().accounts)

    def on_timer(self, now_s: int) -> None:
        """If this or `update` raises, the match is quarantined."""

    def update(self, now_s: int) -> None:
        """After the commands of each tick in which anything has happened in the room."""

    def on_attach(self, account: int) -> None:
        """A member's client has attached, for the first time or again."""

    def on_delete(self, account: int, now_s: int) -> None:
        """An account in its listing has been deleted."""

    def on_forget(self, account: int) -> None:
        """The account has too many finished matches, and should leave this one's listing."""

    def validate(self) -> None:
        """Raises ValueError if the parts that were loaded do not belong together."""


class Request(Protocol):
    @property
    def do(self) -> str: ...


M = TypeVar("M", bound=Match)
R = TypeVar("R", bound=Request)


class RoomGame(ABC, Generic[M, R, Options]):
    name: str
    catalog: bytes
    parts: Mapping[int, Part]
    """By number, from 1. Every match has the first, which is dirty when it is created."""
    options: type[Options]
    summary: type[Summary]
    rates: Mapping[str, Rate]
    """How often a member may make each kind of request, by its `do`."""

    @abstractmethod
    def create(self, match_id: str, options: Options, seed: bytes, host: Member, now_s: int) -> M: ...

    @abstractmethod
    def load(self, parts: Mapping[int, Any]) -> M:
        """From its decoded parts. One that is absent or damaged is None."""

    @abstractmethod
    def decode_request(self, payload: bytes) -> R:
        """Raises ValueError, with a reason that can be shown."""

    @abstractmethod
    def handle(self, member: Member, match: M | None, request: R, now_s: int) -> Create | Join | None:
        """Runs once for each command. In the lobby there is no `match`."""

    @abstractmethod
    def view_lobby(self, own: list[Any], public: list[Any]) -> FromServer:
        """From the views of the summaries."""


AnyRoomGame = RoomGame[Any, Any, Any]
