"""Random play at a flag: claiming it, looking after it, raiding it and giving it up."""

import random
from collections import Counter

from clients.python_bot import Entity, Kind, View, notices
from clients.python_bot.navigation import Place
from clients.python_bot.pilots.commands import Command, do

# A flag is a player's business if it is this near the spot that they keep to.
SPOT_RADIUS = 6
RAID_CHANCE = 0.8
SNIPE_CHANCE = 0.6
MANAGE_CHANCE = 0.6
REARRANGE_CHANCE = 0.15
NOVELTY_CHANCE = 0.5
ABANDON_CHANCE = 0.01


def _steps(first: Entity, second: Entity) -> int:
    return abs(first.x - second.x) + abs(first.y - second.y)


def choose_at_flags(
    view: View, spot: Place, succeeded: Counter[str], rng: random.Random
) -> Command | Entity | None:
    """A command, or something to walk into."""
    if view.estate.unread:
        return do.read_reports()
    if view.estate.places and rng.random() < ABANDON_CHANCE:
        return do.abandon(*rng.choice(view.estate.places))
    flags = [
        each
        for each in view.entities.values()
        if each.kind == Kind.TRIGGER
        and max(abs(each.x - spot[0]), abs(each.y - spot[1])) <= SPOT_RADIUS
        and view.content("triggers", each.trigger)["effect"] == "flag"
    ]
    if not flags:
        return _snipe(view, rng)
    flag = min(flags, key=lambda each: (each.owner != view.me.id, bool(each.owner), _steps(each, view.me)))
    holding = view.holdings.get(flag.id)
    if flag.owner and holding and holding.stance in ("own", "friendly"):
        return _manage(view, holding, succeeded, rng) if rng.random() < MANAGE_CHANCE else None
    if rng.random() > RAID_CHANCE or (flag.owner and holding and holding.stance == "safe"):
        return None
    guards = [each for each in view.entities.values() if each.owner == flag.id and view.is_hostile(each)]
    return min(guards, key=lambda each: _steps(each, view.me), default=flag)


def _snipe(view: View, rng: random.Random) -> Command | Entity | None:
    """A passer-by shoots at a garrison from where it stands, which may be across a border."""
    guards = [each for each in view.entities.values() if each.owner and view.is_hostile(each)]
    if not (guards and view.me.turret) or rng.random() > SNIPE_CHANCE:
        return None
    guard = min(guards, key=lambda each: _steps(each, view.me))
    if _steps(guard, view.me) > view.content("turrets", view.me.turret)["max_range"]:
        return guard
    return do.wait() if view.me.target == guard.id else do.target(guard)


def _manage(view: View, holding: notices.Holding, succeeded: Counter[str], rng: random.Random) -> Command:
    flag, management = holding.flag, holding.management
    options = [do.ask_holding(flag)]
    if management is None:
        return options[0]
    options += [do.collect_store(flag), do.pay_upkeep(flag)]
    options += [do.improve(flag, rng.choice(management.improvements).key)] if management.improvements else []
    # A garrison must stand for a while to be raided.
    garrison = [each.thing for each in management.garrison if rng.random() < REARRANGE_CHANCE]
    carried = [each for each in (*view.slots, *view.inventory) if each.base]
    if garrison:
        options.append(do.relieve(flag, rng.choice(garrison)))
    if units := carried * 3 + garrison:
        # In the simulation, the north-east corner of a site lies at the borders.
        tiles = management.tiles
        post = rng.choice([max(tiles, key=lambda tile: tile[0] - tile[1]), rng.choice(tiles)])
        options += [do.station(flag, rng.choice(units), *post)] * 4 + [do.reserve(flag, rng.choice(units))]
    untried = [each for each in options if not succeeded[each.verb.name.lower()]]
    return rng.choice(untried if untried and rng.random() < NOVELTY_CHANCE else options)
