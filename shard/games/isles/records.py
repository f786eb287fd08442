"""What Isles stores besides the board itself. Each is a msgpack map, and these keys never change."""

from typing import Annotated, Literal, Self

import msgpack
from pydantic import BaseModel, Field, NonNegativeInt

from protocol.isles import Card, Host, Line, Order, Settings, State
from store.accounts.admin_actions import FOR_EVER_S

# The head of every zone.
FORMAT = b"\x01"
# The parts of a zone.
GUESTS, TABLE, CHAT, WORLD = PARTS = range(4)
# A hall's guests are saved together, so the lobby is spread over this many zones.
HALLS = 64
MATCH_PREFIX = "match-"


def hall_of(account: int) -> str:
    return f"hall-{account % HALLS}"


class Record(BaseModel):
    def encode(self) -> bytes:
        return msgpack.packb(self.model_dump(exclude_defaults=True))

    @classmethod
    def decode(cls, data: bytes) -> Self:
        """Raises ValueError if it is damaged."""
        return cls.model_validate(msgpack.unpackb(data))


class Guest(Record):
    """A player who is online is a guest of one zone: the match that they have open, or a hall."""

    account: int
    name: str
    last_command: Annotated[int, Field(ge=0, lt=2**63)] = 0
    last_outcomes: Annotated[int, Field(ge=0, lt=2**63)] = 0
    matches: list[str] = []
    """Those that they sit in, and have not yet been seen to end."""
    hosted: list[str] = []
    """Those of them that they founded."""
    message: str | None = None
    muted_until_s: Annotated[int, Field(le=FOR_EVER_S)] = 0
    mute_number: int = 0
    """That of the order which set it. Only the highest counts."""
    misses_until_s: int = 0
    """Each link of theirs that led to no match puts this a minute further ahead."""


class Guests(Record):
    guests: list[Guest] = []


class Founding(Record):
    request: Host
    seed: bytes


class Post(Record):
    """The body of a message. An offline player is stored as an arrival."""

    type: Literal["arrive", "nudge", "info", "mute", "log_out", "vacate", "expire", "forget"]
    """A nudge says that one of a player's matches has moved on. Vacating takes a deleted account's seat.
    To forget is to take a finished match out of an account's lobby."""
    guest: Guest | None = None
    founding: Founding | None = None
    text: str = ""
    """Of an info, which is for the message's account, or else for all in the zone."""
    time_s: Annotated[int, Field(le=FOR_EVER_S)] = 0
    """The end of a mute; or the time since when a match must have been idle to expire."""
    number: int = 0
    """Of a mute's order."""
    hops: int = 0


class Chair(Record):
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


class Table(Record):
    id: str
    title: str
    settings: Settings
    seed: bytes
    """Secret. The host's own seed, if there is one, is in the settings."""
    chairs: list[Chair]
    turn_s: int
    state: State = "waiting"
    turn: int = 0
    deadline_s: int = 0
    """Unix time."""
    winner: int | None = None
    idle_since_s: int = 0
    """When it was founded or ended. 0 while it is played."""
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

    def for_account(self, account: int, now_s: int) -> Card:
        result = "lost" if account in self.outs else None
        if self.card.state == "over" and result is None:
            result = "draw" if self.winner is None else "won" if self.winner == account else "lost"
        own = {"is_your_turn": account in self.awaited, "result": result}
        return self.card.model_copy(update=own | {"seconds_left": max(0, self.deadline_s - now_s)})
