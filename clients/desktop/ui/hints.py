"""One tip at a time, for as long as a newcomer has not done what it says."""

from clients.desktop.bindings import DIRECTIONS
from clients.desktop.game import Game
from clients.desktop.ui.tile_picker import nearest_enemy

_LAST_LEVEL = 8
_LAST_LEVEL_OF_BASICS = 3
_CLOSE = 4


def hint(game: Game) -> str | None:
    view, learned, key = game.view, game.learned, game.key
    if not game.preferences.hints or view.me.level > _LAST_LEVEL:
        return None
    enemy, tile = nearest_enemy(game), view.tile(*game.prediction.place)
    threatened = enemy and tile and not tile.safe and game.steps_to(enemy) <= _CLOSE
    unit = next((each for each in view.slots if each.base), None)
    has_reserve = any(each.base for each in view.inventory)
    if has_reserve and not unit and len(view.slots) == view.me.slots and "stowed" not in learned:
        return "Your units wait for a free slot. Use or stow what is in one, and sell what you do not need."
    if view.me.level > _LAST_LEVEL_OF_BASICS:
        return None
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
