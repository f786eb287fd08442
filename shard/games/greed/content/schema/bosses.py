"""The settings in bosses.toml."""

from typing import Annotated, Literal

from pydantic import Field

from protocol.greed.limits import MAX_BOSSES, MAX_PHASES
from shard.games.greed.content.schema import keys
from shard.games.greed.content.schema.fields import Model, Name, Percent, Text


class Barrage(Model):
    shape: Literal["diamond", "cross"]
    radius: int = Field(ge=1, le=6)
    turns: int = Field(ge=2, le=20)
    """From the marking of the tiles to the hit, in the turns of the player whom it is for."""
    pause_turns: int = Field(ge=0, le=100)
    damage_percent: int = Field(ge=1, le=100)
    """Of the mech's maximum HP. Each of its units takes a blow of the boss's turret."""
    drain_percent: Percent = 0
    """Of its own maximum HP, which the boss regains whenever it hits a mech."""


class Phase(Model):
    from_percent: int = Field(default=100, ge=1, le=100)
    """It begins once the boss is down to this share of its HP."""
    base: keys.Base
    turret: keys.Turret
    powerup: keys.Item | None = None
    releases: list[keys.Enemy] = Field(default=[], max_length=12)
    """The kinds in its hold that it may deploy from now on."""
    barrage: Barrage | None = None
    says: Text
    hint: Annotated[Text, Field(max_length=60)]


class Ending(Model):
    title: Name
    text: Text


class Boss(Model):
    title: Name
    max_hp: int = Field(ge=1, le=10_000)
    """At level 1, against one army."""
    strength_percent: int = Field(default=100, ge=10, le=400)
    phases: list[Phase] = Field(min_length=1, max_length=MAX_PHASES)
    last_words: Text
    ending: Ending | None = None


class Bosses(Model):
    party_percent: Percent = 0
    item_damage_percent: Percent = 100
    return_fire_percent: Percent = 0
    mend_percent: Percent = 0
    change_powerup: keys.Item | None = None
    change_ms: int = Field(default=0, ge=0, le=60_000)
    enemies: dict[keys.Enemy, Boss] = Field(default={}, max_length=MAX_BOSSES)
