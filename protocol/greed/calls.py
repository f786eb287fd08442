"""What the core hands to the rules in Python, each for one account. None is stored or sent.

For `UnitLost`, say, the build gives the core `call_unit_lost(&game.calls, account, unit_id)`.
A member that is named after a field with a table, as `enemy` is, reaches Python as the row's key.
"""

from typing import NamedTuple


class CommandPending(NamedTuple):
    """A scripted command is at the head of the player's queue."""

    account: int


class TriggerBumped(NamedTuple):
    account: int
    trigger_id: int
    direction: int


class BossSpoke(NamedTuple):
    """To one who fights it, as a phase begins, or with the phase 0 as it falls."""

    account: int
    unit_id: int
    enemy: str
    phase: int


class ActionDone(NamedTuple):
    """A command of the core's that a quest may ask for."""

    account: int
    verb: int


class UnitCollected(NamedTuple):
    account: int


class XpEarned(NamedTuple):
    account: int
    xp: int
    unit_id: int
    unit_xp: int
    enemy: str | None


class UnitLost(NamedTuple):
    """One whose mech is on another shard."""

    account: int
    unit_id: int


class TargetMissing(NamedTuple):
    """The player is near the empty post of an enemy that some quest names."""

    account: int
    enemy: str | None
    post: int
    is_due: int
    """Whether it has waited its time."""


class HomingUsed(NamedTuple):
    account: int


class ThingLost(NamedTuple):
    """Part of the price of the death that is reported next."""

    account: int
    item: str | None
    base: str | None
    turret: str | None
    level: int


class MechWrecked(NamedTuple):
    """From `enemy` on it describes the killer, unless that is gone."""

    account: int
    credits: int
    killer_id: int
    army: int
    enemy: str | None
    base: str | None
    turret: str | None
    level: int


Call = (
    CommandPending
    | TriggerBumped
    | ActionDone
    | UnitCollected
    | XpEarned
    | UnitLost
    | HomingUsed
    | BossSpoke
    | ThingLost
    | MechWrecked
    | TargetMissing
)
