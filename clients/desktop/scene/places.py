"""The village and the holdings that the player is near."""

from clients.desktop.art import palette as p
from clients.python_bot import Entity, View, notices
from clients.python_bot.navigation import Place, steps

# From a village's middle to beyond its corners, and far less than to the next village.
_VILLAGE_STEPS = 64
STANCE_COLOURS = {"wild": p.WHITE, "own": p.YOURS, "friendly": p.PARTY, "safe": p.NEUTRAL, "enemy": p.HOSTILE}


def village_at(view: View, place: Place) -> notices.MapVillage | None:
    villages = view.world_map.villages if view.world_map else []
    return next((each for each in villages if steps(each.place, place) <= _VILLAGE_STEPS), None)


def is_flag(view: View, entity: Entity) -> bool:
    return entity.trigger is not None and view.content("triggers", entity.trigger)["effect"] == "flag"


def holding_of(view: View, flag: Entity) -> notices.Holding:
    """The flag itself says whether it is held. A notice may be yet to come, or be of an earlier visit."""
    known = view.holdings.get(flag.id)
    if known and bool(flag.owner) == (known.stance != "wild"):
        return known
    name = known.name if known else "Holding"
    return notices.Holding(flag.id, (flag.x, flag.y), name, flag.level, "safe" if flag.owner else "wild", 0)


def owner_of(holding: notices.Holding) -> str:
    return f"[{holding.clan}] {holding.owner}" if holding.clan else holding.owner or ""
