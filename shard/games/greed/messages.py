"""The bodies of GREED's inbox messages. They are stored, so their keys never change."""

from typing import Annotated, Literal

import msgpack
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter


class _Addressed(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True)

    x: int
    y: int

    def encode(self) -> bytes:
        return msgpack.packb(self.model_dump(exclude_none=True))


class Join(_Addressed):
    """A newcomer, who gets a mech near this tile."""

    type: Literal["join"] = "join"
    name: str


class Arrive(_Addressed):
    """A whole mech, which lands near this tile. An offline player is stored as one of these."""

    type: Literal["arrive"] = "arrive"
    record: bytes
    receipt: str | None = None
    origin: tuple[int, int] | None = None
    """Where it goes back to if there is no room."""


class Teleport(_Addressed):
    """An operator's order to move a mech. It carries nothing of value, so it may miss."""

    type: Literal["teleport"] = "teleport"
    receipt: str


class TeleportReceipt(BaseModel):
    outcome: Literal["landed", "missed", "no_room"]
    x: int = 0
    y: int = 0


Body = Join | Arrive | Teleport
_BODY: TypeAdapter[Body] = TypeAdapter(Annotated[Body, Field(discriminator="type")])


def decode(body: bytes) -> Body:
    return _BODY.validate_python(msgpack.unpackb(body, use_list=False))
