"""How one pilot differs from another in the struggle for the land."""

from dataclasses import dataclass

from clients.python_bot.view import View

USUAL_DAY_S = 86_400


@dataclass(frozen=True)
class Temper:
    """What a `Raider` likes to do."""

    aggression: float = 1.0
    """How much it prefers a rival's holding to a wild site. At 0 it never raids."""
    caution: float = 1.2
    """It raids if it judges its army to be this many times as strong as the garrison."""
    spending: float = 0.6
    """The most that it pays for one improvement, as a share of its credits."""
    loots: bool = False
    """Whether it raids for the store alone, when it can hold no more."""


def day_s(view: View) -> int:
    return int(view.catalog.get("day_s", USUAL_DAY_S))
