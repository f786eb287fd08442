"""One player's hold on a flag. It is saved in the flag's notes, so these keys are stored."""

import colorsys
from typing import Annotated

import msgpack
from pydantic import BaseModel, Field

from shard.games.greed.content.schema.fields import Level

GOLDEN_RATIO = 0.618034

# Notes outside these count as damaged, or they would make every rule that opens the flag fail.
Id = Annotated[int, Field(gt=0, lt=2**63)]
Uint32 = Annotated[int, Field(ge=0, lt=2**32)]
Time = Annotated[int, Field(ge=0, lt=2**33)]
Count = Annotated[int, Field(ge=0, lt=2**53)]
Amount = Annotated[float, Field(ge=0, lt=2**40)]


class Member(BaseModel):
    """A unit of the garrison."""

    id: Id
    lender: Id
    """The account that it goes back to."""
    level: Level
    """Its own, which may be above the one that it fights at."""
    post: Uint32 = 0
    """0 in the reserve."""
    is_fallen: bool = False


class RaidLog(BaseModel):
    """What has not been reported yet."""

    raiders: list[str] = Field(default_factory=list)
    fallen: list[str] = Field(default_factory=list)
    lost_credits: Count = 0
    lost_units: Count = 0


class Tenure(BaseModel):
    id: Id
    """Tells a late message about it from one about the same player's next."""
    account: Id
    mech: Id
    name: str
    party: Uint32 = 0
    clan: Uint32 = 0
    tag: str = ""
    clan_colour: Uint32 = 0

    safe_until_s: Time
    season_ends_s: Time
    wild_s: Time
    due_s: Time = 0
    """As the store has it, like the points."""
    points_per_day: Count = 0

    worked_out_s: Time
    """The time up to which the yield and the upkeep have been counted."""
    upkeep_left: Amount = 0
    credits_begun: Amount = 0
    """The part of a credit, and below of a unit, that has been yielded."""
    units_begun: Amount = 0
    units_built: Count = 0
    earned_credits: Count = 0
    tiers: dict[str, Count] = Field(default_factory=dict)

    garrison: list[Member] = Field(default_factory=list)
    mended_s: Time | None = None
    """The time up to which mending has been counted, if anything needs it."""
    struck_s: Time = 0
    raid_until_s: Time = 0
    """0 if there is no raid."""
    log: RaidLog | None = None
    next_report_s: Time = 0

    def member(self, unit_id: int) -> Member | None:
        return next((each for each in self.garrison if each.id == unit_id), None)

    def encode(self) -> bytes:
        return msgpack.packb(self.model_dump(exclude_defaults=True))

    @classmethod
    def decode(cls, notes: bytes) -> "Tenure":
        """Raises ValueError if the notes are damaged."""
        return cls.model_validate(msgpack.unpackb(notes))


def colour_of(account: int, clan: int, clan_colour: int) -> int:
    """A holder's, as 0xRRGGBB. Accounts with near numbers get far hues."""
    if clan:
        return clan_colour
    parts = colorsys.hsv_to_rgb(account * GOLDEN_RATIO % 1, 0.7, 0.95)
    return int.from_bytes(bytes(int(255 * part) for part in parts))
