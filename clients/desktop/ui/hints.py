"""One tip at a time, for as long as a newcomer has not done what it says."""

from clients.desktop.game import Game
from clients.desktop.ui.aiming import distance, nearest_enemy

_LAST_LEVEL = 3
_CLOSE = 4


def hint(game: Game) -> str | None:
    view, deeds, key = game.view, game.deeds, game.key
    if not game.preferences.hints or view.me.level > _LAST_LEVEL:
        return None
    enemy, tile = nearest_enemy(game), view.tile(*game.steering.place)
    threatened = enemy and tile and not tile.safe and distance(enemy, game.steering.place) <= _CLOSE
    unit = next((each for each in view.slots if each.base), None)
    if not deeds & {"moved", "attacked"}:
        return (
            f"Move with {key('up')} {key('left')} {key('down')} {key('right')}. Time passes only when you do."
        )
    if threatened and unit and "deployed" not in deeds:
        return (
            f"An enemy is near. Press {key('confirm')}, pick your unit, and put it down to fight beside you."
        )
    if threatened and "attacked" not in deeds:
        return f"Walk into an enemy to attack it, or press {key('wait')} to let it come to you."
    if view.army and not threatened and "collected" not in deeds:
        return "Step onto your unit to take it back aboard."
    if "triggered" not in deeds and tile and tile.safe:
        return "Follow the gold pointer. Walk into people, shops and signs to use them."
    if "menu" not in deeds and not threatened:
        return f"{key('back')} opens your inventory, quests, options and help."
    return None
