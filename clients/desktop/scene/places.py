"""The villages and the holdings that the player is near."""

from typing import NamedTuple

from clients.desktop.art import palette as p
from clients.python_bot import Entity, View, notices, unpack_place
from clients.python_bot.navigation import Place, steps

_MONUMENT = "monument_"
# From a village's middle to beyond its corners, and far less than to the next village.
_VILLAGE_STEPS = 64
STANCE_COLOURS = {"wild": p.WHITE, "own": p.YOURS, "friendly": p.PARTY, "safe": p.NEUTRAL, "enemy": p.HOSTILE}


class Village(NamedTuple):
    name: str
    region: str


def is_monument(entity: Entity) -> bool:
    """A monument bears its village's name, and has the village's middle as its goal."""
    return bool(entity.goal and entity.trigger and entity.trigger.startswith(_MONUMENT))


class Villages:
    """Those whose monuments the player has seen."""

    def __init__(self) -> None:
        self._known: dict[Place, Village] = {}

    def learn(self, entities: list[Entity]) -> bool:
        """True if one is new."""
        count = len(self._known)
        for each in filter(is_monument, entities):
            self._known[unpack_place(each.goal)] = Village(
                each.name, str(each.trigger).removeprefix(_MONUMENT)
            )
        return len(self._known) > count

    def at(self, place: Place) -> Village | None:
        return next(
            (each for middle, each in self._known.items() if steps(middle, place) <= _VILLAGE_STEPS), None
        )


def is_flag(view: View, entity: Entity) -> bool:
    return entity.trigger is not None and view.content("triggers", entity.trigger)["effect"] == "flag"


def holding_of(view: View, flag: Entity) -> notices.Holding | None:
    """None for a wild flag. A notice may be of an earlier visit, so the flag itself has the last word."""
    known = view.holdings.get(flag.id)
    return known if known and flag.owner and known.stance != "wild" else None


def owner_of(holding: notices.Holding) -> str:
    return f"{holding.owner} [{holding.clan}]" if holding.clan else holding.owner or ""
