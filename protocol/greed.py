"""GREED's vocabulary. These numbers are stored and sent: add to them, and never renumber."""

from enum import IntEnum

from protocol.view import ENGINE_FIELDS, Audience, Field


class Kind(IntEnum):
    MECH = 1
    ALLY = 2
    HOSTILE = 3
    LOOT = 4
    TRIGGER = 5


class Verb(IntEnum):
    MOVE = 1
    WAIT = 2


class Outcome(IntEnum):
    """How a command ended. From QUEUE_FULL up it was refused, and took no turn. All stay below 128."""

    MOVED = 0
    WAITED = 1
    BLOCKED = 2
    ATTACKED = 3
    TRIGGERED = 4
    QUEUE_FULL = 64


class EventKind(IntEnum):
    HIT = 1
    DESTROYED = 2
    PICKED_UP = 3
    REPAIRED = 4


FIELDS = (
    *ENGINE_FIELDS,
    Field(6, "hp", Audience.EVERYONE),
    Field(7, "max_hp", Audience.EVERYONE),
    Field(8, "base", Audience.EVERYONE, table="bases"),
    Field(9, "turret", Audience.EVERYONE, table="turrets"),
    Field(10, "level", Audience.EVERYONE),
    Field(11, "target", Audience.EVERYONE),
    Field(12, "credits", Audience.SELF),
    Field(13, "deaths", Audience.SELF),
    Field(14, "trigger", Audience.EVERYONE, table="triggers"),
    Field(15, "saved_time", Audience.NOBODY),
    Field(16, "pursuit_left", Audience.NOBODY),
    Field(17, "provoker", Audience.NOBODY),
    Field(18, "grudge_left", Audience.NOBODY),
)
