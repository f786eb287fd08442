"""One tip at a time, for as long as a newcomer has not done what it says."""

from clients.desktop.bindings import DIRECTIONS
from clients.desktop.game import Game
from clients.python_bot.navigation import place_of

_LAST_LEVEL_OF_BASICS = 3
_CLOSE = 4
_WORTH_TRAVELLING = 30
_WORTH_A_MAP = 150
_LATER_LESSONS = {"stationed", "holdings", "recalled", "travelled", "map", "stowed"}
LESSONS = _LATER_LESSONS | {"moved", "attacked", "collected", "triggered", "deployed", "menu"}
"""All that the hints ask about. Together they fit one remembered value."""


def hint(game: Game) -> str | None:
    if not game.preferences.hints or game.destination:
        return None
    return (game.view.me.level <= _LAST_LEVEL_OF_BASICS and _first_hint(game)) or _later_hint(game)


def _first_hint(game: Game) -> str | None:
    view, learned, key = game.view, game.learned, game.key
    threatened = any(game.steps_to(place_of(each)) <= _CLOSE for each in game.scene.foes[:1])
    unit = any(each.base for each in view.slots)
    has_reserve = any(each.base for each in view.inventory)
    if not learned & {"moved", "attacked"}:
        return f"Move with {' '.join(map(key, DIRECTIONS))}. Time stands still until you do."
    if not view.slots and view.inventory and "deployed" not in learned:
        return f"Your finds go into the slots below after a turn. Move, or press {key('wait')} to wait."
    if threatened and unit and "deployed" not in learned:
        return (
            f"An enemy is near. Press {key('confirm')}, pick your unit, and put it down to fight beside you."
        )
    if game.task and game.task.action in ("deploy", "collect") and not view.army:
        if unit:
            return f"Outside the village, press {key('confirm')}, pick your unit, and choose a tile for it."
        if not has_reserve:
            return "You have no unit. Enemies drop credits, and the village sells used units."
    if threatened and not learned & {"attacked", "collected"}:
        return f"Walk into an enemy to attack it, or press {key('wait')} to let it come to you."
    if view.army and not threatened and "collected" not in learned:
        return "Step onto your unit to take it back aboard."
    if "triggered" not in learned and not threatened:
        return "Follow the gold pointer. Walk into chests, people and shops to use them."
    if "menu" not in learned and not threatened:
        return f"{key('back')} opens your inventory, quests, options and help."
    return None


def _later_hint(game: Game) -> str | None:
    """These are for any level, since a veteran of an older release has not met them either."""
    view, learned, key = game.view, game.learned, game.key
    if learned >= _LATER_LESSONS or game.scene.foes:
        return None
    away = game.steps_to(game.task.goal) if game.task and game.task.goal else 0
    is_at_flag = any(game.steps_to(place) <= _CLOSE for place in view.estate.places)
    if is_at_flag and "stationed" not in learned:
        return "Walk into your flag to post a garrison. It fights raiders while you are away."
    if view.estate.places and "holdings" not in learned:
        return f"{key('holdings')} lists your holdings, and what has become of them."
    if len(view.army) > 1 and "recalled" not in learned:
        return f"No enemy is close. Press {key('recall')} to recall all your units."
    if away >= _WORTH_TRAVELLING and "travelled" not in learned:
        return f"Press {key('travel')} to travel to the goal. You stop when an enemy comes close."
    if away >= _WORTH_A_MAP and "map" not in learned:
        return f"{key('map')} opens the map. Click a place to travel there."
    is_unit_waiting = len(view.slots) == view.me.slots and any(each.base for each in view.inventory)
    if is_unit_waiting and any(each.item for each in view.slots) and "stowed" not in learned:
        return f"Your units wait for a free slot. Press {key('stow')} to stow an item."
    return None
