"""What Isles stores besides the board itself. Each is a msgpack map, and these keys never change."""

# ruff: noqa: RUF012 (these are pydantic models, which copy their defaults)

from pydantic import Field, NonNegativeInt

from protocol.isles import Card, Line, Order, Settings, State
from shard.rooms.records import Member, Record

# The parts of a match.
STATUS, CHAT, WORLD = 1, 2, 3


class Slot(Record):
    """One seat: who plays it, and what they have asked for in this turn."""

    account: int = 0
    """0 while it is free, and for a computer player."""
    name: str | None = None
    race: str | None = None
    orders: list[Order] = []
    is_ready: bool = False
    has_acted: bool = False
    missed_turns: NonNegativeInt = 0
    vote_s: int | None = None
    is_out: bool = False
    has_forgotten: bool = False
    """Whether the match has left this person's lobby."""


class MatchStatus(Record):
    id: str
    title: str
    settings: Settings
    seed: bytes
    """Secret. The host's own seed, if there is one, is in the settings."""
    slots: list[Slot] = Field(alias="chairs")
    turn_s: int
    state: State = "waiting"
    turn: int = 0
    deadline_s: int = 0
    """Unix time."""
    winner: int | None = None
    idle_since_s: int = 0
    """When it was created or ended. 0 while it is played."""
    is_paused: bool = False
    """Everyone is away. Unless someone returns, it ends at the deadline."""


class ChatLog(Record):
    lines: list[Line] = []


class StoredCard(Record):
    """What the lobby shows of a match. It is derived, and written in the commit that changes the match."""

    card: Card
    deadline_s: int
    awaited: list[int]
    outs: list[int]
    winner: int | None
    """All by account. A computer that has won is 0."""
    ended_s: int = 0

    @property
    def match_id(self) -> str:
        return self.card.id

    @property
    def finished_s(self) -> int | None:
        return self.ended_s if self.card.state == "over" else None

    def is_hosted_by(self, member: Member) -> bool:
        return self.card.names[:1] == [member.name] and member.account not in self.outs

    def view(self, account: int, now_s: int) -> Card:
        result = "lost" if account in self.outs else None
        if self.card.state == "over" and result is None:
            result = "draw" if self.winner is None else "won" if self.winner == account else "lost"
        own = {"is_your_turn": account in self.awaited, "result": result}
        return self.card.model_copy(update=own | {"seconds_left": max(0, self.deadline_s - now_s)})
