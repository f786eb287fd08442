"""The messages that every grid world posts to its zones. They are stored, so their keys never change."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

import msgpack
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError


class StoredModel(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True)

    def encode(self) -> bytes:
        return msgpack.packb(self.model_dump(exclude_none=True))


class Body(StoredModel):
    """A subclass has a `type` of its own."""

    @property
    def activity_kind(self) -> str:
        return f"{vars(self)['type']} message for"


class TileBody(Body):
    x: int
    y: int


class Join(TileBody):
    """A newcomer, whose entity is created near this tile."""

    type: Literal["join"] = "join"
    name: str


class Arrive(TileBody):
    """A whole entity, which is placed near this tile. An offline player is stored as one of these."""

    type: Literal["arrive"] = "arrive"
    record: bytes
    receipt: str | None = None
    origin: tuple[int, int] | None = None
    """Where it goes back to if there is no room."""
    on_foot: bool | None = None
    wakes: bool | None = None
    """Whether it spawns: its player has logged in, or died."""


class Near(TileBody):
    """Only worlds of format 1 have these, to keep land loaded. They are dropped."""

    type: Literal["near"] = "near"


class Teleport(TileBody):
    """An admin action that moves a player. It carries nothing of value, so it may miss."""

    type: Literal["teleport"] = "teleport"
    receipt: str


class TeleportReceipt(BaseModel):
    outcome: Literal["landed", "missed", "no_room"]
    x: int = 0
    y: int = 0


GridBody = Join | Arrive | Near | Teleport


def decoder_of(union: Any) -> Callable[[bytes], Any]:
    """The decoder raises ValueError for anything that is not one of the union's bodies."""
    adapter: TypeAdapter[Body] = TypeAdapter(Annotated[union, Field(discriminator="type")])

    def decode(body: bytes) -> Body:
        try:
            return adapter.validate_python(msgpack.unpackb(body, use_list=False))
        except ValidationError as error:
            raise ValueError(f"it is no message of this game: {error.errors()[0]['msg']}") from error
        except TypeError as error:
            raise ValueError("it is not msgpack") from error

    return decode
