"""One player's hold on a flag. It is saved in the flag's notes, so these keys are stored."""

import colorsys

import msgpack
from pydantic import BaseModel, Field

GOLDEN_RATIO = 0.618034


class Member(BaseModel):
    """A unit of the garrison."""

    id: int
    lender: int
    """The account that it goes back to."""
    level: int
    """Its own, which may be above the one that it fights at."""
    post: int = 0
    """0 in the reserve."""
    is_fallen: bool = False


class RaidLog(BaseModel):
    """What has not been reported yet."""

    raiders: list[str] = Field(default_factory=list)
    fallen: list[str] = Field(default_factory=list)
    lost_credits: int = 0
    lost_units: int = 0


class Tenure(BaseModel):
    id: int
    """Tells a late message about it from one about the same player's next."""
    account: int
    mech: int
    name: str
    party: int = 0
    clan: int = 0
    tag: str = ""
    clan_colour: int = 0

    safe_until_s: int
    season_ends_s: int
    wild_s: int
    due_s: int = 0
    """As the store has it, like the points."""
    points_per_day: int = 0

    worked_out_s: int
    """The time up to which the yield and the upkeep have been counted."""
    upkeep_left: float = 0
    credits_begun: float = 0
    """The part of a credit, and below of a unit, that has been yielded."""
    units_begun: float = 0
    units_built: int = 0
    earned_credits: int = 0
    tiers: dict[str, int] = Field(default_factory=dict)

    garrison: list[Member] = Field(default_factory=list)
    mended_s: int | None = None
    """The time up to which mending has been counted, if anything needs it."""
    struck_s: int = 0
    raid_until_s: int = 0
    """0 if there is no raid."""
    log: RaidLog | None = None
    next_report_s: int = 0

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
