"""The bodies of GREED's inbox messages. They are stored, so their keys never change."""

from typing import Annotated, Literal

import msgpack
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from protocol.greed import MAX_CARRIED, MAX_CREDITS
from store.accounts.admin_actions import FOR_EVER_S


class _Body(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True)

    def encode(self) -> bytes:
        return msgpack.packb(self.model_dump(exclude_none=True))


class _Addressed(_Body):
    x: int
    y: int


class Join(_Addressed):
    """A newcomer, who gets a mech near this tile."""

    type: Literal["join"] = "join"
    name: str


class Arrive(_Addressed):
    """A whole unit, which lands near this tile. An offline player is stored as one of these."""

    type: Literal["arrive"] = "arrive"
    record: bytes
    receipt: str | None = None
    origin: tuple[int, int] | None = None
    """Where it goes back to if there is no room."""
    on_foot: bool | None = None
    wakes: bool | None = None
    """Whether it has logged in or been revived."""


class Blow(_Addressed):
    """Damage, repair, a powerup or an order for a unit elsewhere. It follows once, and then misses."""

    type: Literal["blow"] = "blow"
    victim: int
    attacker: int
    army: int
    damage: int
    effect: int = 0
    account: int = 0
    item: str | None = None
    order: int = 0
    goal: int = 0
    followed: bool | None = None
    leaves_nothing: bool | None = None
    """A deleted account's unit is disbanded with its cargo and credits."""


class Near(_Addressed):
    """The sender has a player in the chunk of this tile, or one about to land there."""

    type: Literal["near"] = "near"


class Teleport(_Addressed):
    """An operator's order to move a mech. It carries nothing of value, so it may miss."""

    type: Literal["teleport"] = "teleport"
    receipt: str


class Said(_Addressed):
    """A notice for all who can see this tile."""

    type: Literal["said"] = "said"
    notice: bytes
    number: int
    """Tells a line that is said twice from one that is delivered twice."""


class Announcement(_Body):
    """From an operator, for every player in the zone."""

    type: Literal["announcement"] = "announcement"
    text: str


class Mute(_Body):
    number: int
    """Only the highest counts."""
    until_s: int = Field(ge=0, le=FOR_EVER_S)
    """0 lifts it."""


class Gift(_Body):
    """From an operator: credits, and `count` each of an item and of a unit."""

    receipt: str
    credits: int = Field(default=0, ge=0, le=MAX_CREDITS)
    item: str | None = None
    base: str | None = None
    turret: str | None = None
    level: int = Field(default=1, ge=1)
    count: int = Field(default=1, ge=1, le=MAX_CARRIED)


class PlayerMessage(_Body):
    """For a player, wherever they are. One that finds them gone is sent on."""

    type: Literal["letter"] = "letter"
    hops: int = 0
    xp: int = 0
    unit: int = 0
    unit_xp: int = 0
    enemy: str | None = None
    """What they helped to defeat."""
    lost_unit: int = 0
    notice: bytes | None = None
    party_changed: bool | None = None
    mute: Mute | None = None
    gift: Gift | None = None
    logs_out: bool | None = None
    returned_item: str | None = None
    """They used it on a unit of another shard, which it did not reach."""

    @property
    def is_kept(self) -> bool:
        """Whether it waits for a player who is offline."""
        return self.notice is None and not self.party_changed


class TeleportReceipt(BaseModel):
    outcome: Literal["landed", "missed", "no_room"]
    x: int = 0
    y: int = 0


class GiftReceipt(BaseModel):
    given: str = ""
    refusal: str = ""


Body = Join | Arrive | Blow | Near | Teleport | Said | Announcement | PlayerMessage
_BODY: TypeAdapter[Body] = TypeAdapter(Annotated[Body, Field(discriminator="type")])


def decode(body: bytes) -> Body:
    """Raises ValueError for anything that is not a message."""
    try:
        return _BODY.validate_python(msgpack.unpackb(body, use_list=False))
    except ValidationError as error:
        raise ValueError(f"it is no message of this game: {error.errors()[0]['msg']}") from error
    except TypeError as error:
        raise ValueError("it is not msgpack") from error
