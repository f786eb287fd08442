"""The bodies of GREED's own messages. They are stored, so their keys never change."""

from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel, Field

from protocol.greed.limits import MAX_CARRIED, MAX_CREDITS
from protocol.greed.notices import Report
from shard.grid.messages import Body, GridBody, StoredModel, TileBody, decoder_of
from store.accounts.admin_actions import FOR_EVER_S

CHAT_KINDS = ("chat line for", "said message for", "said_to_world message for")


class Blow(TileBody):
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


class Said(TileBody):
    """A notice for all who can see this tile."""

    type: Literal["said"] = "said"
    notice: bytes
    number: int
    """Tells a line that is said twice from one that is delivered twice."""


class SaidToWorld(Body):
    """As `Said`, for every player of the shard that takes it."""

    type: Literal["said_to_world"] = "said_to_world"
    notice: bytes
    number: int


class Announcement(Body):
    """From an operator, for every player in the zone."""

    type: Literal["announcement"] = "announcement"
    text: str


class Mute(StoredModel):
    number: int
    """Only the highest counts."""
    until_s: int = Field(ge=0, le=FOR_EVER_S)
    """0 lifts it."""


class Gift(StoredModel):
    """From an operator: credits, and `count` each of an item and of a unit."""

    receipt: str
    credits: int = Field(default=0, ge=0, le=MAX_CREDITS)
    item: str | None = None
    base: str | None = None
    turret: str | None = None
    level: int = Field(default=1, ge=1)
    count: int = Field(default=1, ge=1, le=MAX_CARRIED)


class HoldingDue(TileBody):
    """For a flag whose claim is due, or whose holder gives it up."""

    type: Literal["holding"] = "holding"
    holder: int
    tenure: int
    is_abandoned: bool | None = None
    salvage: int | None = None
    """From a repair: the damaged flag or the stray unit on this tile, which the holder gets back."""


class HoldingNews(BaseModel):
    report: Report | None = None
    text: str | None = None
    ended: int = 0
    """The tenure that is over."""


class PlayerMessage(Body):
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
    clan_changed: bool | None = None
    guest: int = 0
    """A newcomer who has accepted their invitation, and is answered with `host_at`."""
    host_at: int | None = None
    mute: Mute | None = None
    gift: Gift | None = None
    logs_out: bool | None = None
    returned_item: str | None = None
    """They used it on a unit of another shard, which it did not reach."""
    holding: HoldingNews | None = None
    parcel: bytes | None = None
    """The record of a pile: units and credits that are nowhere else."""

    @property
    def is_kept(self) -> bool:
        """Whether it waits for a player who is offline."""
        return self.notice is None and not (self.party_changed or self.clan_changed)

    @property
    def activity_kind(self) -> str:
        return "player message for" if self.is_kept else CHAT_KINDS[0]


class GiftReceipt(BaseModel):
    given: str = ""
    refusal: str = ""


GreedBody = Blow | Said | SaidToWorld | Announcement | HoldingDue | PlayerMessage
decode: Callable[[bytes], GridBody | GreedBody] = decoder_of(GridBody | GreedBody)
