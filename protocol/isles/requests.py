"""What a client may ask. A command has the one verb REQUEST, followed by one of these."""

from typing import Annotated, Literal

import msgpack
from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from protocol.isles.basics import Key, MatchId, Number, Order, Settings, TurnLength
from protocol.isles.limits import MAX_CHAT_CHARACTERS
from protocol.rooms import FromClient


class Host(FromClient):
    """Create a match, sit in its seat 0, and open it."""

    do: Literal["host"] = "host"
    title: str = Field(min_length=1, max_length=40)
    race: Key
    settings: Settings = Settings()


class Open(FromClient):
    """Go to a match, or with None to the lobby. A snapshot follows."""

    do: Literal["open"] = "open"
    match: MatchId | None = None


class Sit(FromClient):
    """Before the start: take the first free seat, or change your race."""

    do: Literal["sit"] = "sit"
    race: Key


class SetComputer(FromClient):
    """The host, before the start: put a computer player in a free seat, or take it out."""

    do: Literal["computer"] = "computer"
    seat: Number
    seated: bool = True
    race: Key | None = None


class Start(FromClient):
    """The host starts the match. Computer players take any free seats."""

    do: Literal["start"] = "start"


class Give(FromClient):
    """Add an order. It replaces any that it cannot stand beside, such as the same army's other move."""

    do: Literal["order"] = "order"
    turn: Number
    order: Order


class Undo(FromClient):
    do: Literal["undo"] = "undo"
    turn: Number
    order: Order


class Ready(FromClient):
    do: Literal["ready"] = "ready"
    turn: Number
    ready: bool = True


class Vote(FromClient):
    """For another turn length. None takes a vote back."""

    do: Literal["vote"] = "vote"
    turn_s: TurnLength | None = None


class Say(FromClient):
    do: Literal["say"] = "say"
    text: str = Field(min_length=1, max_length=MAX_CHAT_CHARACTERS)


class Resign(FromClient):
    """Before the start this frees your seat, or calls the match off if you are its host."""

    do: Literal["resign"] = "resign"


Request = Host | Open | Sit | SetComputer | Start | Give | Undo | Ready | Vote | Say | Resign

_REQUEST: TypeAdapter[Request] = TypeAdapter(
    Annotated[Request, Field(discriminator="do")], config=ConfigDict(defer_build=True)
)


def decode_request(payload: bytes) -> Request:
    """Raises ValueError, with a reason that can be shown."""
    try:
        return _REQUEST.validate_python(msgpack.unpackb(payload))
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(str(part) for part in problem["loc"][1:]) or "do"
        raise ValueError(f"{key[:60]!r}: {problem['msg'][:200]}") from None
    except ValueError:
        raise ValueError("a request is one msgpack map") from None
