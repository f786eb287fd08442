"""What an item or a rare can do. The build derives the core's `EFFECT_` constants from this."""

from enum import IntEnum
from typing import Self

from protocol.limits import MAX_HEIGHT

_ONCE, _LASTING = False, True


class Effect(IntEnum):
    """Whether it acts once or while the item lasts, then its least and greatest amounts, unless it is a flag.

    Content names these in lower case. Their numbers are neither stored nor sent.
    """

    REPAIR = _ONCE, 1, 100
    AMMUNITION = _ONCE, 1, 1000
    EXPERIENCE = _ONCE, 1, 1_000_000
    DAMAGE = _ONCE, 1, 10_000
    CAPTURE = _ONCE, 1, 100
    SHUFFLE = _ONCE
    RECALL = _ONCE
    HOMING = _ONCE
    CLEANSE = _ONCE
    MOVES = _ONCE, 1, 5
    SPEED = _LASTING, -90, 100
    STRENGTH = _LASTING, -90, 200
    ARMOUR = _LASTING, -200, 90
    RANGE = _LASTING, 1, 3
    VISION = _LASTING, -7, 4
    REGENERATION = _LASTING, -20, 20
    AMPHIBIOUS = _LASTING
    CLIMB = _LASTING, 1, MAX_HEIGHT
    LEECH = _LASTING, 1, 100
    THORNS = _LASTING, 1, 100
    SPLASH = _LASTING, 1, 100
    CLOAK = _LASTING
    STUN = _LASTING
    FREE_SHOTS = _LASTING
    LEARNING = _LASTING, 1, 200
    DEPLOYMENTS = _LASTING, 1, 3
    REACH = _LASTING, 1, 6
    STEADY = _LASTING
    PIERCING = _LASTING
    JAMMED = _LASTING
    ROOTED = _LASTING

    def __new__(cls, *_: object) -> Self:
        effect = int.__new__(cls, len(cls.__members__))
        effect._value_ = int(effect)
        return effect

    def __init__(self, lasts: bool, least: int = 1, greatest: int = 1) -> None:
        self.lasts, self.least, self.greatest = lasts, least, greatest


# A rare has these for good, on top of its unit's powerup. Its other strengths are plain stats.
BASE_EFFECTS = (Effect.ARMOUR, Effect.REGENERATION, Effect.THORNS)
TURRET_EFFECTS = (Effect.LEECH, Effect.SPLASH, Effect.FREE_SHOTS, Effect.STEADY, Effect.PIERCING)
