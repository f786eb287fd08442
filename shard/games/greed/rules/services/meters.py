"""The time, and the work that a rule has done."""

from dataclasses import dataclass


@dataclass
class Clock:
    unix_s: int = 0
    elapsed_ms: int = 0
    """Counted in ticks, so it never jumps."""


@dataclass
class WorkMeter:
    units: int = 0
    """Whoever runs a rule resets it, and then charges it to the player's budget."""
