"""What the wires of all room games share. Requests and notices are msgpack maps, whose keys never change."""

from enum import IntEnum
from typing import Literal

import msgpack
from pydantic import BaseModel, ConfigDict

# The one verb of a command. A request follows it.
REQUEST = 1


class Outcome(IntEnum):
    """A refusal comes after a `Refusal` notice that gives its reason in words."""

    DONE = 32
    MALFORMED = 64
    ILLEGAL = 65
    LATE = 66
    FOREIGN = 67
    TOO_OFTEN = 68
    MUTED = 69
    FAILED = 70


class FromServer(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class FromClient(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", defer_build=True)


class Hall(FromServer):
    """Sent with a snapshot in the lobby, in place of a match's view."""

    type: Literal["hall"] = "hall"
    message: str | None = None
    """Why you were sent back, as from a match that does not exist."""


class Refusal(FromServer):
    type: Literal["refusal"] = "refusal"
    number: int
    reason: str


class Info(FromServer):
    """A line from the operators: an announcement, or that you are muted."""

    type: Literal["info"] = "info"
    text: str


def encode(model: FromClient | FromServer) -> bytes:
    return msgpack.packb(model.model_dump())
