"""What is stored for every room game. Each record is a msgpack map, whose keys never change."""

from typing import Annotated, Any, Generic, Literal, Self, TypeVar

import msgpack
from pydantic import BaseModel, Field

from shard.rooms.limits import LOBBY_ROOMS
from store.accounts.admin_actions import FOR_EVER_S

Options = TypeVar("Options", bound=BaseModel)

# The head of every room's zone, and the part that holds its members.
HEAD = b"\x01"
MEMBERS = 0
MATCH_PREFIX = "match-"


def lobby_of(account: int) -> str:
    return f"hall-{account % LOBBY_ROOMS}"


class Record(BaseModel):
    def encode(self) -> bytes:
        return msgpack.packb(self.model_dump(exclude_defaults=True, by_alias=True))

    @classmethod
    def decode(cls, data: bytes) -> Self:
        """Raises ValueError if it is damaged."""
        return cls.model_validate(msgpack.unpackb(data))


class Member(Record):
    """A player who is online is a member of one room: the match that they have open, or a lobby."""

    account: int
    name: str
    last_command: Annotated[int, Field(ge=0, lt=2**63)] = 0
    last_outcomes: Annotated[int, Field(ge=0, lt=2**63)] = 0
    matches: list[str] = []
    """Those that they play in, and have not yet been seen to end."""
    hosted: list[str] = []
    """Those of them that they created."""
    message: str | None = None
    """Why they were sent back to the lobby."""
    muted_until_s: Annotated[int, Field(le=FOR_EVER_S)] = 0
    mute_number: int = 0
    """That of the admin action which set it. Only the highest counts."""
    misses_until_s: int = 0
    """Each try to join a match that does not exist puts this further ahead."""


class MemberList(Record):
    members: list[Member] = Field(default=[], alias="guests")


class Creation(Record, Generic[Options]):
    options: Options = Field(alias="request")
    seed: bytes


class RoomMessage(Record, Generic[Options]):
    """The body of a message to a room. An offline player is stored as an arrival."""

    type: Literal["arrive", "nudge", "info", "mute", "log_out", "vacate", "expire", "forget"]
    """A nudge says that one of a player's listings has changed. A deleted account vacates its matches.
    To forget is to take a finished match out of an account's lobby."""
    member: Member | None = Field(default=None, alias="guest")
    creation: Creation[Options] | None = Field(default=None, alias="founding")
    text: str = ""
    """Of an info, which is for the message's account, or else for all in the room."""
    time_s: Annotated[int, Field(le=FOR_EVER_S)] = 0
    """The end of a mute; or the time since when a match must have been idle to expire."""
    number: int = 0
    """Of a mute's admin action."""
    hops: int = 0


def message_type(options: type[BaseModel]) -> type[RoomMessage[Any]]:
    """What decodes the messages of a game with these options."""
    return RoomMessage[options]  # type: ignore[valid-type]
