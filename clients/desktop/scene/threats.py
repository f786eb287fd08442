"""What the guns in view can reach."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from clients.desktop.scene.actors import is_mine
from clients.python_bot import Entity, View, gun_range
from clients.python_bot.navigation import Place, place_of, steps

Gun = tuple[Entity, int, int]
"""A unit, with the fewest and the most steps at which it strikes."""


def combatants(view: View, foes: list[Gun]) -> list[Entity]:
    """The foes within a step of trading shots with the mech, and all that fight with or for its army."""
    me, reach = place_of(view.me), gun_range(view, view.me)[1]
    army = {key: each for key, each in view.entities.items() if is_mine(view, each)}
    targets = {each.target for each in army.values()}
    engaged = [
        each
        for each, _, far in foes
        if each.target in army or each.id in targets or steps(place_of(each), me) <= max(reach, far) + 1
    ]
    return engaged and engaged + [each for each in army.values() if each.target]


@cache
def _diamond(near: int, far: int) -> NDArray[np.intp]:
    offsets = np.mgrid[-far : far + 1, -far : far + 1].reshape(2, -1).T
    steps = abs(offsets).sum(axis=1)
    return np.asarray(offsets[(near <= steps) & (steps <= far)], np.intp)


def covered_tiles(view: View, guns: list[Gun]) -> set[Place]:
    """The tiles in view, where something could stand, that any of these could strike without a step."""
    radius, middle = view.catalog["view_radius"], (view.me.x, view.me.y)
    reached = [_diamond(near, far) + np.subtract((each.x, each.y), middle) for each, near, far in guns]
    if not reached:
        return set()
    offsets = np.concatenate(reached)
    is_reached = np.zeros((2 * radius + 1, 2 * radius + 1), bool)
    is_reached[tuple((offsets[abs(offsets).max(axis=1) <= radius] + radius).T)] = True
    places = (np.argwhere(is_reached) + middle - radius).tolist()
    return {
        (x, y) for x, y in places if (tile := view.tile(x, y)) and not tile.safe and tile.surface != "solid"
    }
